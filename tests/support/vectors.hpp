// Arithmetic on the public vector types, written apart from the engine's own so that it can check it.
#pragma once

#include <cairn/vec3.hpp>
#include <cmath>
#include <numbers>

namespace cairn::test {

inline constexpr double kPi = std::numbers::pi;
inline constexpr Vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};

inline Vec3 operator+(const Vec3& a, const Vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vec3 operator-(const Vec3& a, const Vec3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Vec3 operator*(double scale, const Vec3& v) {
    return {scale * v.x, scale * v.y, scale * v.z};
}
inline double dot(const Vec3& a, const Vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(const Vec3& v) {
    return std::sqrt(dot(v, v));
}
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

inline Vec3 rotate(const Quat& q, const Vec3& v) {
    const Vec3 axis{q.x, q.y, q.z};
    return v + 2 * cross(axis, cross(axis, v) + q.w * v);
}

inline Vec3 unrotate(const Quat& q, const Vec3& v) {
    return rotate({-q.x, -q.y, -q.z, q.w}, v);
}

/// The level direction at that angle from x towards z.
inline Vec3 heading(double degrees) {
    return {std::cos(radians(degrees)), 0, std::sin(radians(degrees))};
}

}  // namespace cairn::test
