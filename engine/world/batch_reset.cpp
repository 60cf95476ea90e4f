// The masked reset. Forward kinematics places each tree of joints from its root, and all that the world remembers of
// its past is cleared. Drives, masses, frictions and gravity stay.
#include "compute/launch.hpp"
#include "stages/joints/joint_ends.hpp"
#include "world/batch_edits.hpp"
#include "world/disturbances.hpp"

namespace cairn {
namespace {

/// Reads states from the user's arrays. A number that is out of range reads as 0, and is noted.
struct CheckedStates {
    bool are_good = true;

    CAIRN_KERNEL double number(const DeviceSpan<const float>& array, std::size_t place) {
        const double value = array.size > 0 ? array.data[place] : 0;
        const bool is_good = abs(value) <= kMaxSpeed;
        are_good &= is_good;
        return is_good ? value : 0;
    }

    CAIRN_KERNEL Vector3<double> vector(const DeviceSpan<const float>& array, std::size_t place) {
        return {number(array, place), number(array, place + 1), number(array, place + 2)};
    }

    CAIRN_KERNEL Quaternion<double> rotation(const DeviceSpan<const float>& array, std::size_t place) {
        const Vector3<double> v = vector(array, place);
        const double w = number(array, place + 3);
        const bool is_good = length_squared(v) + square(w) > kTiny<double>;
        are_good &= is_good;
        return is_good ? normalised(Quaternion<double>{v.x, v.y, v.z, w}) : Quaternion<double>::identity();
    }
};

/// The pose of a joint's frame on b in its frame on a: the inverse of JointFrames::measure. The swing takes e₁ by the
/// shortest arc to x = (cos e·cos h, sin e, −cos e·sin h), for a heading h and an elevation e.
CAIRN_KERNEL Transform<double> pose_at(const JointVector<double>& position) {
    const SineCosine<double> heading = sine_cosine(position[kHeading]);
    const SineCosine<double> elevation = sine_cosine(position[kElevation]);
    const Vector3<double> x{elevation.cosine * heading.cosine, elevation.sine, -elevation.cosine * heading.sine};
    const Quaternion<double> swing = 1 + x.x > kEpsilon<double> ? normalised(Quaternion<double>{0, -x.z, x.y, 1 + x.x})
                                                                : Quaternion<double>{0, 1, 0, 0};
    return {swing * rotation_by(Vector3<double>{position[kTwist], 0, 0}), position.spatial().linear};
}

template <class Real>
CAIRN_KERNEL Transform<double> widened(const Quaternion<Real>& rotation, const Vector3<Real>& position) {
    return {normalised(quaternion_cast<double>(rotation)), vector_cast<double>(position)};
}

// Each world has an item for each of its trees, and one for each of its joints.
template <class Real>
struct ResetWorlds {
    EditView<Real> view;
    const Transform<Real>* given_frames;
    BatchView batch;
    BatchStates states;
    const std::uint8_t* mask;

    CAIRN_KERNEL void operator()(int i) const {
        const bool is_tree = i < batch.worlds * batch.trees;
        const int item = is_tree ? i : i - batch.worlds * batch.trees;
        const int per_world = is_tree ? batch.trees : batch.joints;
        const int world = item / per_world;
        if (mask != nullptr && mask[world] == 0) return;
        is_tree ? reset_tree(world, batch.links_of[item % per_world]) : reset_joint(world, item % per_world);
    }

private:
    CAIRN_KERNEL void reset_tree(int world, Range links) const {
        for (int index = links.begin; index < links.end; ++index) {
            const TreeLink link = batch.links[index];
            const int body = batch.slots[world].bodies.begin + link.body;
            if (view.bodies.placement[body].motion == Motion::Static) continue;  // it has been redefined
            CheckedStates given;
            link.joint == kFixed ? place_root(body, BatchView::row(world * batch.roots + link.root, kStateWidth), given)
                                 : place_link(world, body, link.joint, given);
            // A body with a bad state is frozen by the next step, which fails its world.
            start_afresh(body, given.are_good ? InputKind::Force : InputKind::NotFinite);
        }
    }

    CAIRN_KERNEL void start_afresh(int body, InputKind input) const {
        forget_past(view, body);
        view.bodies.input[body] = BodyInput<Real>::of(input);
        view.bodies.box[body] = Bounds::empty();
        wake(view, body);
        view.moved.insert(body);
    }

    CAIRN_KERNEL void set_pose(int body, const Transform<double>& pose) const {
        view.bodies.placement[body].position = pose.position;
        view.bodies.placement[body].rotation = quaternion_cast<Real>(normalised(pose.rotation));
    }

    CAIRN_KERNEL void set_velocity(int body, const Spatial<Real>& velocity) const {
        view.bodies.velocity[body] = {
            pack(without_axes(velocity.linear, view.bodies.locked_translation[body])),
            pack(without_axes(velocity.angular, view.bodies.placement[body].locked_rotation))};
    }

