// From the joints that users describe to those that a Simulation takes.
#pragma once

#include <cairn/joint.hpp>

#include "world/edits.hpp"

namespace cairn {

/// One side of a new joint. The default is the world.
struct JointSide {
    int body = kFixed;
    Transform<double> pose{Quaternion<double>::identity(), {}};  // of its collider
    double radius = kHuge<double>;                               // if it is dynamic
};

/// Throws if the definition is bad.
[[nodiscard]] NewJoint<double> make_joint(const JointDef& def, const JointSide& a, const JointSide& b);

}  // namespace cairn
