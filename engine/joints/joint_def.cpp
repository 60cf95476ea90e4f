#include "joints/joint_def.hpp"

#include "checks/checks.hpp"

namespace cairn {
namespace {

// In the order of JointDef's alternatives.
constexpr std::array<JointKind, std::variant_size_v<JointDef>> kKinds{JointKind::Ball, JointKind::Hinge,
                                                                      JointKind::Slider, JointKind::Fixed};

void set_anchors(NewJoint<double>& joint, const Vec3& given, const JointSide& a, const JointSide& b) {
    joint.world_anchor = check::vector("anchor", given);
    const auto local = [&](const JointSide& side) {
        return side.body == kFixed ? Vector3<double>{} : inverse(side.pose) * joint.world_anchor;
    };
    const auto reach = [&](const JointSide& side) { return greater(side.radius, length(local(side))); };
    joint.anchors = {pack(local(a), 2 * lesser(reach(a), reach(b))), pack(local(b))};
}

void set_frames(NewJoint<double>& joint, const Vector3<double>& axis, const JointSide& a, const JointSide& b) {
    const Quaternion<double> frame =
        to_quaternion<double>({axis, perpendicular(axis), cross(axis, perpendicular(axis))});
    joint.axes.a = inverse(a.pose.rotation) * frame;
    joint.axes.b = inverse(b.pose.rotation) * frame;
}

void set_limits(NewJoint<double>& joint, const Limits& limits) {
    if (!(limits.lower <= limits.upper)) {
        check::refuse("limits", "the lower, " + check::text(limits.lower) + ", must not be above the upper, " +
                                    check::text(limits.upper));
    }
    joint.axes.lower =
        greater(check::within("limits.lower", limits.lower, -kInfinity<double>, check::kLargest), -check::kLargest);
    joint.axes.upper =
        lesser(check::within("limits.upper", limits.upper, -check::kLargest, kInfinity<double>), check::kLargest);
    joint.header.axial_rows |= int(limits.lower > -check::kLargest) << kLowerRow | int(limits.upper < check::kLargest)
                                                                                       << kUpperRow;
}

void set_motor(NewJoint<double>& joint, const Motor& motor) {
    const char* field = motor.target ? "motor.target" : "motor.speed";
    joint.axes.goal = check::within(field, motor.target.value_or(motor.speed), -check::kLargest, check::kLargest);
    joint.axes.max_force =
        lesser(check::within("motor.max_force", motor.max_force, 0, kInfinity<double>), kHuge<double>);
    joint.header.is_servo = motor.target.has_value();
    joint.header.axial_rows |= int(motor.max_force > 0) << kMotorRow;
}

}  // namespace

NewJoint<double> make_joint(const JointDef& def, const JointSide& a, const JointSide& b) {
    if (a.body == b.body) {
        check::refuse("bodies",
                      a.body == kFixed ? "a joint needs at least one body" : "a joint can't join a body to itself");
    }
    NewJoint<double> joint{};
    joint.header = {a.body, b.body, kKinds[def.index()], 0, 0};
    set_frames(joint, {1, 0, 0}, a, b);
    const auto describe = [&](const auto& typed) {
        set_anchors(joint, typed.anchor, a, b);
        if constexpr (requires { typed.axis; }) {
            set_frames(joint, check::direction("axis", typed.axis), a, b);
            set_limits(joint, typed.limits.value_or(Limits{}));
            if (typed.motor) set_motor(joint, *typed.motor);
        }
    };
    std::visit(describe, def);
    return joint;
}

}  // namespace cairn
