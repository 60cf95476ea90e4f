// Anchors and axes are in the world's frame, at the bodies' poses when the joint is added. There the joint's angle or
// travel is 0. A default handle in place of either body joins the other to the world.
#pragma once

#include <array>
#include <cairn/handle.hpp>
#include <cairn/pose.hpp>
#include <cairn/vehicle.hpp>
#include <limits>
#include <optional>
#include <variant>
#include <vector>

namespace cairn {

inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// The range of `body_b` relative to `body_a`, about or along the axis. A hinge's may pass ±π.
struct Limits {
    double lower = -kUnlimited;
    double upper = kUnlimited;

    friend bool operator==(const Limits&, const Limits&) = default;
};

/// Drives `body_b` relative to `body_a`, about or along the axis. With a speed of 0, it is a brake.
struct Motor {
    double speed = 0;
    std::optional<double> target{};  ///< Makes the motor a servo, which holds this angle or travel and ignores `speed`.
    double max_force = kUnlimited;   ///< A torque, about an axis.
    /// The speed at which a servo's target moves, which is fed forward. `target` is then where the joint should be when
    /// the coming step ends. Ignored unless `target` is set.
    double target_speed = 0;
};

/// Pushes with stiffness · (target − position) + damping · (speed − its speed). It is stable at any stiffness.
struct Spring {
    double stiffness = 0;  ///< N/m, or N·m/rad.
    double damping = 0;    ///< N·s/m, or N·m·s/rad.
    double target = 0;
    double speed = 0;
    double max_force = kUnlimited;

