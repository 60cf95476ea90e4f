#include "reports/readings.hpp"

#include "compute/launch.hpp"
#include "contacts/contact.hpp"
#include "joints/joint_ends.hpp"
#include "reports/state_hash.hpp"

namespace cairn {
namespace {

template <class Real>
struct ReadPose {
    Placement<Real>* placement;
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
    StepView<Real> view;
    int first;
    JointReading* readings;

    CAIRN_KERNEL void operator()(int i) const {
        const int joint = first + i;
        const JointHeader header = view.joints.header[joint];
        const JointFrames<Real> frames = frames_of(view, joint, header, Real(0));
        std::array<Row<Real>, kCoordinates> rows = frames.rows(view.joints.axes[joint]);
        const JointMemory memory = view.joints.memory[joint];
        rows[kTwist].gap += turns_at(rows[kTwist].gap, Real(memory.twist), Real(memory.turns)) * (2 * kPi<Real>);
        if (header.kind == JointKind::Distance && header.locks(kAlongX))
            rows[kAlongX].gap += view.joints.anchors[joint].b.w;

        JointReading reading{};
        Spatial<Real> load{};
        for (int k = 0; k < kCoordinates; ++k) {
            Row<Real>& row = rows[k];
            if (header.is_wide()) row = wide_row(joint, header, k);
            const Real force = header.uses(k) ? view.joints.forces[joint][k] : Real(0);
            reading.position[k] = row.gap;
            reading.speed[k] = row.speed(unpack(gather(view.bodies.velocity, header.a)),
                                         unpack(gather(view.bodies.velocity, header.b)));
            reading.row_force[k] = force;
            for (const int kind : {kSpringRow, kMotorRow}) {
                if (header.has_row(k, kind)) reading.drive_force[k] += view.joints.drive_forces[joint][k][kind];
            }
            load = {add_scaled(load.linear, row.b.linear, force), add_scaled(load.angular, row.b.angular, force)};
        }
        if (header.kind == JointKind::Gear) reading.drive_force[kAlongX] = reading.row_force[kAlongX];
        reading.force = vector_cast<double>(load.linear);
        reading.torque = vector_cast<double>(load.angular - cross(frames.arm_b(), load.linear));
        reading.anchor_a = centre_of(view, joint, header.a) + vector_cast<double>(frames.arm_a());
        reading.anchor_b = centre_of(view, joint, header.b) + vector_cast<double>(frames.arm_b());
        readings[i] = reading;
    }

private:
    [[nodiscard]] CAIRN_KERNEL Row<Real> wide_row(int joint, const JointHeader& header, int k) const {
        if (header.kind == JointKind::Gear) return {{}, {}, 0, Real(view.joints.gearing[joint].error), 0, 0, 0};
        const CustomEquation<Real>& equation = view.joints.equations[joint][k];
        return {equation.a, equation.b, 0, equation.error, 0, 0, 0};
    }
};

template <class Real>
struct ReadContact {
    StepView<Real> view;
    int body;
    ContactReading* readings;
    int room;
    int* count;

    CAIRN_KERNEL void operator()(int manifold) const {
        const ManifoldHeader header = view.old_manifolds.header[manifold];
        const PairKey key = view.old_pairs.keys[header.pair];
        if (header.tag.rule == ColourRule::None || (body != kFixed && body != key.a && body != key.b)) return;
        if (view.bodies.box[key.a].is_empty() || view.bodies.box[key.b].is_empty()) return;
        const ManifoldPoints<Real>& made = view.old_manifolds.points[manifold];
        const ContactForces<Real>& forces = view.old_manifolds.forces[manifold];
        const Placement<Real> a = view.bodies.placement[key.a];
        const Placement<Real> b = view.bodies.placement[key.b];
        const Piece<Real> piece_a = view.shapes.piece(a.shape, key.child_a);
        const Piece<Real> piece_b = view.shapes.piece(b.shape, key.child_b);

        Real total = 0;
        Vector3<Real> moment{};
        ContactPoint<Real> deepest = made.points[0];
        for (int k = 0; k < header.count; ++k) {
            total += forces.normal[k];
            moment = add_scaled(moment, made.points[k].position, forces.normal[k]);
            if (made.points[k].gap < deepest.gap) deepest = made.points[k];
        }
        const Real slop = Real(kSlopPerMargin) * lesser(piece_a.shape->margin(), piece_b.shape->margin());
        if (total == 0 && (deepest.gap > slop || made.lead > 0)) return;
        const int place = claim(*count, 1);
        if (place >= room) return;

        // The points are along the axes that b had when they were found.
        const Quaternion<Real> axes =
            piece_b.on(spun(b.rotation, view.bodies.velocity[key.b].angular.xyz(), made.lead - view.time_step()))
                .rotation;
        const Vector3<Real> point =
            piece_a.on(a.rotation).position + rotate(axes, total > 0 ? moment * (1 / total) : deepest.position);
        readings[place] = {
            key.a,
            key.b,
            view.shapes.number_of(piece_a),
            view.shapes.number_of(piece_b),
            header.tag.colour,
            a.position + vector_cast<double>(point),
            vector_cast<double>(rotate(axes, view.old_pairs.axis[header.pair])),
            vector_cast<double>(forces.sliding.xyz() * PairMaterial<Real>(*piece_a.shape, *piece_b.shape).friction),
            deepest.gap,
            total};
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
void Readings<Real>::contacts(int body, ContactReading* readings, int room, int* count) const {
    for_each(device, {&view.old_counts->manifolds, view.room.manifolds},
             ReadContact<Real>{view, body, readings, room, count});
}

template <class Real>
void Readings<Real>::hash(Bits64* sums) const {
    const int items = std::max({view.room.bodies, view.room.joints, view.room.manifolds, 1});
    for_each(device, items, StateHash<Real>{view, sums});
}

template struct Readings<float>;
template struct Readings<double>;

}  // namespace cairn
