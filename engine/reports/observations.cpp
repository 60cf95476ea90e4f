#include "reports/observations.hpp"

#include "compute/launch.hpp"
#include "stages/joints/joint_ends.hpp"

namespace cairn {
namespace {

// A ForceSum counts in units of about a nanonewton, so it has room for 8·10⁹ N.
constexpr double kUnitsPerNewton = 1 << 30;
constexpr double kLargestContactForce = 1e9;

template <class Real>
struct SumContactForce {
    StateView<Real> view;
    ForceSum* sums;

    CAIRN_KERNEL void operator()(int manifold) const {
        const ManifoldHeader header = view.contacts.manifolds.header[manifold];
        if (!header.is_constraint()) return;
        const PairKey key = view.contacts.pairs.keys[header.pair];
        if (view.bodies.box[key.a].is_empty() || view.bodies.box[key.b].is_empty()) return;
        const MeanForces<Real> means = view.contacts.manifolds.means[manifold];
        const Vector3<double> on_a = vector_cast<double>(means.normal.xyz() + means.friction.xyz());
        add(key, 0, on_a.x);
        add(key, 1, on_a.y);
        add(key, 2, on_a.z);
    }

private:
    CAIRN_KERNEL void add(const PairKey& key, int axis, double on_a) const {
        if (!(abs(on_a) > 0)) return;
        const double bounded = clamp(on_a, -kLargestContactForce, +kLargestContactForce);
        const auto units = Bits64(static_cast<long long>(bounded * kUnitsPerNewton));
        atomic_add(sums[key.a].parts[axis], units);
        atomic_add(sums[key.b].parts[axis], 0 - units);
    }
};

template <class Real>
struct NoteAcceleration {
    Real per_second;
    const PackedSpatial<Real>* before;
    const PackedSpatial<Real>* after;
    PackedSpatial<Real>* acceleration;

    CAIRN_KERNEL void operator()(int body) const {
        acceleration[body] = pack((unpack(after[body]) - unpack(before[body])) * per_second);
    }
};

// Each world has an item for each of its joints, bodies, roots and accelerometers, and one for its failure. Items of
// one kind are neighbours, so that a warp runs one path.
template <class Real>
struct Observe {
    ObservationView<Real> view;

    [[nodiscard]] int items() const {
        const BatchView& batch = view.batch;
        return batch.worlds * (batch.joints + batch.bodies + batch.roots + batch.accelerometers + 1);
    }

    CAIRN_KERNEL void operator()(int i) const {
        const BatchView& batch = view.batch;
        if (i < batch.worlds * batch.joints) return read_joint(i / batch.joints, i % batch.joints);
        i -= batch.worlds * batch.joints;
        if (i < batch.worlds * batch.bodies) return read_body(i);
        i -= batch.worlds * batch.bodies;
        if (i < batch.worlds * batch.roots)
            return write_state(view.outputs.root_states, i,
                               body_of(i / batch.roots, batch.root_bodies[i % batch.roots]));
        i -= batch.worlds * batch.roots;
        if (i < batch.worlds * batch.accelerometers) return read_accelerometer(i);
        read_failure(i - batch.worlds * batch.accelerometers);
    }

private:
    struct FreedomState {
        Real position, speed, force;
    };

    struct JointMotion {
        JointVector<Real> position, speed;
    };

    [[nodiscard]] CAIRN_KERNEL int body_of(int world, int local) const {
        return view.batch.slots[world].bodies.begin + local;
    }

    template <class T>
    CAIRN_KERNEL static void write(float* to, const Vector3<T>& v) {
        to[0] = float(v.x);
        to[1] = float(v.y);
        to[2] = float(v.z);
    }

    CAIRN_KERNEL void write_freedom(std::size_t place, const FreedomState& state) const {
        const BatchOutputs& to = view.outputs;
        if (to.joint_positions.size > 0) to.joint_positions.data[place] = float(state.position);
        if (to.joint_speeds.size > 0) to.joint_speeds.data[place] = float(state.speed);
        if (to.joint_forces.size > 0) to.joint_forces.data[place] = float(state.force);
    }

    [[nodiscard]] CAIRN_KERNEL Spatial<Real> velocity_of(int body) const {
        return unpack(gather(view.state.bodies.velocity, body));
    }

