#include "api/aimed_joint.hpp"

#include "checks/checks.hpp"
#include "math/functions.hpp"

namespace cairn {
namespace {

constexpr double kNarrowestCone = 1e-4;

/// The two parts of the swing's rotation vector, and the twist, for a rotation of b's joint frame in a's.
Vector3<double> coordinates_of(const Quaternion<double>& q) {
    const Vector3<double> x = rotate(q, unit_axis<double>(0));
    const double sine = sqrt(square(x.y) + square(x.z));
    const double angle = arctangent(sine, x.x);
    const double twist = wrap_angle(2 * arctangent(q.x, q.w));
    return sine > 0 ? Vector3<double>{-x.z * angle / sine, x.y * angle / sine, twist}
                    : Vector3<double>{angle, 0, twist};
}

struct Target {
    Vector3<double> position, speed;
};

Target target_of(const JointRecord& joint) {
    constexpr double kInstant = 1e-6;  // in radians
    const Quaternion<double> target = quaternion_cast<double>(joint.drive->target);
    const auto at = [&](const Quaternion<double>& rotation) {
        return coordinates_of(inverse(joint.frame_a.rotation) * rotation * joint.frame_b.rotation);
    };
    const Vector3<double> velocity = vector_cast<double>(joint.drive->velocity);
    const double rate = length(velocity);
    if (rate == 0) return {at(target), {}};
    const Vector3<double> change = at(rotation_by(velocity * (kInstant / rate)) * target) - at(target);
    // At the pole of the swing, its rotation vector jumps.
    const auto bounded = [](double x) { return clamp(x / kInstant, -10.0, 10.0); };
    return {at(target), Vector3<double>{bounded(change.x), bounded(change.y), bounded(wrap_angle(change.z))} * rate};
}

}  // namespace

OrientationDrive checked_orientation_drive(OrientationDrive drive) {
    drive.target = to_public(check::rotation("drive.target", drive.target));
    check::vector("drive.velocity", drive.velocity, 1e6);
    check::within("drive.max_torque", drive.max_torque, 0, kUnlimited);
    if (drive.stiffness != kUnlimited) check::within("drive.stiffness", drive.stiffness, 0, 1e15);
    check::within("drive.damping", drive.damping, 0, 1e15);
    return drive;
}

AimedJoint::AimedJoint(const JointRecord& joint)
    : freedoms{joint.freedom(kHeading), joint.freedom(kHeading), joint.freedom(kTwist)} {
    if (freedoms[0].limits) {
        const double cone = freedoms[0].limits->upper;
        aim.cone = {greater(joint.side_cone.value_or(cone), kNarrowestCone), greater(cone, kNarrowestCone)};
        for (int k = 0; k < 2; ++k) freedoms[k].limits = Limits{-aim.cone[k], aim.cone[k]};
    }
    if (!joint.drive) return;

    auto [position, speed] = target_of(joint);
    const double reach =
        aim.cone[0] > 0 ? sqrt(square(position.x / aim.cone[0]) + square(position.y / aim.cone[1])) : 0;
    if (reach > 1) {
        position = {position.x / reach, position.y / reach, position.z};
        speed = {0, 0, speed.z};
    }
    if (const std::optional<Limits> limits = freedoms[2].limits) {
        const double nearest = clamp(0.0, limits->lower, limits->upper);
        const double middle =
            limits->upper - limits->lower < 4 * kPi<double> ? (limits->lower + limits->upper) / 2 : nearest;
        position.z = middle + wrap_angle(position.z - middle);
    }
    aim.target = {position.x, position.y};
    aim.target_speed = {speed.x, speed.y};
    aim.wraps = double(!freedoms[2].limits);
    const OrientationDrive& drive = *joint.drive;
    const bool is_servo = drive.stiffness == kUnlimited;
    for (int k = 0; k < 3; ++k) {
        // Either way, the step reads the target from the spring.
        freedoms[k].spring = Spring{is_servo ? 0 : drive.stiffness, is_servo ? 0 : drive.damping, position[k], speed[k],
                                    drive.max_torque};
        freedoms[k].motor.reset();
        if (is_servo) freedoms[k].motor = Motor{0, position[k], drive.max_torque, speed[k]};
    }
}

}  // namespace cairn
