#include "io/shape_reader.hpp"

#include "io/spelling.hpp"

namespace cairn {
namespace {

std::vector<Vec3> read_points(JsonValue list) {
    std::vector<Vec3> points;
    for (const JsonValue point : list.elements()) points.push_back(point.vector());
    return points;
}

Geometry read_box(JsonValue shape) {
    shape.allow_keys({"type", "half_extents"});
    return Box{shape.at("half_extents").vector()};
}

Geometry read_sphere(JsonValue shape) {
    shape.allow_keys({"type", "radius"});
    return Sphere{shape.at("radius").number()};
}

template <class Round>
Geometry read_round(JsonValue shape) {
    shape.allow_keys({"type", "radius", "half_height"});
    return Round{shape.at("radius").number(), shape.at("half_height").number()};
}

Geometry read_hull(JsonValue shape) {
    shape.allow_keys({"type", "points"});
    return Hull{read_points(shape.at("points"))};
}

Geometry read_mesh(JsonValue shape) {
    shape.allow_keys({"type", "vertices", "triangles"});
    Mesh mesh{.vertices = read_points(shape.at("vertices"))};
    const auto read_corner = [&](JsonValue corner) {
        const auto vertex = static_cast<std::uint32_t>(corner.count());
        if (vertex >= mesh.vertices.size()) {
            corner.fail("no vertex " + std::to_string(vertex) + "; the mesh has " +
                        std::to_string(mesh.vertices.size()) + ", numbered from 0");
        }
        return vertex;
    };
    for (const JsonValue triangle : shape.at("triangles").elements()) {
        const std::vector<JsonValue> corners = triangle.elements(3, "three indices of vertices");
        mesh.triangles.push_back({read_corner(corners[0]), read_corner(corners[1]), read_corner(corners[2])});
    }
    return mesh;
}

constexpr auto kShapeTypes = std::to_array<std::pair<std::string_view, Geometry (*)(JsonValue)>>({
    {"box", read_box},
    {"sphere", read_sphere},
    {"capsule", read_round<Capsule>},
    {"cylinder", read_round<Cylinder>},
    {"hull", read_hull},
    {"mesh", read_mesh},
});

Geometry read_geometry(JsonValue shape) {
    return shape.at("type").choice("shape type", kShapeTypes)(shape);
}

}  // namespace

void ShapeReader::read_named(JsonValue shapes) {
    for (const JsonValue shape : shapes.members()) {
        const bool is_new = by_name_.emplace(shape.key(), shapes_.size()).second;
        if (!is_new) shapes.fail("the name " + in_quotes(shape.key()) + " is given twice");
        shapes_.push_back({shape.key(), read_geometry(shape)});
    }
}

std::size_t ShapeReader::index_of(JsonValue shape) {
    if (shape.kind() == JsonKind::Object) {
        const auto [entry, is_new] = by_contents_.emplace(shape.fingerprint(), shapes_.size());
        if (is_new) shapes_.push_back({.geometry = read_geometry(shape)});
        return entry->second;
    }
    if (shape.kind() != JsonKind::String) shape.fail_as_not("a shape or the name of one");
    if (const auto found = by_name_.find(shape.string()); found != by_name_.end()) return found->second;

    std::vector<std::string_view> names;
    for (const auto& [name, index] : by_name_) names.push_back(name);
    shape.fail("no shape named " + in_quotes(shape.string()) + suggestion(shape.string(), names));
}

}  // namespace cairn
