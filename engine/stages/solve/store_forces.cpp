#include "compute/launch.hpp"
#include "stages/solve/keep_forces.hpp"

namespace cairn {
namespace {

template <class Real>
struct StoreForces {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 8 : 4;

    StoreForcesView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const Substep<Real> substep = view.substep_of(view.problem.graph.blocks[i]);
        if (!substep.refreshes) KeepForces<Real>{view, i}(substep, {});
    }
};

}  // namespace

template <class Real>
void store_forces(Device& device, const StoreForcesView<Real>& view) {
    for_each(device, {&view.problem.graph.counts->blocks, view.capacities.manifolds}, StoreForces<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(store_forces, StoreForcesView);

}  // namespace cairn
