#include "io/shape_reader.hpp"

#include <cairn/mesh_file.hpp>
#include <cairn/messages.hpp>

#include "io/file_reading.hpp"
#include "io/key_reader.hpp"

namespace cairn {
namespace {

/// The engine's limit on nesting. The reader checks it too, since reading and copying a compound both recurse.
constexpr int kDeepestCompound = 32;

int depth_of(const Geometry& geometry) {
    const auto* compound = std::get_if<Compound>(&geometry);
    if (compound == nullptr) return 0;
    int deepest = 0;
    for (const Child& child : compound->children) deepest = std::max(deepest, depth_of(child.geometry));
    return deepest + 1;
}

void check_depth(JsonValue shape, int depth) {
    if (depth > kDeepestCompound)
        shape.fail("compounds nest at most " + std::to_string(kDeepestCompound) + " deep, and none may hold itself");
}

void check_corners(JsonValue shape, const Mesh& mesh) {
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t vertex = mesh.triangles[index][corner];
            if (vertex < mesh.vertices.size()) continue;
            const JsonValue triangle = shape.at("triangles").elements()[index];
            triangle.elements()[corner].fail("no vertex " + std::to_string(vertex) + "; the mesh has " +
                                             std::to_string(mesh.vertices.size()) + ", numbered from 0");
        }
    }
}

void refuse_holes(JsonValue shape, const Mesh& mesh) {
    const auto hole = std::ranges::find(mesh.triangle_materials, kHole);
    if (hole == mesh.triangle_materials.end()) return;
    const JsonValue entry = shape.at("triangle_materials").elements()[hole - mesh.triangle_materials.begin()];
    entry.fail("only a height field can have a hole; leave the triangle out");
}

Vec3 read_scale(JsonValue scale) {
    return scale.kind() == JsonKind::Number ? Vec3{scale.number(), scale.number(), scale.number()} : scale.vector();
}

}  // namespace

Geometry ShapeReader::read_geometry(JsonValue shape, int depth) {
    auto geometry = alternative<Geometry>(shape.at("type").index_among("shape type", kShapeTypes));
    if (std::holds_alternative<Compound>(geometry)) return read_compound(shape, depth + 1);
    const bool is_hull = std::holds_alternative<Hull>(geometry);
    if ((is_hull || std::holds_alternative<Mesh>(geometry)) && shape.find("file"))
        return read_mesh_file(shape, is_hull);
    std::visit(
        [&]<class Typed>(Typed& typed) {
            static const std::vector<std::string_view> allowed = keys_of<Typed>({"type"});
            shape.allow_keys(allowed);
            read_keys(shape, typed);
        },
        geometry);
    if (const auto* mesh = std::get_if<Mesh>(&geometry)) {
        check_corners(shape, *mesh);
        refuse_holes(shape, *mesh);
    }
    return geometry;
}

Compound ShapeReader::read_compound(JsonValue shape, int depth) {
    static const std::vector<std::string_view> allowed = keys_of<Child>({"shape"});
    check_depth(shape, depth);
    shape.allow_keys({"type", "children"});
    Compound compound;
    for (const JsonValue entry : shape.at("children").elements()) {
        entry.allow_keys(allowed);
        Child& child = compound.children.emplace_back();
        read_keys(entry, child);
        const JsonValue part = entry.at("shape");
        if (part.kind() == JsonKind::Object) {
            child.geometry = read_geometry(part, depth);
            continue;
        }
        const Geometry& named = named_geometry(index_of_name(part), depth);
        check_depth(part, depth + depth_of(named));
        if (!budget_.spend(named)) part.fail(CopyBudget::kFault);
        child.geometry = named;
    }
    return compound;
}

Geometry ShapeReader::read_mesh_file(JsonValue shape, bool as_hull) {
    // The file's faces are split into triangles, and some are dropped, so a scene can't know the triangles' indices.
    if (const auto materials = shape.find("materials"); materials && !as_hull)
        materials->fail(R"(a mesh from a file has its body's material; give "vertices" and "triangles" instead)");
    shape.allow_keys({"type", "file", "scale"});
    const JsonValue file = shape.at("file");
    const std::filesystem::path path = path_beside(file_, file.path());
    if (!mesh_files_.contains(path)) mesh_files_.emplace(path, file.with_location([&] { return read_mesh(path); }));
    const Mesh& mesh = mesh_files_.at(path);
    Geometry geometry = as_hull ? Geometry{hull_of(mesh)} : Geometry{mesh};
    if (!budget_.spend(geometry)) file.fail(CopyBudget::kFault);
    const std::optional<JsonValue> scale = shape.find("scale");
    if (!scale) return geometry;
    const Vec3 factors = read_scale(*scale);
    return shape.with_location([&] { return scaled(geometry, factors); });
}

void ShapeReader::read_named(JsonValue shapes) {
    for (const JsonValue shape : shapes.members()) {
        if (by_name_.contains(shape.key())) shapes.fail("the name " + in_quotes(shape.key()) + " is given twice");
        by_name_.emplace(shape.key(), shapes_.size());
        shapes_.push_back({.name = shape.key()});
        unread_.emplace_back(shape);
    }
    for (std::size_t index = 0; index < unread_.size(); ++index) named_geometry(index, 0);
}

// Reads a named shape when it is first needed. A compound may name a shape that comes later, since programs reorder the
// members of a JSON object. A compound that contains itself runs into the depth limit.
const Geometry& ShapeReader::named_geometry(std::size_t index, int depth) {
    if (unread_[index]) shapes_[index].geometry = read_geometry(*unread_[index], depth);
    unread_[index].reset();
    return shapes_[index].geometry;
}

std::size_t ShapeReader::index_of(JsonValue shape) {
    if (shape.kind() != JsonKind::Object) return index_of_name(shape);
    const auto [entry, is_new] = by_contents_.try_emplace(shape, shapes_.size());
    if (is_new) shapes_.push_back({.geometry = read_geometry(shape, 0)});
    return entry->second;
}

std::size_t ShapeReader::index_of_name(JsonValue name) const {
    if (name.kind() != JsonKind::String) name.fail_as_not("a shape or the name of one");
    if (const auto found = by_name_.find(name.string()); found != by_name_.end()) return found->second;

    std::vector<std::string_view> names;
    names.reserve(by_name_.size());
    for (const auto& [known, index] : by_name_) names.push_back(known);
    name.fail("no shape named " + in_quotes(name.string()) + suggestion(name.string(), names));
}

}  // namespace cairn
