#include "stages/broad_phase/broad_phase.hpp"

#include "compute/launch.hpp"
#include "stages/broad_phase/merge_pairs.hpp"
#include "stages/broad_phase/search_trees.hpp"
#include "stages/broad_phase/update_trees.hpp"

namespace cairn {

template <class Real>
void find_pairs(Device& device, const BroadPhaseView<Real>& view) {
    const Capacities& capacities = view.capacities;
    for_each(device, {&view.active.counts->listed, capacities.bodies}, UpdateBox<Real>{view});
    run(device, capacities.bodies, UpdateTrees<Real>{view});
    for_each(device, {&view.counts->searchers, capacities.bodies}, ListOverlaps<Real>{view});
    const auto from_list = [&] {
        const Count overlaps{&view.counts->overlaps, view.overlap_capacity()};
        view.shapes.has_any_parts() ? for_each(device, overlaps, MakePairs<Real, true>{view})
                                    : for_each(device, overlaps, MakePairs<Real, false>{view});
    };
    const auto unlisted = [&] {
        for_each(device, {&view.counts->unlisted, capacities.bodies}, SearchAndMakePairs<Real>{view});
    };
    device.backend().run_concurrently(std::cref(from_list), std::cref(unlisted));
    run(device, capacities.pairs, MergePairs<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(find_pairs, BroadPhaseView);

}  // namespace cairn
