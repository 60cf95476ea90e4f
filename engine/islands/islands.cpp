#include "compute/launch.hpp"
#include "contacts/describe_contact.hpp"
#include "islands/find_islands.hpp"
#include "joints/describe_joint.hpp"
#include "world/stages.hpp"

namespace cairn {
namespace {

template <class Real>
struct DescribeConstraint {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 8 : 4;

    StepView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        i < view.setting->joints ? DescribeJoint<Real>{view}(i) : DescribeContact<Real>{view}(i);
    }
};

}  // namespace

template <class Real>
void update_islands(Device& device, const StepView<Real>& view) {
    const int constraints = view.room.joints + view.room.manifolds;
    for_each(device, {&view.counts->graph.constraints, constraints}, DescribeConstraint<Real>{view});
    run(device, std::max(constraints, view.room.bodies), FindIslands<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(update_islands);

}  // namespace cairn
