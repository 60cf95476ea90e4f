#pragma once

#include <array>
#include <cairn/vec3.hpp>
#include <cstdint>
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

/// A surface of triangles, for static and kinematic bodies.
struct Mesh {
    std::vector<Vec3> vertices{};
    std::vector<std::array<std::uint32_t, 3>> triangles{};  ///< Anticlockwise, seen from outside.
};

using Geometry = std::variant<Box, Sphere, Capsule, Cylinder, Hull, Mesh>;

struct Material {
    double friction = 0.6;   ///< A pair takes the geometric mean.
    double restitution = 0;  ///< From 0 to 1. A pair takes the larger.
    /// Metres: the torque against rolling is at most this times the normal force. A pair takes the larger.
    double rolling_resistance = 0;

    friend bool operator==(const Material&, const Material&) = default;
};

/// The surface of any geometry as triangles, for drawing. A circle gets `segments` sides.
[[nodiscard]] Mesh triangulate(const Geometry& geometry, int segments = 24);

}  // namespace cairn
