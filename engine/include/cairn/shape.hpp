#pragma once

#include <array>
#include <cairn/vec3.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

namespace cairn {

struct Box {
    Vec3 half_extents{0.5, 0.5, 0.5};
};

struct Sphere {
    double radius = 0.5;
};

struct Capsule {
    double radius = 0.5;
    double half_height = 0.5;  ///< Of the straight part, along y.
};

struct Cylinder {
    double radius = 0.5;
    double half_height = 0.5;  ///< Along y.
};

/// The convex hull of any cloud of points.
struct Hull {
    std::vector<Vec3> points{};
};

/// How the coefficients of two materials make that of a pair. If they name two rules, the earlier holds.
enum class Combine : std::uint8_t {
    Mean,
    Min,
    Max,
    Product,
    Default,  ///< The geometric mean of frictions, and the larger restitution.
};

struct Material {
    double friction = 0.6;
    double restitution = 0;  ///< From 0 to 1.
    /// Metres: the torque against rolling is at most this times the normal force. A pair takes the larger.
    double rolling_resistance = 0;
    /// From 0 up. Of a pair whose priorities differ, the higher one's friction holds alone.
    int friction_priority = 0;
    /// Takes the place of `friction` up to a sliding speed of 5 cm/s, and gives way to it by 20 cm/s.
    std::optional<double> static_friction{};
    Combine friction_rule = Combine::Default;
    Combine restitution_rule = Combine::Default;
    std::uint32_t id = 0;  ///< The game's own, which hits and contacts report.

    friend bool operator==(const Material&, const Material&) = default;
};

/// In place of a material's index, it leaves a cell out of a HeightField.
inline constexpr std::uint8_t kHole = 255;

/// A surface of triangles, for static and kinematic bodies.
struct Mesh {
    std::vector<Vec3> vertices{};
    std::vector<std::array<std::uint32_t, 3>> triangles{};  ///< Anticlockwise, seen from outside.
    std::vector<Material> materials{};                      ///< Up to 255. With none, all of it has the shape's.
    std::vector<std::uint8_t> triangle_materials{};         ///< For each triangle, its index in `materials`.
};

/// A grid of heights, for static and kinematic bodies. Sample (column, row) is at x = column · spacing_x and
/// z = row · spacing_z. Cell c, counted along rows, has triangles 2c and 2c + 1.
struct HeightField {
    int columns = 0;
    std::vector<double> heights{};  ///< Row after row.
    double spacing_x = 1;
    double spacing_z = 1;
    std::vector<Material> materials{};  ///< Up to 255. With none, the index 0 stands for the shape's.
    /// For each cell, its index in `materials`, or kHole. It may be empty if `materials` is.
    std::vector<std::uint8_t> cell_materials{};
};

/// New heights for a rectangle of a HeightField's samples.
struct HeightPatch {
    int column = 0;  ///< Of its first sample.
    int row = 0;
    int columns = 0;
    std::vector<double> heights{};  ///< Row after row.
};

/// The plane y = 0, solid below, for static bodies. It reaches 1,000 km each way, and 32 m down.
struct Plane {};

struct Child;

/// Convex shapes, or compounds of them, that move as one. Where children overlap, the mass counts twice.
struct Compound {
    std::vector<Child> children;
};

using Geometry = std::variant<Box, Sphere, Capsule, Cylinder, Hull, Mesh, HeightField, Plane, Compound>;

/// Two things collide if each has a layer that is in the other's mask. Both are sets of bits.
struct CollisionFilter {
    std::uint32_t layers = 1;
    std::uint32_t mask = 0xFFFFFFFF;

    friend bool operator==(const CollisionFilter&, const CollisionFilter&) = default;
};

struct Child {
    Geometry geometry{};
    Vec3 position{};
    Quat rotation{};
    std::optional<Material> material{};  ///< By default, the compound's.
    double relative_density = 1;         ///< Multiplies the body's density.
    /// Where the filters of two bodies let them collide, those of their parts must too. By default, a part has its
    /// compound's, and in the end its body's. Queries go by the body's layers alone.
    std::optional<CollisionFilter> filter{};
};

class ShapeData;

/// A geometry that has been checked and prepared for collision, which is nearly all the work of World::add_shape. It
/// never changes, and its copies share their memory. Any threads may use it at once, with worlds of any device and
/// precision.
class CookedShape {
public:
    /// Needs no world, and may be called on any threads at once. Throws cairn::Error, as add_shape does.
    [[nodiscard]] static CookedShape cook(const Geometry& geometry);

    // A move copies, so that none is ever empty.
    CookedShape(const CookedShape&) = default;
    CookedShape& operator=(const CookedShape&) = default;

private:
    friend class World;
    explicit CookedShape(const std::shared_ptr<const ShapeData>& data) : data_(data) {}

    std::shared_ptr<const ShapeData> data_;
};

/// The geometry stretched along its axes; a negative factor mirrors it. A round shape or a turned child that can't stay
/// what it is becomes a hull.
[[nodiscard]] Geometry scaled(const Geometry& geometry, const Vec3& scale);

/// The surface of any geometry as triangles, for drawing. A circle gets `segments` sides, and a plane is 2 km wide.
[[nodiscard]] Mesh triangulate(const Geometry& geometry, int segments = 24);

}  // namespace cairn
