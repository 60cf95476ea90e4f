#include "io/affine.hpp"

#include <utility>

namespace cairn {
namespace {

/// Files hold floats, so axes that are meant to be perpendicular or equally long are so only to within this.
constexpr double kFloatTolerance = 1e-5;

Vec3 unit(const Vec3& v) {
    return v * (1 / length(v));
}

/// Returns `to` if the value is within rounding of it. A scaled sphere stays a sphere only if its three scale factors
/// are exactly equal.
double snapped(double value, double to) {
    return std::abs(value - to) <= kFloatTolerance * to ? to : value;
}

}  // namespace

Affine operator*(const Affine& outer, const Affine& inner) {
    return {outer.direction(inner.x), outer.direction(inner.y), outer.direction(inner.z), outer.point(inner.origin)};
}

Affine affine_of(const Pose& pose, const Vec3& scale) {
    return {rotate(pose.rotation, {scale.x, 0, 0}), rotate(pose.rotation, {0, scale.y, 0}),
            rotate(pose.rotation, {0, 0, scale.z}), pose.position};
}

AffineParts parts_of(const Affine& transform) {
    const double handedness = transform.determinant() < 0 ? -1 : 1;
    const Vec3 x = handedness * unit(transform.x);
    const Vec3 z = unit(cross(x, transform.y));
    const Vec3 y = cross(z, x);
    const double width = snapped(length(transform.x), 1);
    const Vec3 scale{handedness * width, snapped(snapped(length(transform.y), 1), width),
                     snapped(snapped(length(transform.z), 1), width)};
    const double shear = length(unit(transform.y) - y) + length(unit(transform.z) - z);
    return {{transform.origin, rotation_to(x, y, z)}, scale, shear > 10 * kFloatTolerance};
}

// Converts a rotation matrix to a quaternion q. The four expressions are q times 4w, 4x, 4y and 4z. Each is used where
// its factor is far from 0, so that normalising it loses no precision.
Quat rotation_to(const Vec3& x, const Vec3& y, const Vec3& z) {
    if (x.x + y.y + z.z > 0) return normalised(Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    if (x.x >= y.y && x.x >= z.z) return normalised(Quat{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y});
    if (y.y >= z.z) return normalised(Quat{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
    return normalised(Quat{x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
}

Mesh transformed(Mesh mesh, const Affine& transform) {
    for (Vec3& vertex : mesh.vertices) vertex = transform.point(vertex);
    if (transform.determinant() >= 0) return mesh;
    for (auto& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    return mesh;
}

}  // namespace cairn
