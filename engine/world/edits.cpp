#include "world/edits.hpp"

#include "compute/launch.hpp"
#include "lcp/zero.hpp"

namespace cairn {
namespace {

template <class Real>
struct AddBody {
    Bodies<Real> bodies;
    const NewBody<Real>* edits;
    int first;

    CAIRN_KERNEL void operator()(int i) const {
        const NewBody<Real>& edit = edits[i];
        const int body = first + i;
        bodies.placement[body] = edit.placement;
        bodies.velocity[body] = edit.velocity;
        bodies.inverse_mass[body] = edit.inverse_mass;
        bodies.surface_velocity[body] = edit.surface_velocity;
        bodies.damping[body] = edit.damping;
        bodies.identity[body] = edit.identity;
        bodies.rest[body] = {};
        bodies.box[body] = Bounds::empty();
    }
};

template <class Real>
struct AddJoint {
    Bodies<Real> bodies;
    Joints<Real> joints;
    const NewJoint<Real>* edits;
    int first;

    CAIRN_KERNEL void operator()(int i) const {
        const NewJoint<Real>& edit = edits[i];
        const int joint = first + i;
        joints.header[joint] = edit.header;
        joints.anchors[joint] = edit.anchors;
        joints.axes[joint] = edit.axes;
        joints.world_anchor[joint] = edit.world_anchor;
        joints.forces[joint] = {};
        joints.memory[joint] = {};
        disturb(edit.header.a);
        disturb(edit.header.b);
    }

    // Wakes a body, and has its pairs found again.
    CAIRN_KERNEL void disturb(int body) const {
        if (body == kFixed || !bodies.placement[body].is_dynamic()) return;
        atomic_store(bodies.rest[body].still_time, 0.0F);
        atomic_store(bodies.box[body].low.w, Bounds::empty().low.w);
    }
};

template <class Real>
struct ListJoinedPair {
    Joints<Real> joints;

    CAIRN_KERNEL void operator()(int joint) const {
        const JointHeader header = joints.header[joint];
        if (header.a != kFixed && header.b != kFixed) joints.joined.insert(header.a, header.b);
    }
};

}  // namespace

template <class Real>
void apply_edits(Device& device, const StepView<Real>& view, std::span<const NewBody<Real>> bodies, int first) {
    for_each(device, int(bodies.size()), AddBody<Real>{view.bodies, bodies.data(), first});
}

template <class Real>
void apply_edits(Device& device, const StepView<Real>& view, std::span<const NewJoint<Real>> joints, int first) {
    for_each(device, int(joints.size()), AddJoint<Real>{view.bodies, view.joints, joints.data(), first});
}

template <class Real>
void list_joined_pairs(Device& device, const StepView<Real>& view, int count) {
    for_each(device, int(view.joints.joined.mask) + 1, Zero<Bits64>{view.joints.joined.slots});
    for_each(device, count, ListJoinedPair<Real>{view.joints});
}

template void apply_edits(Device&, const StepView<float>&, std::span<const NewBody<float>>, int);
template void apply_edits(Device&, const StepView<double>&, std::span<const NewBody<double>>, int);
template void apply_edits(Device&, const StepView<float>&, std::span<const NewJoint<float>>, int);
template void apply_edits(Device&, const StepView<double>&, std::span<const NewJoint<double>>, int);
template void list_joined_pairs(Device&, const StepView<float>&, int);
template void list_joined_pairs(Device&, const StepView<double>&, int);

}  // namespace cairn
