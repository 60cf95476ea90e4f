// Transforms that may scale, mirror and shear, as the nodes of model files do.
#pragma once

#include <cairn/shape.hpp>
#include <cairn/vec3_math.hpp>

namespace cairn {

struct Affine {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};  ///< Where the axes go.
    Vec3 origin{};

    [[nodiscard]] Vec3 direction(const Vec3& v) const { return v.x * x + v.y * y + v.z * z; }
    [[nodiscard]] Vec3 point(const Vec3& p) const { return origin + direction(p); }
    [[nodiscard]] double determinant() const { return dot(x, cross(y, z)); }
};

[[nodiscard]] Affine operator*(const Affine& outer, const Affine& inner);
[[nodiscard]] Affine affine_of(const Pose& pose, const Vec3& scale = {1, 1, 1});

/// A scale and then a pose. A mirror goes into the scale's x, and a shear is dropped.
struct AffineParts {
    Pose pose{};
    Vec3 scale{1, 1, 1};
    bool has_shear = false;
};

/// The determinant must not be 0.
[[nodiscard]] AffineParts parts_of(const Affine& transform);

/// The rotation that takes the axes to these, which are square, of length 1 and right-handed.
[[nodiscard]] Quat rotation_to(const Vec3& x, const Vec3& y, const Vec3& z);
[[nodiscard]] Quat normalised(const Quat& q);

/// Its triangles still face outwards after a mirror.
[[nodiscard]] Mesh transformed(Mesh mesh, const Affine& transform);

}  // namespace cairn
