// What the files that cook each kind of shape share.
#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "shapes/cooked_geometry.hpp"

namespace cairn::cooking {

// Metres. Collision takes fourth powers of lengths, which must fit in a float.
inline constexpr double kSmallestSize = 1e-6;
inline constexpr double kLargestSize = 1e6;

/// The most points, vertices or triangles in one shape.
inline constexpr std::size_t kLargestCount = 1 << 24;
/// How deep compounds may nest.
inline constexpr int kMostNesting = 32;

/// Throws Error::Kind::BadInput. So do the checks below, for an empty or overlong list and a point out of range.
[[noreturn]] void reject(const std::string& field, const std::string& fault);

void check_count(const std::string& field, std::size_t count);
/// `indices` are those of `count` triangles or cells, and `field` is their name.
void check_materials(const std::vector<Material>& materials, const std::string& field,
                     const std::vector<std::uint8_t>& indices, std::size_t count, bool allows_holes);

[[nodiscard]] std::vector<Vector3<double>> checked_points(const std::string& field, const std::vector<Vec3>& points);

/// Sorted, and without repeats.
[[nodiscard]] std::vector<Vector3<double>> distinct_points(std::vector<Vector3<double>> points);

/// Lexicographic order.
inline bool precedes(const Vector3<double>& a, const Vector3<double>& b) {
    return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
}

/// Grows a collider's box and outer radius to hold a point.
void enclose(Collider<double>& collider, const Vector3<double>& point);

[[nodiscard]] CookedGeometry cook_shape(const Sphere& sphere);
[[nodiscard]] CookedGeometry cook_shape(const Box& box);
[[nodiscard]] CookedGeometry cook_shape(const Cylinder& cylinder);
[[nodiscard]] CookedGeometry cook_shape(const Capsule& capsule);
[[nodiscard]] CookedGeometry cook_shape(const Hull& hull);
[[nodiscard]] CookedGeometry cook_shape(const Mesh& mesh);
[[nodiscard]] CookedGeometry cook_shape(const HeightField& field);
[[nodiscard]] CookedGeometry cook_shape(const Plane& plane);
[[nodiscard]] CookedGeometry cook_shape(const Compound& compound);

/// Refuses a patch that does not fit a height field with these counts of samples.
void check_patch(const HeightPatch& patch, int columns, int rows);

[[nodiscard]] Mesh mesh_of(const HeightField& field);
/// The mesh that was cooked.
[[nodiscard]] Mesh mesh_of(const CookedMesh& cooked);
void check_nesting(const Geometry& geometry, int depth = 0);

}  // namespace cairn::cooking
