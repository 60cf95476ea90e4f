#include "reports/readings.hpp"

#include "compute/launch.hpp"
#include "stages/joints/joint_ends.hpp"

namespace cairn {
namespace {

template <class Real>
struct ReadPose {
    const Placement<Real>* placement;
    const Transform<Real>* given_frames;
    RenderPose* poses;

    CAIRN_KERNEL void operator()(int body) const {
        const Placement<Real> place = placement[body];
        RenderPose pose{{}, {}};
        if (place.role != Role::Absent) {
            const Transform<Real> frame = given_frames[place.shape];
            const Vector3<float> p =
                vector_cast<float>(place.position + vector_cast<double>(rotate(place.rotation, frame.position)));
            const Quaternion<float> q = quaternion_cast<float>(place.rotation * frame.rotation);
            pose = {{p.x, p.y, p.z}, {q.x, q.y, q.z, q.w}};
        }
        poses[body] = pose;
    }
};

template <class Real>
struct ReadVelocity {
    const PackedSpatial<Real>* velocity;
    std::array<float, 6>* velocities;

    CAIRN_KERNEL void operator()(int body) const {
        const Vector3<float> v = vector_cast<float>(velocity[body].linear);
        const Vector3<float> w = vector_cast<float>(velocity[body].angular);
        velocities[body] = {v.x, v.y, v.z, w.x, w.y, w.z};
    }
};

template <class Real>
struct ReadJoint {
    StateView<Real> view;
    int first;
    JointReading* readings;

    CAIRN_KERNEL void operator()(int i) const {
        const int joint = first + i;
        const JointAtStart<Real> now{view.bodies, view.joints, joint};
        const JointHeader& header = now.header;
        const JointFrames<Real> frames = now.frames();
        JointMeasure<Real> m = frames.measure(view.joints.axes[joint], true);
        const JointHistory history = view.joints.history[joint];
        m.position[kTwist] +=
            Real(revolutions_at(m.position[kTwist], Real(history.twist), history.revolutions)) * (2 * kPi<Real>);
        if (header.kind == JointKind::Distance && header.locks(kAlongX))
            m.position[kAlongX] += view.joints.anchors[joint].rod_length;

        JointReading reading{};
        Spatial<Real> on_b{};
        for (int k = 0; k < kCoordinates; ++k) {
            const Equation row = header.is_wide() ? wide_row(joint, header, k) : Equation{m.row(k), m.position[k]};
            const Real force = view.joints.forces[joint][k];
            reading.position[k] = row.position;
            reading.speed[k] = dot(row.jacobian[0], unpack(gather(view.bodies.velocity, header.a))) +
                               dot(row.jacobian[1], unpack(gather(view.bodies.velocity, header.b)));
            reading.row_force[k] = force;
            if (header.has_row(k, kSpringRow)) reading.drive_force[k] += view.joints.drive_forces[joint][k].spring;
            if (header.has_row(k, kMotorRow) || header.is_actuated(k))
                reading.drive_force[k] += view.joints.drive_forces[joint][k].motor;
            on_b = add_scaled(on_b, row.jacobian[1], force);
        }
        if (header.kind == JointKind::Gear) reading.drive_force[kAlongX] = reading.row_force[kAlongX];
        reading.force = vector_cast<double>(on_b.linear);
        reading.torque = vector_cast<double>(on_b.angular - cross(frames.arm_b(), on_b.linear));
        reading.anchor_a = now.centre_of(header.a) + vector_cast<double>(frames.arm_a());
        reading.anchor_b = now.centre_of(header.b) + vector_cast<double>(frames.arm_b());
        readings[i] = reading;
    }

private:
    struct Equation {
        std::array<Spatial<Real>, 2> jacobian;
        Real position;
    };

    [[nodiscard]] CAIRN_KERNEL Equation wide_row(int joint, const JointHeader& header, int k) const {
        if (header.kind == JointKind::Gear) return {{}, Real(view.joints.gearing[joint].error)};
        const CustomEquation<Real>& equation = view.joints.equations[joint][k];
        return {{equation.a, equation.b}, equation.error};
    }
};

template <class Real>
struct ReadContact {
    StateView<Real> view;
    int body;
    ContactReading* readings;
    int capacity;
    int* count;

