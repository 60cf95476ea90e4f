#include "viewer/surface.hpp"

#include <cairn/vec3_math.hpp>
#include <cmath>

#include "scenes/paint.hpp"

namespace cairn::viewer {
namespace {

constexpr Srgb kBodysColour{0, 0, 0, 0};
/// For the first materials of a mesh or a height field, if they are not painted.
constexpr auto kGroundColours = std::to_array<Srgb>(
    {{158, 182, 132}, {112, 114, 122}, {214, 192, 146}, {176, 208, 226}, {158, 112, 84}, {232, 232, 226}});

Srgb paint_or(const Material& material, Srgb otherwise) {
    const std::optional<std::uint32_t> paint = scenes::material_paint_in(material.id);
    if (!paint) return otherwise;
    return {static_cast<std::uint8_t>(*paint >> 16), static_cast<std::uint8_t>(*paint >> 8),
            static_cast<std::uint8_t>(*paint)};
}

Srgb triangle_colour(const Mesh& mesh, std::size_t triangle, Srgb otherwise) {
    if (mesh.materials.empty() || mesh.triangle_materials.empty()) return otherwise;
    const std::size_t index = mesh.triangle_materials[triangle];
    return paint_or(mesh.materials[index],
                    index < kGroundColours.size() ? kGroundColours[index] : distinct_colour(index));
}

/// Faces share a normal where the cosine of the angle between them is above this.
float least_smooth_cosine(const Geometry& geometry) {
    if (std::holds_alternative<Box>(geometry) || std::holds_alternative<Hull>(geometry)) return 0.9999F;
    if (std::holds_alternative<Sphere>(geometry) || std::holds_alternative<Capsule>(geometry)) return -1;
    return 0.7F;
}

/// A triangle, at one of its vertices.
struct Corner {
    std::size_t slot;  ///< In Surface::indices.
    glm::vec3 normal;
    float angle;
    std::size_t triangle;
};

/// The corners at each vertex. Counts the slots that they take.
std::vector<std::vector<Corner>> corners_by_vertex(const Mesh& mesh, std::size_t& slots) {
    std::vector<std::vector<Corner>> corners(mesh.vertices.size());
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
        const auto& triangle = mesh.triangles[index];
        const auto point = [&](int corner) { return to_glm(mesh.vertices[triangle[corner % 3]]); };
        const glm::vec3 across = glm::cross(point(1) - point(0), point(2) - point(0));
        const float twice_area = glm::length(across);
        if (twice_area == 0) continue;
        for (int i = 0; i < 3; ++i) {
            const float angle = std::atan2(twice_area, glm::dot(point(i + 1) - point(i), point(i + 2) - point(i)));
            corners[triangle[i]].push_back({slots++, across / twice_area, angle, index});
        }
    }
    return corners;
}

/// Weighting by angle makes the normal independent of how faces were cut into triangles.
glm::vec3 blended_normal(const Corner& corner, const std::vector<Corner>& around, float least_cosine) {
    glm::vec3 sum(0);
    for (const Corner& other : around) {
        if (glm::dot(corner.normal, other.normal) > least_cosine) sum += other.angle * other.normal;
    }
    return glm::normalize(sum);
}

Quat unit(const Quat& q) {
    const double size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {q.x / size, q.y / size, q.z / size, q.w / size};
}

void add_part(Surface& surface, const Geometry& geometry, const Pose& pose, Srgb colour, int segments) {
    if (const auto* compound = std::get_if<Compound>(&geometry)) {
        for (const Child& child : compound->children) {
            add_part(surface, child.geometry, pose * Pose{child.position, unit(child.rotation)},
                     child.material ? paint_or(*child.material, colour) : colour, segments);
        }
        return;
    }
    if (std::holds_alternative<Mesh>(geometry) || std::holds_alternative<HeightField>(geometry) ||
        std::holds_alternative<Plane>(geometry)) {
        surface.closed = false;
    }
    const bool round = std::holds_alternative<Sphere>(geometry) || std::holds_alternative<Capsule>(geometry) ||
                       std::holds_alternative<Cylinder>(geometry);
    const Mesh mesh = triangulate(geometry, segments);
    std::size_t slots = 0;
    const std::vector<std::vector<Corner>> corners = corners_by_vertex(mesh, slots);

    const std::size_t first_slot = surface.indices.size();
    surface.indices.resize(first_slot + slots);
    for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
        const glm::vec3 position = to_glm(pose * mesh.vertices[vertex]);
        const glm::vec3 chequer = round ? to_glm(mesh.vertices[vertex]) : glm::vec3(0);
        surface.bounds.include(position);
        const std::size_t first_copy = surface.vertices.size();
        for (const Corner& corner : corners[vertex]) {
            const glm::vec3 own = blended_normal(corner, corners[vertex], least_smooth_cosine(geometry));
            const glm::vec3 normal = to_glm(rotate(pose.rotation, to_vec3(own)));
            const Srgb paint = triangle_colour(mesh, corner.triangle, colour);
            std::size_t copy = first_copy;
            while (copy < surface.vertices.size() &&
                   (surface.vertices[copy].normal != normal || surface.vertices[copy].colour != paint))
                ++copy;
            if (copy == surface.vertices.size()) surface.vertices.push_back({position, normal, chequer, paint});
            surface.indices[first_slot + corner.slot] = static_cast<std::uint32_t>(copy);
        }
    }
}

}  // namespace

Surface make_surface(const Geometry& geometry, int segments) {
    Surface surface;
    add_part(surface, geometry, {}, kBodysColour, segments);
    return surface;
}

void add_painted(Surface& surface, const Geometry& geometry, const Pose& pose, Srgb colour, int segments) {
    const std::size_t first = surface.vertices.size();
    // It covers any colours of the part's materials.
    add_part(surface, geometry, {pose.position, unit(pose.rotation)}, kBodysColour, segments);
    for (std::size_t vertex = first; vertex < surface.vertices.size(); ++vertex)
        surface.vertices[vertex].colour = colour;
}

}  // namespace cairn::viewer