    [[nodiscard]] CAIRN_KERNEL Real drive_force(const JointAtStart<Real>& now, int k) const {
        Real force = 0;
        if (now.header.has_row(k, kSpringRow)) force += now.joints.drive_forces[now.joint][k].spring;
        if (now.header.has_row(k, kMotorRow) || now.header.is_actuated(k))
            force += now.joints.drive_forces[now.joint][k].motor;
        return force;
    }

    CAIRN_KERNEL void read_joint(int world, int local) const {
        const JointFreedoms freedoms = view.batch.of_joint[local];
        const Range columns = freedoms.columns;
        const BatchOutputs& to = view.outputs;
        if (columns.size() == 0 || to.joint_positions.size + to.joint_speeds.size + to.joint_forces.size == 0) return;
        const std::size_t row = BatchView::row(world, view.batch.freedoms);
        const JointAtStart<Real> now{view.state.bodies, view.state.joints, view.batch.slots[world].first_joint + local};
        if (now.header.kind == JointKind::None) {  // it has broken
            for (int column = columns.begin; column < columns.end; ++column) write_freedom(row + column, {0, 0, 0});
            return;
        }
        if (freedoms.is_ball) return read_ball(now, row + columns.begin);
        if (now.header.kind == JointKind::Gear) return write_freedom(row + columns.begin, tendon_state(now));
        const JointMotion motion = motion_of(now);
        for (int column = columns.begin; column < columns.end; ++column) {
            const int k = view.batch.coordinate[column];
            write_freedom(row + column, {motion.position[k], motion.speed[k], drive_force(now, k)});
        }
    }

    [[nodiscard]] CAIRN_KERNEL JointMotion motion_of(const JointAtStart<Real>& now) const {
        JointMeasure<Real> m = now.frames().measure(now.joints.axes[now.joint], true);
        const JointHistory history = now.joints.history[now.joint];
        m.position[kTwist] +=
            Real(revolutions_at(m.position[kTwist], Real(history.twist), history.revolutions)) * (2 * kPi<Real>);
        return {m.position, m.speeds_of(velocity_of(now.header.a), velocity_of(now.header.b))};
    }

    [[nodiscard]] CAIRN_KERNEL FreedomState tendon_state(const JointAtStart<Real>& tendon) const {
        const Gearing& gearing = tendon.joints.gearing[tendon.joint];
        FreedomState state{0, 0, drive_force(tendon, kAlongX)};
        for (int side = 0; side < 2; ++side) {
            const JointAtStart<Real> end{tendon.bodies, tendon.joints, gearing.joints[side]};
            const JointMotion motion = motion_of(end);
            const Real weight = side == 0 ? Real(-gearing.ratio) : Real(1);
            state.position += weight * motion.position[end.header.main()];
            state.speed += weight * motion.speed[end.header.main()];
        }
        return state;
    }

    // All three vectors are in the joint's frame on body a.
    CAIRN_KERNEL void read_ball(const JointAtStart<Real>& now, std::size_t place) const {
        const auto rotation_of = [&](int body) {
            return body == kFixed ? Quaternion<Real>::identity() : now.bodies.placement[body].rotation;
        };
        const JointAxes<Real> axes = now.joints.axes[now.joint];
        const JointMeasure<Real> m = now.frames().measure(axes, true);
        const Quaternion<Real> frame = rotation_of(now.header.a) * axes.a;
        const Quaternion<Real> q = inverse(frame) * (rotation_of(now.header.b) * axes.b);
        const Real sine = length(q.xyz());
        const Vector3<Real> turn = q.xyz() * (sine > 0 ? wrap_angle(2 * arctangent(sine, q.w)) / sine : Real(0));
        const Vector3<Real> spin =
            unrotate(frame, velocity_of(now.header.b).angular - velocity_of(now.header.a).angular);
        const Vector3<Real> torque =
            unrotate(frame, m.about * Vector3<Real>{drive_force(now, kHeading), 0, drive_force(now, kTwist)});
        write_freedom(place, {turn.x, spin.x, torque.x});
        write_freedom(place + 1, {turn.y, spin.y, torque.y});
        write_freedom(place + 2, {turn.z, spin.z, torque.z});
    }

