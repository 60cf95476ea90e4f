// Angles and distances for tests.
#pragma once

#include <cairn/vec3_math.hpp>
#include <cmath>
#include <numbers>

namespace cairn::test {

inline constexpr double kPi = std::numbers::pi;
inline constexpr Vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};

inline double distance(const Vec3& a, const Vec3& b) {
    return length(a - b);
}
inline double radians(double degrees) {
    return degrees * kPi / 180;
}

/// `axis` has length 1.
inline Quat turn(const Vec3& axis, double degrees) {
    const Vec3 v = std::sin(radians(degrees) / 2) * axis;
    return {v.x, v.y, v.z, std::cos(radians(degrees) / 2)};
}

inline Vec3 unrotate(const Quat& q, const Vec3& v) {
    return rotate({-q.x, -q.y, -q.z, q.w}, v);
}

/// The level direction at that angle from x towards z.
inline Vec3 heading(double degrees) {
    return {std::cos(radians(degrees)), 0, std::sin(radians(degrees))};
}

}  // namespace cairn::test