    friend bool operator==(const Spring&, const Spring&) = default;
};

/// A way in which a joint can move. About an axis, each force is a torque.
struct Freedom {
    std::optional<Limits> limits{};
    std::optional<Motor> motor{};
    std::optional<Spring> spring{};
    double armature = 0;  ///< The inertia of a geared rotor, as the joint feels it: kg, or kg·m².
    double friction = 0;  ///< Dry friction, which acts beside any motor.
    /// Above 0. The joint brakes itself to stay under this speed, and a servo plans within it.
    double max_speed = kUnlimited;
    double force = 0;  ///< Acts on body b, with its reaction on body a, until it is changed.
    /// Viscous friction. It acts beside any spring, and does not count towards that spring's max_force.
    double damping = 0;
};

/// Names one of a joint's freedoms, in the joint's own frame.
enum class Axis {
    AlongX,
    AlongY,
    AlongZ,
    AboutX,
    AboutY,
    AboutZ,
    Main,  ///< A hinge's or a wheel's turn, a ball's twist, a slider's travel or a distance.
    Suspension = AlongY,
    Steering = AboutY,
    Cone = AboutY,
};

/// Turns the second body of a ball joint or a hinge towards an orientation, within the joint's limits.
struct OrientationDrive {
    /// Body b's rotation in body a's frame: inverse(rotation of a) * rotation of b. A servo takes it as where the body
    /// should be when the coming step ends.
    Quat target{};
    Vec3 velocity{};                 ///< The target's angular velocity in body a's frame, which is fed forward.
    double max_torque = kUnlimited;  ///< About each of three axes.
    double stiffness = kUnlimited;   ///< N·m/rad. Unless it is given, the drive is a servo, and otherwise a Spring.
    double damping = 0;              ///< Of that spring.
};

/// Holds a point of one body to a point of the other.
struct BallJoint {
    BodyId body_a{}, body_b{};
    Vec3 anchor{};
    Vec3 axis{1, 0, 0};
    std::optional<double> cone{};   ///< How far b's copy of the axis may swing from a's, up to π.
    std::optional<Limits> twist{};  ///< About the axis.
    /// Makes the cone elliptical: how far the axis may swing towards `side`, or away. `cone` then holds across that.
    std::optional<double> side_cone{};
    Vec3 side{0, 0, 1};  ///< Is made perpendicular to the axis.
    std::optional<OrientationDrive> drive{};
};

/// Lets the bodies turn about one axis. The members from `limits` on are those of a Freedom.
struct HingeJoint {
    BodyId body_a{}, body_b{};
    Vec3 anchor{};
    Vec3 axis{1, 0, 0};
    std::optional<Limits> limits{};
    std::optional<Motor> motor{};
    std::optional<Spring> spring{};
    double armature = 0;
    double friction = 0;
    double max_speed = kUnlimited;
    double force = 0;
    double damping = 0;
};

/// Lets the bodies slide along one axis. The members from `limits` on are those of a Freedom.
struct SliderJoint {
    BodyId body_a{}, body_b{};
    Vec3 anchor{};
    Vec3 axis{1, 0, 0};
    std::optional<Limits> limits{};
    std::optional<Motor> motor{};
    std::optional<Spring> spring{};
    double armature = 0;
    double friction = 0;
    double max_speed = kUnlimited;
    double force = 0;
    double damping = 0;
};

/// Makes two bodies move as one.
struct FixedJoint {
    BodyId body_a{}, body_b{};
    Vec3 anchor{};
};

/// Its position is the distance between the anchors. The members from `limits` on are those of a Freedom. With none of
/// them set, it is a rod. With only an upper limit, it is a rope.
struct DistanceJoint {
    BodyId body_a{}, body_b{};
    Vec3 anchor_a{}, anchor_b{};
    std::optional<Limits> limits{};
    std::optional<Motor> motor{};
    std::optional<Spring> spring{};
    double armature = 0;
    double friction = 0;
    double max_speed = kUnlimited;
    double force = 0;
    double damping = 0;
};

/// Body b is a wheel of the chassis a. It rises along `up`, steers about that, and spins about its axle.
struct WheelJoint {
    BodyId body_a{}, body_b{};
    Vec3 anchor{};
    Vec3 axle{1, 0, 0};
    Vec3 up{0, 1, 0};                     ///< Is made perpendicular to the axle.
    std::optional<Freedom> suspension{};  ///< Locked unless given.
    std::optional<Freedom> steering{};    ///< Likewise.
    Freedom drive{};
};

inline constexpr double kMaxElevation = 1.5;

/// Each of the six axes is locked unless it is given. AboutY and AboutZ are the heading and the elevation of b's x axis
/// in a's frame, and AboutX is the twist about that axis. While AboutY is locked or limited, AboutZ must be locked too,
/// or have limits within ±kMaxElevation. So put the widest turn about x, and the narrowest about z.
struct SixAxisJoint {
    BodyId body_a{}, body_b{};
    Vec3 anchor{};
    Quat frame{};  ///< Turns the joint's axes into the world's.
    std::array<std::optional<Freedom>, 3> along{}, about{};
};

/// Moves `second` by `ratio` times what `first` moves, along their main axes. Each is a hinge, a slider or a wheel,
/// and the gear is removed with it. The gear pushes on both bodies of each joint, housings included.
struct GearJoint {
    JointId first{}, second{};
    double ratio = 1;
    /// Makes it a fixed tendon, which locks nothing. Its position is second's less `ratio` times first's.
    std::optional<Freedom> freedom{};
};

/// One equation of a CustomJoint: linear_a·va + angular_a·ωa + linear_b·vb + angular_b·ωb = speed.
struct CustomRow {
    Vec3 linear_a{}, angular_a{}, linear_b{}, angular_b{};  ///< In the world's frame, at the centres of mass.
    double speed = 0;
    /// The error in position, which the row closes like any joint's. The engine follows it as the bodies move. With
    /// none, the row acts on speed alone.
    std::optional<double> error{};
    /// Bounds on the row's force. With a lower bound of 0, a positive error is a gap that may close freely.
    double lower = -kUnlimited, upper = kUnlimited;
    std::optional<int> friction_row{};  ///< An earlier row, whose force's size multiplies the bounds.
};

inline constexpr int kMaxCustomRows = 6;

/// Rows that the caller assembles. They hold until World::set_rows replaces them.
struct CustomJoint {
    BodyId body_a{}, body_b{};
    std::vector<CustomRow> rows{};
};

/// Holds nothing. Like any joint, it stops its bodies colliding.
struct IgnoredPair {
    BodyId body_a{}, body_b{};
};

using JointDef = std::variant<BallJoint, HingeJoint, SliderJoint, FixedJoint, DistanceJoint, WheelJoint, SixAxisJoint,
                              GearJoint, CustomJoint, IgnoredPair, VehicleJoint>;

struct JointOptions {
    /// In one step, the joint gives no more impulse than these times the step's length. It lets go within the step in
    /// which that is used up, and is then removed, with an event.
    double break_force = kUnlimited;
    double break_torque = kUnlimited;
    bool bodies_collide = false;  ///< Those of a gear always do.
    /// Poses at which the anchors and axes are given, in place of those that the bodies have now.
    std::optional<Pose> pose_a{}, pose_b{};
    std::uint64_t user_data = 0;
};

/// The forces are in the world's frame. Each is the mean over the last step, so they sum to the change of momentum.
struct JointState {
    double position = 0;     ///< The angle or travel of the axis asked for. An angle about x goes on past ±π.
    double speed = 0;        ///< Likewise.
    double drive_force = 0;  ///< Of that axis's motor, spring and Freedom::force.
    Vec3 force{};            ///< On body b, from the whole joint.
    Vec3 torque{};           ///< On body b, about its anchor.
    Vec3 anchor_a{}, anchor_b{};
    BodyId body_a{}, body_b{};
    std::uint64_t user_data = 0;
};

}  // namespace cairn
