#include "compute/launch.hpp"
#include "narrow_phase/make_manifold.hpp"
#include "narrow_phase/sort_pairs.hpp"
#include "world/stages.hpp"

namespace cairn {

template <class Real>
void make_manifolds(Device& device, const StepView<Real>& view) {
    for_each(device, {&view.counts->lists.pairs, view.room.pairs}, ChooseTreatment<Real>{view});
    run(device, view.room.pairs / 4, SortPairs<Real>{view});
    for_each(device, {&view.counts->lists.manifolds, view.room.manifolds}, MakeManifold<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(make_manifolds);

}  // namespace cairn
