#include "stages/narrow_phase/narrow_phase.hpp"

#include "compute/launch.hpp"
#include "stages/narrow_phase/make_manifold.hpp"

namespace cairn {

template <class Real>
void make_manifolds(Device& device, const NarrowPhaseView<Real>& view) {
    for_each(device, {&view.list_counts->pairs, view.capacities.pairs}, ChooseAction<Real>{view});
    run(device, view.capacities.pairs / 4, SortPairs<Real>{view});
    const int most = view.capacities.manifolds;
    const auto find = [&] { for_each(device, {&view.counts->found, most}, FindManifold<Real>{view}); };
    const auto keep = [&] { for_each(device, {&view.counts->kept, most}, KeepManifold<Real>{view}); };
    device.backend().run_concurrently(std::cref(find), std::cref(keep));
    if (!view.shapes.has_any_parts()) return;
    for_each(device, {&view.counts->pieces, most}, ListRuns<Real>{view});
    for_each(device, {&view.counts->runs, most}, MergePatches<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(make_manifolds, NarrowPhaseView);

}  // namespace cairn
