// Anchors and axes are in the world's frame, at the bodies' poses when the joint is added. There the joint's angle or
// travel is 0. A default handle in place of either body joins the other to the world. Joined bodies do not collide.
#pragma once

#include <cairn/handle.hpp>
#include <cairn/vec3.hpp>
#include <limits>
#include <optional>
#include <variant>

namespace cairn {

/// The range of `body_b` relative to `body_a`, about or along the axis. A hinge's may pass ±π.
struct Limits {
    double lower = -std::numeric_limits<double>::infinity();
    double upper = std::numeric_limits<double>::infinity();
};

/// Drives `body_b` relative to `body_a`, about or along the axis.
struct Motor {
    double speed = 0;
    std::optional<double> target{};  ///< Makes the motor a servo, which holds this angle or travel and ignores `speed`.
    double max_force = 0;            ///< A torque, for a hinge.
};

/// Holds a point of one body to a point of the other.
struct BallJoint {
    BodyId body_a{}, body_b{};
    Vec3 anchor{};
};

/// Lets the bodies turn about one axis.
struct HingeJoint {
    BodyId body_a{}, body_b{};
    Vec3 anchor{};
    Vec3 axis{1, 0, 0};
    std::optional<Limits> limits{};
    std::optional<Motor> motor{};
};

/// Lets the bodies slide along one axis.
struct SliderJoint {
    BodyId body_a{}, body_b{};
    Vec3 anchor{};
    Vec3 axis{1, 0, 0};
    std::optional<Limits> limits{};
    std::optional<Motor> motor{};
};

/// Makes two bodies move as one.
struct FixedJoint {
    BodyId body_a{}, body_b{};
    Vec3 anchor{};
};

using JointDef = std::variant<BallJoint, HingeJoint, SliderJoint, FixedJoint>;

}  // namespace cairn
