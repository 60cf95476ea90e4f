#include "stages/posed_joint.hpp"

namespace cairn::test {
namespace {

Vec3 swung_axis(const JointPosition& position) {
    return rotate(rotation_about(kY, position.heading) * rotation_about(kZ, position.elevation), kX);
}

// The hypotenuse of a right triangle on the sphere, by the law of haversines, which is precise for small ones too.
double swing_angle(const JointPosition& position) {
    const auto haversine = [](double angle) { return std::pow(std::sin(angle / 2), 2); };
    return 2 * std::asin(std::sqrt(haversine(position.elevation) +
                                   std::cos(position.elevation) * haversine(position.heading)));
}

Quat swing_and_twist(const JointPosition& position) {
    const double angle = swing_angle(position);
    const Quat swing = angle > 0 ? rotation_about(cross(kX, swung_axis(position)), angle) : Quat{};
    return swing * rotation_about(kX, position.twist);
}

struct AngleAbout {
    Vec3 axis;  // in a's joint frame
    double angle;
};

std::array<AngleAbout, 3> textbook_angles(const JointHeader& header, const JointPosition& position) {
    const auto [offset, heading, elevation, twist] = position;
    if ((header.locked & kSwings) == kSwings) {
        const double chord = 2 * std::cos(swing_angle(position) / 2) * std::sin(twist / 2);
        return {{{kY, std::cos(elevation) * std::sin(heading)},
                 {kZ, std::sin(elevation)},
                 {kX, header.locks(kTwist) ? chord : twist}}};
    }
    const Vec3 x = swung_axis(position);
    const AngleAbout of_twist{(x + kX) * (1 / (1 + x.x)), twist};
    if (header.kind != JointKind::Frames) return {{{unit(cross(kX, x)), swing_angle(position)}, {}, of_twist}};
    const Quat headed = rotation_about(kY, heading);
    return {{{kY - std::tan(elevation) * rotate(headed, kX), heading}, {rotate(headed, kZ), elevation}, of_twist}};
}

}  // namespace

JointPosition random_position(TestRandom& random, const JointHeader& header, double error) {
    const auto of = [&](int coordinate, double range) {
        if (header.locks(coordinate) && header.kind != JointKind::Distance) return random.between(-error, error);
        const double size = random.between(0.1, 1) * range;
        return random.below(2) == 0 ? size : -size;
    };
    return {{of(kAlongX, 0.6), of(kAlongY, 0.6), of(kAlongZ, 0.6)},
            of(kHeading, 2.3),
            of(kElevation, 1.2),
            of(kTwist, 3.1)};
}

PosedJoint::PosedJoint(TestRandom& random, const std::vector<RigBody>& bodies, const JointHeader& header,
                       const JointPosition& position)
    : joint{header} {
    const auto pose_of = [&](int body) { return body == kFixed ? Pose{} : bodies[body].pose; };
    const Pose a = pose_of(header.a);
    const Pose b = pose_of(header.b);
    const Pose frame_a{0.5 * (a.position + b.position) + random.vector(0.3), random_rotation(random)};
    const Pose frame_b = frame_a * Pose{position.offset, swing_and_twist(position)};
    joint.frame_a = inverse(a) * frame_a;
    joint.frame_b = inverse(b) * frame_b;
    // Both signs of a quaternion are the same rotation.
    if (Quat& q = joint.frame_b.rotation; random.below(2) == 0) q = {-q.x, -q.y, -q.z, -q.w};

    const Vec3 separation = frame_b.position - frame_a.position;
    const auto along = [&](const Vec3& u, const Vec3& point_on_a, double gap) {
        return Equation{header.a,
                        header.b,
                        {-u, cross(u, point_on_a - a.position)},
                        {u, cross(frame_b.position - b.position, u)},
                        gap};
    };
    const bool is_point = (header.locked & kTranslations) == kTranslations;
    const std::array<AngleAbout, 3> angles = textbook_angles(header, position);
    for (int k = 0; k < 3; ++k) {
        const Vec3 e = std::array{kX, kY, kZ}[k];
        equations[kAlongX + k] = is_point
                                     ? along(e, frame_a.position, dot(e, separation))
                                     : along(rotate(frame_a.rotation, e), frame_b.position, dot(e, position.offset));
        const Vec3 u = rotate(frame_a.rotation, angles[k].axis);
        equations[kHeading + k] = {header.a, header.b, {{}, -u}, {{}, u}, angles[k].angle};
    }
    if (header.kind != JointKind::Distance) return;
    const double apart = length(position.offset);
    if (header.locks(kAlongX)) joint.rod_length = apart + random.between(-0.02, 0.02);
    equations[kAlongX] = along(unit(separation), frame_a.position, apart - joint.rod_length);
}

}  // namespace cairn::test
