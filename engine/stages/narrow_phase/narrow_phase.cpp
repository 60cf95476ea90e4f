#include "stages/narrow_phase/narrow_phase.hpp"

#include "compute/launch.hpp"
#include "stages/narrow_phase/make_manifold.hpp"

namespace cairn {

template <class Real>
void make_manifolds(Device& device, const NarrowPhaseView<Real>& view) {
    for_each(device, {&view.list_counts->pairs, view.capacities.pairs}, ChooseAction<Real>{view});
    run(device, view.capacities.pairs / 4, SortPairs<Real>{view});
    for_each(device, {&view.list_counts->manifolds, view.capacities.manifolds}, MakeManifold<Real>{view});
    for_each(device, {view.line_count, view.capacities.manifolds}, MergeLines<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(make_manifolds, NarrowPhaseView);

}  // namespace cairn