    CAIRN_KERNEL void write_state(const DeviceSpan<float>& states, int item, int body) const {
        if (states.size == 0) return;
        float* const to = states.data + BatchView::row(item, kStateWidth);
        const Placement<Real> place = view.state.bodies.placement[body];
        if (place.role == Role::Absent) {
            for (int k = 0; k < kStateWidth; ++k) to[k] = 0;
            return;
        }
        const Transform<Real> frame = view.state.shapes.given_frames[place.shape];
        const Quaternion<Real> rotation = place.rotation * frame.rotation;
        write(to, place.position + vector_cast<double>(rotate(place.rotation, frame.position)));
        write(to + 3, rotation.xyz());
        to[6] = float(rotation.w);
        write(to + 7, velocity_of(body).linear);
        write(to + 10, velocity_of(body).angular);
    }

    CAIRN_KERNEL void read_body(int item) const {
        const int body = body_of(item / view.batch.bodies, item % view.batch.bodies);
        write_state(view.outputs.body_states, item, body);
        if (view.outputs.contact_forces.size == 0) return;
        for (int axis = 0; axis < 3; ++axis) {
            const auto units = static_cast<long long>(view.contact_forces[body].parts[axis]);
            view.outputs.contact_forces.data[BatchView::row(item, 3) + axis] = float(double(units) / kUnitsPerNewton);
        }
    }

    // A point at r from the centre of mass has the acceleration a + α × r + ω × (ω × r).
    CAIRN_KERNEL void read_accelerometer(int item) const {
        if (view.outputs.accelerations.size == 0) return;
        const int world = item / view.batch.accelerometers;
        const AccelerometerMount mount = view.batch.mounts[item % view.batch.accelerometers];
        const int body = body_of(world, mount.body);
        const Placement<Real> place = view.state.bodies.placement[body];
        const Transform<Real> local =
            view.state.shapes.given_frames[place.shape] *
            Transform<Real>{quaternion_cast<Real>(mount.pose.rotation), vector_cast<Real>(mount.pose.position)};
        const Vector3<Real> arm = rotate(place.rotation, local.position);
        const Vector3<Real> spin = velocity_of(body).angular;
        const Vector3<Real> of_point =
            motion_at(unpack(view.acceleration[body]), arm).linear + cross(spin, cross(spin, arm));
        write(view.outputs.accelerations.data + BatchView::row(item, 3),
              unrotate(place.rotation * local.rotation, of_point - view.state.gravity[world].acceleration));
    }

    // A frozen body is one that was built to move, and is now static with a mask of 0.
    CAIRN_KERNEL void read_failure(int world) const {
        if (view.outputs.failed.size == 0) return;
        const BatchView& batch = view.batch;
        const ConstBodies<Real>& bodies = view.state.bodies;
        bool has_failed = false;
        for (int link = 0; batch.trees > 0 && link < batch.links_of[batch.trees - 1].end; ++link) {
            const int body = body_of(world, batch.links[link].body);
            has_failed |= bodies.placement[body].motion == Motion::Static && bodies.identity[body].mask == 0;
        }
        view.outputs.failed.data[world] = has_failed;
    }
};

}  // namespace

template <class Real>
void sum_contact_forces(Device& device, const StateView<Real>& view, ForceSum* sums) {
    for_each(device, {&view.contacts.counts->manifolds, view.capacities.manifolds}, SumContactForce<Real>{view, sums});
}

template <class Real>
void note_accelerations(Device& device, int bodies, Real time_step, const PackedSpatial<Real>* before,
                        const PackedSpatial<Real>* after, PackedSpatial<Real>* acceleration) {
    for_each(device, bodies, NoteAcceleration<Real>{1 / time_step, before, after, acceleration});
}

template <class Real>
void observe(Device& device, const ObservationView<Real>& view) {
    const Observe<Real> kernel{view};
    for_each(device, kernel.items(), kernel);
}

template void sum_contact_forces(Device&, const StateView<float>&, ForceSum*);
template void sum_contact_forces(Device&, const StateView<double>&, ForceSum*);
template void note_accelerations(Device&, int, float, const PackedSpatial<float>*, const PackedSpatial<float>*,
                                 PackedSpatial<float>*);
template void note_accelerations(Device&, int, double, const PackedSpatial<double>*, const PackedSpatial<double>*,
                                 PackedSpatial<double>*);
CAIRN_INSTANTIATE_STAGE(observe, ObservationView);

}  // namespace cairn
