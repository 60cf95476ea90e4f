// `triangulate`: the surface of any shape as a triangle mesh.
#include <cairn/shape.hpp>

#include "checks/checks.hpp"
#include "math/functions.hpp"
#include "shapes/cooking.hpp"

namespace cairn {
namespace {

constexpr int kMostSegments = 1024;
constexpr double kPlaneHalfWidth = 1000;

struct Ring {
    double radius, height;
};

/// Sweeps rings, listed upwards, about y, and closes the ends with fans to the poles at ±`pole_height`.
Mesh revolve(const std::vector<Ring>& rings, double pole_height, std::uint32_t segments) {
    Mesh mesh;
    for (const Ring& ring : rings) {
        for (std::uint32_t i = 0; i < segments; ++i) {
            const SineCosine<double> angle = sine_cosine(2 * kPi<double> * i / segments);
            mesh.vertices.push_back({ring.radius * angle.sine, ring.height, ring.radius * angle.cosine});
        }
    }
    const auto south = std::uint32_t(mesh.vertices.size());
    const std::uint32_t top_ring = south - segments;
    mesh.vertices.insert(mesh.vertices.end(), {{0, -pole_height, 0}, {0, pole_height, 0}});
    for (std::uint32_t i = 0; i < segments; ++i) {
        const std::uint32_t j = (i + 1) % segments;
        mesh.triangles.push_back({south, j, i});
        for (std::uint32_t ring = 0; ring < top_ring; ring += segments) {
            mesh.triangles.push_back({ring + i, ring + j, ring + segments + j});
            mesh.triangles.push_back({ring + i, ring + segments + j, ring + segments + i});
        }
        mesh.triangles.push_back({south + 1, top_ring + i, top_ring + j});
    }
    return mesh;
}

/// A capsule, or a sphere if `half_height` is 0.
Mesh rounded_mesh(double radius, double half_height, int segments) {
    const int steps = divide_up(segments, 4);  // from the equator to a pole
    std::vector<Ring> rings;
    for (int i = 1 - steps; i < steps; ++i) {
        const SineCosine<double> latitude = sine_cosine(kPi<double> / 2 * i / steps);
        const Ring ring{radius * latitude.cosine, radius * latitude.sine};
        if (i < 0 || (i == 0 && half_height > 0)) rings.push_back({ring.radius, ring.height - half_height});
        if (i >= 0) rings.push_back({ring.radius, ring.height + half_height});
    }
    return revolve(rings, half_height + radius, segments);
}

Mesh box_mesh(const Vector3<double>& half) {
    Mesh mesh;
    for (int i = 0; i < 8; ++i) {
        mesh.vertices.push_back({i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z});
    }
    mesh.triangles = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    return mesh;
}

Mesh hull_mesh(const Polyhedron& hull) {
    Mesh mesh;
    for (const Vector3<double>& vertex : hull.vertices) mesh.vertices.push_back(to_public(vertex));
    for (const Polyhedron::Face& face : hull.faces) {
        const auto corner = [&](std::size_t i) { return std::uint32_t(face.corners[i]); };
        for (std::size_t i = 2; i < face.corners.size(); ++i) {
            mesh.triangles.push_back({corner(0), corner(i - 1), corner(i)});
        }
    }
    return mesh;
}

Mesh convex_mesh(const CookedGeometry& cooked, int segments) {
    const Vector3<double> half = cooked.collider.half_extents;
    switch (cooked.collider.kind) {
        case ShapeKind::Cylinder: return revolve({{half.x, -half.y}, {half.x, half.y}}, half.y, segments);
        case ShapeKind::Box: return box_mesh(half);
        case ShapeKind::Hull: return hull_mesh(cooked.hull);
        default: return rounded_mesh(half.x, half.y - half.x, segments);
    }
}

void append(Mesh& mesh, const Mesh& part, const Transform<double>& pose) {
    const auto first = std::uint32_t(mesh.vertices.size());
    for (const Vec3& vertex : part.vertices) mesh.vertices.push_back(to_public(pose * vector_cast<double>(vertex)));
    for (const auto& [a, b, c] : part.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
}

}  // namespace

Mesh triangulate(const Geometry& geometry, int segments) {
    if (segments < 3 || segments > kMostSegments) {
        cooking::reject("segments",
                        "must be from 3 to " + std::to_string(kMostSegments) + ", but is " + std::to_string(segments));
    }
    if (const auto* field = std::get_if<HeightField>(&geometry)) return cooking::mesh_of(*field);
    if (std::holds_alternative<Plane>(geometry)) {
        return {{{-kPlaneHalfWidth, 0, -kPlaneHalfWidth},
                 {kPlaneHalfWidth, 0, -kPlaneHalfWidth},
                 {-kPlaneHalfWidth, 0, kPlaneHalfWidth},
                 {kPlaneHalfWidth, 0, kPlaneHalfWidth}},
                {{0, 2, 1}, {1, 2, 3}}};
    }
    const CookedGeometry cooked = cook(geometry);
    if (const auto* given = std::get_if<Mesh>(&geometry)) return *given;
    Mesh mesh;
    if (cooked.children.empty()) append(mesh, convex_mesh(cooked, segments), cooked.frame);
    for (const CookedChild& child : cooked.children)
        append(mesh, convex_mesh(*child.geometry, segments), cooked.frame * child.pose);
    return mesh;
}

}  // namespace cairn
