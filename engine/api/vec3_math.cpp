#include <cairn/vec3_math.hpp>

#include "api/implementation.hpp"

namespace cairn {

Quat rotation_about(const Vec3& axis, double angle) {
    const StandardFloatMode mode;
    return to_public(
        rotation_by(check::direction("axis", axis) * check::within("angle", angle, -check::kLargest, check::kLargest)));
}

Quat slerp(const Quat& from, const Quat& to, double share) {
    const StandardFloatMode mode;
    const Quaternion<double> first = check::rotation("from", from);
    const Vector3<double> turn = rotation_vector_of(check::rotation("to", to) * inverse(first));
    return to_public(rotation_by(turn * check::within("share", share, -check::kLargest, check::kLargest)) * first);
}

}  // namespace cairn
