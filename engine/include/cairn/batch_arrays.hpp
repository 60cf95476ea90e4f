// Arrays by world. Each is in the memory of the batch's device, and has one row for each world, with no gaps. The
// comment on a member gives the shape of a row. A member that is left empty is passed over.
#pragma once

#include <cairn/joint.hpp>
#include <cairn/settings.hpp>
#include <cstdint>
#include <vector>

namespace cairn {

/// The members of a BodyState, in order: position (3), rotation (x, y, z, w), velocity (3) and angular velocity (3).
inline constexpr int kStateWidth = 13;

/// One way in which a joint can move. A ball joint has three: the parts of its rotation vector, in its frame on body a.
struct JointFreedom {
    int joint = 0;  ///< An index into Batch::joints.
    Axis axis = Axis::Main;

    friend bool operator==(const JointFreedom&, const JointFreedom&) = default;
};

/// Reads acceleration less gravity, along its own axes. At rest, that is g upwards.
struct Accelerometer {
    int body = 0;  ///< An index into Batch::bodies.
    Pose pose{};   ///< In the frame of that body's shape.
};

/// What the columns of the arrays stand for.
struct BatchLayout {
    int bodies = 0;                        ///< In each world.
    std::vector<JointFreedom> freedoms{};  ///< In order of joint, and then of axis.
    /// Indices into Batch::bodies: each kinematic body, and one body of each figure that floats. A loose body is one
    /// too.
    std::vector<int> roots{};
    std::vector<Accelerometer> accelerometers{};
    int actuators = 0;  ///< Those that Actuators::attach_to gave each world.
};

/// Forces and accelerations are means over the last step.
struct BatchOutputs {
    DeviceSpan<float> joint_positions{};  ///< [freedoms]
    DeviceSpan<float> joint_speeds{};     ///< [freedoms]
    DeviceSpan<float> joint_forces{};     ///< [freedoms], as JointState::drive_force.
    DeviceSpan<float> root_states{};      ///< [roots][kStateWidth]
    DeviceSpan<float> body_states{};      ///< [bodies][kStateWidth]
    DeviceSpan<float> contact_forces{};   ///< [bodies][3]: the sum of those on each body, in the world's frame.
    DeviceSpan<float> accelerations{};    ///< [accelerometers][3]
    DeviceSpan<std::uint8_t> failed{};    ///< One number: 1 if a body of the world is frozen, or else 0.
};

/// Each value holds until it is set again. One that is NaN or out of its range is passed over, and so are the freedoms
/// of a ball joint.
struct BatchInputs {
    DeviceSpan<const float> forces{};         ///< [freedoms], as Freedom::force.
    DeviceSpan<const float> targets{};        ///< [freedoms]: the servo's if the freedom has one, or else the spring's.
    DeviceSpan<const float> target_speeds{};  ///< [freedoms]: the motor's or the servo's, or else the spring's.
    DeviceSpan<const float> stiffness{};      ///< [freedoms], of the spring. A freedom that has none gains one.
    DeviceSpan<const float> damping{};        ///< [freedoms], likewise.
    DeviceSpan<const float> masses{};         ///< [bodies]. The inertia is scaled in proportion.
    DeviceSpan<const float> frictions{};      ///< [bodies], in place of that of every part of the body's shape.
    DeviceSpan<const float> gravity{};        ///< [3]
    /// [actuators], as for Actuators::apply. They are applied before the arrays above.
    DeviceSpan<const float> controls{};
};

/// Where a reset puts a world. The members are those of BatchOutputs, and only the speeds may be left empty, for zeros.
struct BatchStates {
    DeviceSpan<const float> joint_positions{};
    DeviceSpan<const float> joint_speeds{};
    DeviceSpan<const float> root_states{};
};

}  // namespace cairn