    CAIRN_KERNEL void place_root(int body, std::size_t place, CheckedStates& given) const {
        const DeviceSpan<const float>& roots = states.root_states;
        const Transform<Real> frame = given_frames[view.bodies.placement[body].shape];
        const Transform<double> pose{given.rotation(roots, place + 3), given.vector(roots, place)};
        set_pose(body, pose * inverse(widened(frame.rotation, frame.position)));
        set_velocity(body, {vector_cast<Real>(given.vector(roots, place + 7)),
                            vector_cast<Real>(given.vector(roots, place + 10))});
    }

    // A joint's entries in one of the arrays, by Coordinate. Those of a ball joint are the first three.
    [[nodiscard]] CAIRN_KERNEL JointVector<double> entries(const DeviceSpan<const float>& array, int world, int local,
                                                           CheckedStates& given) const {
        const Range columns = batch.of_joint[local].columns;
        const bool is_ball = batch.of_joint[local].is_ball != 0;
        JointVector<double> values{};
        for (int column = columns.begin; column < columns.end; ++column) {
            values[is_ball ? column - columns.begin : batch.coordinate[column]] =
                given.number(array, BatchView::row(world, batch.freedoms) + column);
        }
        return values;
    }

    // The body may be either of its joint's two. The other has been placed.
    CAIRN_KERNEL void place_link(int world, int body, int local, CheckedStates& given) const {
        const ConstBodies<Real> bodies = read_only(view.bodies);
        const ConstJoints<Real> joints = read_only(view.joints);
        const JointAtStart<Real> now{bodies, joints, batch.slots[world].first_joint + local};
        const bool is_ball = batch.of_joint[local].is_ball != 0;
        const bool is_b = body == now.header.b;
        const int parent = is_b ? now.header.a : now.header.b;

        const JointGeometry<Real> geometry = now.geometry();
        const Transform<double> on_a = widened(geometry.axes.a, geometry.anchors.a);
        const Transform<double> on_b = widened(geometry.axes.b, geometry.anchors.b);
        const JointVector<double> position = entries(states.joint_positions, world, local, given);
        const Transform<double> across =
            is_ball ? Transform<double>{rotation_by(position.spatial().linear), {}} : pose_at(position);
        const Transform<double> b_in_a = on_a * across * inverse(on_b);
        const auto rotation_of = [&](int end) {
            return end == kFixed ? Quaternion<Real>::identity() : bodies.placement[end].rotation;
        };
        const Transform<double> of_parent{normalised(quaternion_cast<double>(rotation_of(parent))),
                                          now.centre_of(parent)};
        set_pose(body, of_parent * (is_b ? b_in_a : inverse(b_in_a)));

        // b's velocity less a's, at b's anchor: the inverse of JointMeasure::speeds_of.
        const JointMeasure<Real> m = now.frames().measure(geometry.axes);
        const Spatial<double> speeds = entries(states.joint_speeds, world, local, given).spatial();
        const Vector3<Real> first_three = vector_cast<Real>(speeds.linear);
        const Spatial<Real> relative =
            is_ball ? Spatial<Real>{{}, rotate(rotation_of(now.header.a) * geometry.axes.a, first_three)}
                    : Spatial<Real>{m.along * first_three, dual_of(m.about) * vector_cast<Real>(speeds.angular)};
        const Spatial<Real> carried = motion_at(unpack(gather(bodies.velocity, parent)), is_b ? m.arm_a : m.arm_b);
        set_velocity(body, is_b ? motion_at(carried + relative, -m.arm_b) : motion_at(carried - relative, -m.arm_a));
    }

    CAIRN_KERNEL void reset_joint(int world, int local) const {
        const Joints<Real>& joints = view.joints;
        const int joint = batch.slots[world].first_joint + local;
        CheckedStates given;
        const double twist = entries(states.joint_positions, world, local, given)[kTwist];
        const double wrapped = wrap_angle(twist);
        joints.history[joint] = {0, 0, int(nearest_whole((twist - wrapped) / (2 * kPi<double>))), 0, float(wrapped)};
        view.active_joints.insert(joint);
        joints.forces[joint] = {};
        joints.soft[joint] = {};
        if (view.settings->uses(kDrives)) {
            joints.drive_forces[joint] = {};
            joints.drive_memory[joint] = {};
        }
        if (joints.header[joint].kind == JointKind::Vehicle) joints.vehicle_motion[joint] = {};
        if (joints.header[joint].kind != JointKind::Gear) return;
        joints.gearing[joint].error = 0;
        joints.gearing[joint].last_position = {+kNotYetSeen, +kNotYetSeen};
    }
};

}  // namespace

template <class Real>
void reset_worlds(Device& device, const EditView<Real>& view, const Shapes<Real>& shapes, const BatchView& batch,
                  const BatchStates& states, const std::uint8_t* mask) {
    for_each(device, batch.worlds * (batch.trees + batch.joints),
             ResetWorlds<Real>{view, shapes.given_frames, batch, states, mask});
}

template void reset_worlds(Device&, const EditView<float>&, const Shapes<float>&, const BatchView&, const BatchStates&,
                           const std::uint8_t*);
template void reset_worlds(Device&, const EditView<double>&, const Shapes<double>&, const BatchView&,
                           const BatchStates&, const std::uint8_t*);

}  // namespace cairn
