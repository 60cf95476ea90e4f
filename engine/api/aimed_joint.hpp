// A joint with an elliptical cone or an orientation drive, as the device takes it. See Aim, in state/joints.hpp.
#pragma once

#include "api/records.hpp"

namespace cairn {

/// With its target of unit length. Throws on bad input.
[[nodiscard]] OrientationDrive checked_orientation_drive(OrientationDrive drive);

struct AimedJoint {
    explicit AimedJoint(const JointRecord& joint);

    Aim<double> aim{};
    /// Of kHeading, kElevation and kTwist. The first two have the right parts, but each step gives them their limits
    /// and their targets.
    std::array<Freedom, 3> freedoms;
};

}  // namespace cairn
