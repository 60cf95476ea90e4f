#include "world/edits.hpp"

#include "compute/launch.hpp"
#include "lcp/zero.hpp"

namespace cairn {
namespace {

template <class Real>
CAIRN_KERNEL void wake_bodies(const StepView<Real>& view, const JointHeader& header) {
    if (header.a != kFixed) view.bodies.wake(header.a);
    if (header.b != kFixed) view.bodies.wake(header.b);
}

template <class Real>
CAIRN_KERNEL void apply(const StepView<Real>& view, const BodyEdit<Real>& edit) {
    const Bodies<Real>& bodies = view.bodies;
    const int body = edit.key;
    if ((edit.fields & kNewBody) != 0) bodies.rest[body] = {};
    bodies.wake(body);
    if ((edit.fields & kPlacementField) != 0) {
        bodies.placement[body] = edit.placement;
        bodies.box[body] = Bounds::empty();
    }
    if ((edit.fields & kVelocityField) != 0) bodies.velocity[body] = edit.velocity;
    if ((edit.fields & kLoadField) != 0) bodies.load[body] = edit.load;
    if ((edit.fields & kMakeUpField) == 0) return;
    bodies.inverse_mass[body] = edit.make_up.inverse_mass;
    bodies.surface_velocity[body] = edit.make_up.surface_velocity;
    bodies.traits[body] = edit.make_up.traits;
    bodies.identity[body] = edit.make_up.identity;
    bodies.locked_travel[body] = std::uint8_t(edit.make_up.locked_travel);
}

template <class Real>
CAIRN_KERNEL void apply(const StepView<Real>& view, const JointEdit<Real>& edit) {
    const Joints<Real>& joints = view.joints;
    const int joint = edit.key;
    const bool gone = edit.header.kind == JointKind::None && edit.header.bodies_collide;
    joints.header[joint] = gone ? JointHeader{kFixed, kFixed, JointKind::None, 0, 1, 0, 0} : edit.header;
    joints.anchors[joint] = edit.anchors;
    joints.axes[joint] = edit.axes;
    joints.world_anchor[joint] = edit.world_anchor;
    if (edit.header.breakable) joints.strength[joint] = edit.strength;
    wake_bodies(view, edit.header);
    if (edit.change == kRetuned) return;
    joints.forces[joint] = {};
    joints.memory[joint] = {};
    if (view.uses(kDrives)) joints.drive_forces[joint] = {};
    // Their pair must be dropped, or found again.
    if (edit.header.a != kFixed && view.bodies.placement[edit.header.a].searches()) view.bodies.replace(edit.header.a);
    if (edit.header.b != kFixed && view.bodies.placement[edit.header.b].searches()) view.bodies.replace(edit.header.b);
}

template <class Real>
CAIRN_KERNEL void apply(const StepView<Real>& view, const DriveEdit<Real>& edit) {
    Drive<Real>& drive = view.joints.drives[edit.key / kCoordinates][edit.key % kCoordinates];
    const Real goal = edit.sets_goal ? edit.drive.goal : drive.goal;
    drive = edit.drive;
    drive.goal = goal;
}

template <class Real>
CAIRN_KERNEL void apply(const StepView<Real>& view, const WideEdit<Real>& edit) {
    view.joints.equations[edit.key] = edit.equations;
    view.joints.gearing[edit.key] = edit.gearing;
}

template <class Real, class Edit>
struct ApplyEdit {
    StepView<Real> view;
    const Edit* edits;

    CAIRN_KERNEL void operator()(int i) const { apply(view, edits[i]); }
};

template <class Real>
struct ListJoinedPair {
    Joints<Real> joints;

    CAIRN_KERNEL void operator()(int joint) const {
        const JointHeader header = joints.header[joint];
        if (header.a != kFixed && header.b != kFixed && !header.bodies_collide)
            joints.joined.insert(header.a, header.b);
    }
};

template <class Real>
struct AddLoad {
    Bodies<Real> bodies;
    const std::array<float, 6>* loads;

    CAIRN_KERNEL void operator()(int body) const {
        const std::array<float, 6> f = loads[body];
        const Spatial<Real> load{{f[0], f[1], f[2]}, {f[3], f[4], f[5]}};
        const Real size = dot(abs_each(load.linear) + abs_each(load.angular), splat(Real(1)));
        if (size == 0 || !bodies.placement[body].is_dynamic()) return;
        bodies.wake(body);
        // The body is frozen by the step, which keeps the load away from its neighbours.
        const bool spoilt = !(size < kHuge<Real>) || bodies.load[body].linear.w == Real(kSpoilt);
        bodies.load[body] = spoilt ? PackedSpatial<Real>{{0, 0, 0, Real(kSpoilt)}, {}} : bodies.load[body] + pack(load);
    }
};

template <class Real>
struct SetGoal {
    StepView<Real> view;
    const float* goals;
    int coordinate;

    CAIRN_KERNEL void operator()(int joint) const {
        const JointHeader header = view.joints.header[joint];
        const int k = coordinate == kCoordinates ? header.main() : coordinate;
        const Real goal = goals[joint];
        if ((header.rows_of(k) >> kMotorRow & 1) == 0 || !(abs(goal) <= Real(kMaxSpeed))) return;
        if (view.joints.drives[joint][k].goal != goal) wake_bodies(view, header);
        view.joints.drives[joint][k].goal = goal;
    }
};

}  // namespace

template <class Real, template <class> class Edit>
void apply_edits(Device& device, const StepView<Real>& view, std::span<const Edit<Real>> edits) {
    for_each(device, int(edits.size()), ApplyEdit<Real, Edit<Real>>{view, edits.data()});
}

template <class Real>
void list_joined_pairs(Device& device, const StepView<Real>& view, int count) {
    for_each(device, int(view.joints.joined.mask) + 1, Zero<Bits64>{view.joints.joined.slots});
    for_each(device, count, ListJoinedPair<Real>{view.joints});
}

template <class Real>
void add_loads(Device& device, const StepView<Real>& view, std::span<const std::array<float, 6>> loads) {
    for_each(device, int(loads.size()), AddLoad<Real>{view.bodies, loads.data()});
}

template <class Real>
void set_goals(Device& device, const StepView<Real>& view, std::span<const float> goals, int coordinate) {
    for_each(device, int(goals.size()), SetGoal<Real>{view, goals.data(), coordinate});
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define CAIRN_INSTANTIATE(Real)                                                                     \
    template void apply_edits(Device&, const StepView<Real>&, std::span<const BodyEdit<Real>>);     \
    template void apply_edits(Device&, const StepView<Real>&, std::span<const JointEdit<Real>>);    \
    template void apply_edits(Device&, const StepView<Real>&, std::span<const DriveEdit<Real>>);    \
    template void apply_edits(Device&, const StepView<Real>&, std::span<const WideEdit<Real>>);     \
    template void list_joined_pairs(Device&, const StepView<Real>&, int);                           \
    template void add_loads(Device&, const StepView<Real>&, std::span<const std::array<float, 6>>); \
    template void set_goals(Device&, const StepView<Real>&, std::span<const float>, int)
// NOLINTEND(bugprone-macro-parentheses)

CAIRN_INSTANTIATE(float);
CAIRN_INSTANTIATE(double);

}  // namespace cairn