    CAIRN_KERNEL void operator()(int manifold) const {
        const ManifoldHeader header = view.contacts.manifolds.header[manifold];
        const PairKey key = view.contacts.pairs.keys[header.pair];
        if (!header.is_constraint() || (body != kFixed && body != key.a && body != key.b)) return;
        if (view.bodies.box[key.a].is_empty() || view.bodies.box[key.b].is_empty()) return;
        const ManifoldPoints<Real>& made = view.contacts.manifolds.points[manifold];
        const ContactForces<Real>& forces = view.contacts.manifolds.forces[manifold];
        const Placement<Real> a = view.bodies.placement[key.a];
        const Placement<Real> b = view.bodies.placement[key.b];
        const ShapePart<Real> part_a = view.shapes.part(a.shape, key.child_a);
        const ShapePart<Real> part_b = view.shapes.part(b.shape, key.child_b);

        Real total = 0;
        Vector3<Real> moment{};
        ContactPoint<Real> deepest = made.points[0];
        for (int k = 0; k < header.count; ++k) {
            total += forces.normal[k];
            moment = add_scaled(moment, made.points[k].position, forces.normal[k]);
            if (made.points[k].gap < deepest.gap) deepest = made.points[k];
        }
        const MeanForces<Real> means = view.contacts.manifolds.means[manifold];
        const Real mean = length(means.normal.xyz());
        const Real slop = Real(kSlopPerMargin) * lesser(part_a.shape->margin(), part_b.shape->margin());
        if (mean == 0 && total == 0 && (header.count == 0 || deepest.gap > slop || made.time_of_impact() > 0)) return;
        const int place = claim(*count, 1);
        if (place >= capacity) return;

        // The points are along the axes that b had when they were found.
        const Quaternion<Real> axes = part_b
                                          .on(spun(b.rotation, view.bodies.velocity[key.b].angular.xyz(),
                                                   abs(made.time) - view.settings->time_step))
                                          .rotation;
        const Vector3<Real> point =
            part_a.on(a.rotation).position + rotate(axes, total > 0 ? moment * (1 / total) : deepest.position);
        const Vector3<Real> normal =
            mean > 0 ? means.normal.xyz() * (1 / mean) : rotate(axes, view.contacts.pairs.axis[header.pair]);
        const Vector3<Real> friction = means.are_known()
                                           ? means.friction.xyz()
                                           : forces.sliding * PairMaterial<Real>(*part_a.shape, *part_b.shape).friction;
        readings[place] = {key.a,
                           key.b,
                           view.shapes.number_of(part_a),
                           view.shapes.number_of(part_b),
                           header.tag.colour,
                           a.position + vector_cast<double>(point),
                           vector_cast<double>(normal),
                           vector_cast<double>(friction),
                           deepest.gap,
                           means.are_known() ? mean : total};
    }
};

}  // namespace

template <class Real>
void Readings<Real>::poses(int bodies, RenderPose* poses) const {
    for_each(device, bodies, ReadPose<Real>{view.bodies.placement, view.shapes.given_frames, poses});
}

template <class Real>
void Readings<Real>::velocities(int bodies, std::array<float, 6>* velocities) const {
    for_each(device, bodies, ReadVelocity<Real>{view.bodies.velocity, velocities});
}

template <class Real>
void Readings<Real>::joints(Range joints, JointReading* readings) const {
    for_each(device, joints.end - joints.begin, ReadJoint<Real>{view, joints.begin, readings});
}

template <class Real>
void Readings<Real>::contacts(int body, ContactReading* readings, int capacity, int* count) const {
    for_each(device, {&view.contacts.counts->manifolds, view.capacities.manifolds},
             ReadContact<Real>{view, body, readings, capacity, count});
}

template struct Readings<float>;
template struct Readings<double>;

}  // namespace cairn
