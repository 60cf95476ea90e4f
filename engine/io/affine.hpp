// Transforms that may scale, mirror and shear, as the nodes of model files do.
#pragma once

#include <cairn/shape.hpp>
#include <cairn/vec3_math.hpp>

namespace cairn {

struct Affine {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};  ///< The matrix's columns: the images of the axes.
    Vec3 origin{};

    [[nodiscard]] Vec3 direction(const Vec3& v) const { return v.x * x + v.y * y + v.z * z; }
    [[nodiscard]] Vec3 point(const Vec3& p) const { return origin + direction(p); }
    [[nodiscard]] double determinant() const { return dot(x, cross(y, z)); }
};

[[nodiscard]] Affine operator*(const Affine& outer, const Affine& inner);
[[nodiscard]] Affine affine_of(const Pose& pose, const Vec3& scale = {1, 1, 1});

/// An affine transform taken apart into a scale followed by a pose. A mirror makes the scale's x negative. A shear
/// can't be kept, and sets `has_shear`.
struct AffineParts {
    Pose pose{};
    Vec3 scale{1, 1, 1};
    bool has_shear = false;
};

/// The determinant must not be 0.
[[nodiscard]] AffineParts parts_of(const Affine& transform);

/// The rotation that takes the x, y and z axes to these vectors, which must be orthonormal and right-handed.
[[nodiscard]] Quat rotation_to(const Vec3& x, const Vec3& y, const Vec3& z);

/// Transforms the vertices. For a mirror it reverses the winding too, so that the triangles still face outwards.
[[nodiscard]] Mesh transformed(Mesh mesh, const Affine& transform);

}  // namespace cairn
