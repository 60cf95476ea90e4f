// The little arithmetic that code around a world needs.
#pragma once

#include <cairn/pose.hpp>
#include <cmath>

namespace cairn {

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
constexpr Vec3 operator-(const Vec3& v) {
    return {-v.x, -v.y, -v.z};
}
constexpr Vec3 operator*(double scale, const Vec3& v) {
    return {scale * v.x, scale * v.y, scale * v.z};
}
constexpr Vec3 operator*(const Vec3& v, double scale) {
    return scale * v;
}
constexpr Vec3 operator/(const Vec3& v, double divisor) {
    return {v.x / divisor, v.y / divisor, v.z / divisor};
}
constexpr Vec3& operator+=(Vec3& a, const Vec3& b) {
    return a = a + b;
}
constexpr Vec3& operator-=(Vec3& a, const Vec3& b) {
    return a = a - b;
}
constexpr Vec3& operator*=(Vec3& v, double scale) {
    return v = scale * v;
}
constexpr Vec3& operator/=(Vec3& v, double divisor) {
    return v = v / divisor;
}
constexpr double dot(const Vec3& a, const Vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(const Vec3& v) {
    return std::sqrt(dot(v, v));
}
/// Zeros stay zeros.
inline Vec3 normalised(const Vec3& v) {
    const double size = length(v);
    return size > 0 ? v / size : Vec3{};
}
constexpr Vec3 lerp(const Vec3& from, const Vec3& to, double share) {
    return (1 - share) * from + share * to;
}

constexpr double dot(const Quat& a, const Quat& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
/// It must not be all zeros.
inline Quat normalised(const Quat& q) {
    const double size = std::sqrt(dot(q, q));
    return {q.x / size, q.y / size, q.z / size, q.w / size};
}

// From here on, quaternions must have length 1.

constexpr Quat inverse(const Quat& q) {
    return {-q.x, -q.y, -q.z, q.w};
}

constexpr Vec3 rotate(const Quat& q, const Vec3& v) {
    const Vec3 axis{q.x, q.y, q.z};
    return v + 2 * cross(axis, cross(axis, v) + q.w * v);
}

constexpr Vec3 operator*(const Quat& q, const Vec3& v) {
    return rotate(q, v);
}

/// First `b`, then `a`.
constexpr Quat operator*(const Quat& a, const Quat& b) {
    const Vec3 u{a.x, a.y, a.z};
    const Vec3 v{b.x, b.y, b.z};
    const Vec3 axis = a.w * v + b.w * u + cross(u, v);
    return {axis.x, axis.y, axis.z, a.w * b.w - dot(u, v)};
}
constexpr Quat& operator*=(Quat& a, const Quat& b) {
    return a = a * b;
}

/// By an angle in radians, about an axis of any length. It has the same bits on every machine.
[[nodiscard]] Quat rotation_about(const Vec3& axis, double angle);
/// A share of the way between two rotations, at a steady rate and the shorter way round. Its bits too are the same.
[[nodiscard]] Quat slerp(const Quat& from, const Quat& to, double share);

constexpr Vec3 operator*(const Pose& pose, const Vec3& point) {
    return pose.position + rotate(pose.rotation, point);
}
constexpr Pose operator*(const Pose& a, const Pose& b) {
    return {a * b.position, a.rotation * b.rotation};
}
constexpr Pose inverse(const Pose& pose) {
    return {-rotate(inverse(pose.rotation), pose.position), inverse(pose.rotation)};
}

}  // namespace cairn
