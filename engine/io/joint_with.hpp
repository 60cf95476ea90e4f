#pragma once

#include <cairn/joint.hpp>

namespace cairn {

/// A HingeJoint or a SliderJoint that has all of a Freedom, and no bodies yet.
template <class Joint>
[[nodiscard]] Joint joint_with(const Vec3& anchor, const Vec3& axis, const Freedom& freedom) {
    const auto& [limits, motor, spring, armature, friction, max_speed, force, damping] = freedom;
    return {{}, {}, anchor, axis, limits, motor, spring, armature, friction, max_speed, force, damping};
}

}  // namespace cairn
