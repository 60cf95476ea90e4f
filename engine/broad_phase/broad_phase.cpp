#include "broad_phase/merge.hpp"
#include "broad_phase/search.hpp"
#include "broad_phase/update_boxes.hpp"
#include "broad_phase/update_trees.hpp"
#include "compute/launch.hpp"
#include "world/stages.hpp"

namespace cairn {

template <class Real>
void find_pairs(Device& device, const StepView<Real>& view) {
    for_each(device, {&view.setting->bodies, view.room.bodies}, UpdateBoxes<Real>{view});
    run(device, view.room.bodies, UpdateTrees<Real>{view});
    for_each(device, {&view.counts->searchers, view.room.bodies}, SearchTrees<Real>{view});
    for_each(device, {&view.counts->overlaps, view.room.overlaps}, MakePairs<Real>{view});
    run(device, view.room.pairs, MergePairs<Real>{view});
}

template <class Real>
void take_back_errands(Device& device, const StepView<Real>& view) {
    for_each(device, {&view.setting->bodies, view.room.bodies}, TakeBackErrand<Real>{view.bodies});
}

CAIRN_INSTANTIATE_STAGE(find_pairs);
CAIRN_INSTANTIATE_STAGE(take_back_errands);

}  // namespace cairn
