#include "compute/launch.hpp"
#include "contacts/remember_contact.hpp"
#include "joints/joint_block.hpp"
#include "world/stages.hpp"

namespace cairn {
namespace {

template <class Real>
struct RememberBlock {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 8 : 4;

    StepView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const Block block = view.problem.graph.blocks[i];
        const auto substep = Substep<Real>::of_block(view, block);
        block.has(kContact) ? remember_contact(view, i, substep) : remember_joint(view, i, substep);
    }
};

}  // namespace

template <class Real>
void remember_forces(Device& device, const StepView<Real>& view) {
    for_each(device, {&view.counts->graph.blocks, view.room.joints + view.room.manifolds}, RememberBlock<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(remember_forces);

}  // namespace cairn
