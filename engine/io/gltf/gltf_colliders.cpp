#include "io/gltf/gltf_colliders.hpp"

#include <cairn/mesh_file.hpp>
#include <cairn/messages.hpp>

#include "io/gltf/gltf_extensions.hpp"
#include "io/meshes/mesh_formats.hpp"
#include "io/scene_building.hpp"

namespace cairn {
namespace {

/// Metres. An infinite plane that can't be a cairn::Plane, because it moves, is a trigger or has two sides, becomes a
/// square this wide. triangulate() gives a Plane the same width.
constexpr double kWidestPlane = 2000;

/// The extension's default for each of staticFriction and dynamicFriction.
constexpr double kDefaultFriction = 0.6;

/// A capsule or a cylinder. Cairn has no tapered ones, so if the two radii differ, it becomes a convex hull.
template <class Round>
Geometry round_shape(const std::optional<JsonValue>& sizes) {
    const auto size = [&](std::string_view key, double otherwise) {
        return sizes ? sizes->number_or(key, otherwise) : otherwise;
    };
    const double half = size("height", 0.5) / 2;
    const double top = size("radiusTop", 0.25);
    const double bottom = size("radiusBottom", 0.25);
    if (top == bottom) return Round{top, half};
    if (std::min(top, bottom) < 0) sizes->fail("a radius must not be negative");
    constexpr bool kIsCapsule = std::is_same_v<Round, Capsule>;
    Hull hull;
    for (const Vec3& v : triangulate(kIsCapsule ? Geometry{Sphere{1}} : Geometry{Cylinder{1, 1}}).vertices) {
        const Vec3 rim{v.x, kIsCapsule ? v.y : 0, v.z};
        hull.points.push_back(Vec3{0, half, 0} + top * rim);
        hull.points.push_back(Vec3{0, -half, 0} + bottom * rim);
    }
    return hull;
}

Geometry plane_shape(const std::optional<JsonValue>& sizes, bool is_static) {
    const bool has_two_sides = sizes && sizes->is_true("doubleSided");
    if (is_static && !has_two_sides && !(sizes && (sizes->find("sizeX") || sizes->find("sizeZ")))) return Plane{};
    const double x = (sizes ? sizes->number_or("sizeX", kWidestPlane) : kWidestPlane) / 2;
    const double z = (sizes ? sizes->number_or("sizeZ", kWidestPlane) : kWidestPlane) / 2;
    Mesh mesh{{{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}}, {{0, 1, 2}, {0, 2, 3}}};
    if (has_two_sides) mesh.triangles.insert(mesh.triangles.end(), {{0, 2, 1}, {0, 3, 2}});
    return mesh;
}

bool is_mesh(const Child& part) {
    return std::holds_alternative<Mesh>(part.geometry);
}

/// Merges the parts into one triangle mesh, for a body that has a mesh among them. A compound can't hold a mesh. Each
/// triangle keeps its part's material. Calls too_many() for a part whose material does not fit, which takes the first.
template <class Warn>
Child as_one_mesh(const std::vector<Child>& parts, const Warn& too_many) {
    Mesh whole;
    std::vector<Material> materials;
    std::vector<std::uint8_t> indices;
    for (const Child& part : parts) {
        append(whole, transformed(triangulate(part.geometry), affine_of({part.position, part.rotation})));
        const Material material = part.material.value_or(Material{});
        auto index = static_cast<std::size_t>(std::ranges::find(materials, material) - materials.begin());
        if (index == kHole) {
            too_many();
            index = 0;
        }
        if (index == materials.size()) materials.push_back(material);
        indices.resize(whole.triangles.size(), static_cast<std::uint8_t>(index));
    }
    if (materials.size() > 1) {
        whole.materials = std::move(materials);
        whole.triangle_materials = std::move(indices);
    }
    return {.geometry = std::move(whole), .material = parts.front().material};
}

/// The extension's rules have the order of Combine's, which is their precedence in both.
Combine read_rule(JsonValue material, std::string_view key) {
    constexpr auto kRules = std::to_array<std::string_view>({"average", "minimum", "maximum", "multiply"});
    const std::optional<JsonValue> rule = material.find(key);
    return rule ? static_cast<Combine>(rule->index_among("rule", kRules)) : Combine::Default;
}

template <class T>
void add_bytes(std::string& key, const T& value) {
    key.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

}  // namespace

GltfColliders::GltfColliders(GltfFile& file, Scene& scene, Warnings& warnings)
    : file_(file),
      scene_(scene),
      warnings_(warnings),
      meshes_(file),
      shapes_(extension_in(file.root(), kImplicitShapes), "shapes"),
      materials_(extension_in(file.root(), kRigidBodies), "physicsMaterials"),
      filters_(extension_in(file.root(), kRigidBodies), "collisionFilters"),
      filter_bits_(read_collision_filters(filters_, warnings)) {}

Affine GltfColliders::placement(std::size_t frame, std::size_t node) const {
    const AffineParts body = parts_of(file_.nodes()[frame].world);
    if (node != frame || body.has_shear) return affine_of(inverse(body.pose)) * file_.nodes()[node].world;
    // The scale is rounded to float. Otherwise its last bits would depend on the node's rotation, and equal colliders
    // on differently rotated nodes would not share a shape.
    return affine_of(
        {}, {static_cast<float>(body.scale.x), static_cast<float>(body.scale.y), static_cast<float>(body.scale.z)});
}

bool GltfColliders::assign_shape(SceneBody& body, std::size_t frame, std::span<const GltfCollider> colliders) {
    CollisionFilter of_any{0, 0};
    std::string key;
    add_bytes(key, body.def.motion);
    add_bytes(key, body.def.sensor);
    for (const GltfCollider& collider : colliders) {
        key += collider.json.fingerprint();
        add_bytes(key, placement(frame, collider.node));
        of_any.layers |= filter_of(collider).layers;
        of_any.mask |= filter_of(collider).mask;
    }
    if (colliders.empty()) return false;
    body.def.layers = of_any.layers;
    body.def.mask = of_any.mask;
    if (const auto found = shape_cache_.find(key); found != shape_cache_.end()) {
        std::tie(body.shape, body.material) = found->second;
        return true;
    }

    std::vector<Child> parts;
    for (const GltfCollider& collider : colliders) {
        std::optional<Child> part = read_part(collider, placement(frame, collider.node), body.def);
        if (!part) continue;
        if (filter_of(collider) != of_any) part->filter = filter_of(collider);
        parts.push_back(std::move(*part));
    }
    if (parts.empty()) return false;
    if (parts.size() > 1 && std::ranges::any_of(parts, is_mesh)) {
        warnings_.add(subject_of(file_, frame),
                      "its colliders include a mesh, so they become one mesh with one filter");
        const auto too_many = [&] {
            warnings_.add(subject_of(file_, frame),
                          "a mesh holds 255 materials, so its later colliders take the first");
        };
        parts = {file_.nodes()[frame].json.with_location([&] { return as_one_mesh(parts, too_many); })};
    }
    if (parts.size() == 1 && is_mesh(parts[0])) parts[0].filter.reset();
    set_shape(scene_, body, std::move(parts));
    shape_cache_.emplace(std::move(key), std::pair{body.shape, body.material});
    return true;
}

std::optional<Child> GltfColliders::read_part(const GltfCollider& collider, const Affine& transform,
                                              const BodyDef& body) {
    const std::string subject = subject_of(file_, collider.node);
    expect_only(collider.json, {"geometry", "physicsMaterial", "collisionFilter"}, warnings_);
    const JsonValue geometry = collider.json.at("geometry");
    expect_only(geometry, {"shape", "node", "mesh", "convexHull"}, warnings_);
    const std::optional<JsonValue> shape = geometry.find("shape"), node = geometry.find("node"),
                                   mesh = geometry.find("mesh");
    if (int{shape.has_value()} + int{node.has_value()} + int{mesh.has_value()} != 1) {
        geometry.fail(R"(give exactly one of "shape", "node" and "mesh")");
    }

    Child part{.material = read_material(collider.json)};
    if (shape) {
        const std::optional<Geometry> implicit =
            read_implicit(shapes_.at(*shape), body.motion == Motion::Static && !body.sensor, subject);
        if (!implicit) return std::nullopt;
        part.geometry = *implicit;
    } else {
        part.geometry = node ? meshes_.subtree(file_.node_index(*node)) : meshes_.mesh(*mesh);
    }

    if (auto* given = std::get_if<Mesh>(&part.geometry)) {
        Mesh placed = transformed(std::move(*given), transform);
        const bool needs_inside = body.motion == Motion::Dynamic || body.sensor;
        const bool is_hull = geometry.is_true("convexHull");
        if (is_hull || needs_inside ? placed.vertices.empty() : placed.triangles.empty()) {
            warnings_.add(subject, "its geometry has no triangles, and is left out");
            return std::nullopt;
        }
        if (needs_inside && !is_hull)
            warnings_.add(subject, "a mesh that is dynamic or a trigger collides as its convex hull");
        part.geometry = is_hull || needs_inside ? Geometry{hull_of(placed)} : Geometry{std::move(placed)};
        return part;
    }
    const AffineParts parts = parts_of(transform);
    if (std::holds_alternative<Plane>(part.geometry)) return part;
    if (parts.has_shear) warnings_.add(subject, "the shear of its shape is left out");
    part.geometry = geometry.with_location([&] {
        return scaled(part.geometry, {std::abs(parts.scale.x), parts.scale.y, parts.scale.z});
    });
    meshes_.spend(geometry, CopyBudget::bytes_of(part.geometry));
    part.position = parts.pose.position;
    part.rotation = parts.pose.rotation;
    return part;
}

std::optional<Geometry> GltfColliders::read_implicit(JsonValue shape, bool is_static, const std::string& subject) {
    const std::string_view type = shape.at("type").string();
    const std::optional<JsonValue> sizes = shape.find(type);
    const auto allow = [&](std::initializer_list<std::string_view> keys) {
        expect_only(shape, {"type", type}, warnings_);
        if (sizes) expect_only(*sizes, keys, warnings_);
    };
    if (type == "sphere") {
        allow({"radius"});
        return Sphere{sizes ? sizes->number_or("radius", 0.5) : 0.5};
    }
    if (type == "box") {
        allow({"size"});
        return sizes && sizes->find("size") ? Box{0.5 * sizes->at("size").vector()} : Box{};
    }
    if (type == "capsule" || type == "cylinder") {
        allow({"height", "radiusTop", "radiusBottom"});
        return type == "capsule" ? round_shape<Capsule>(sizes) : round_shape<Cylinder>(sizes);
    }
    if (type == "plane") {
        allow({"sizeX", "sizeZ", "doubleSided"});
        return plane_shape(sizes, is_static);
    }
    warnings_.add(subject, "a shape of type " + in_quotes(type) + " is left out");
    return std::nullopt;
}

Material GltfColliders::read_material(JsonValue collider) {
    const std::optional<JsonValue> reference = collider.find("physicsMaterial");
    if (!reference) return {};
    const JsonValue entry = materials_.at(*reference);
    const std::string subject = "physicsMaterials[" + std::to_string(reference->count()) + ']';
    expect_only(entry, {"staticFriction", "dynamicFriction", "restitution", "frictionCombine", "restitutionCombine"},
                warnings_);
    Material material{.friction = entry.number_or("dynamicFriction", kDefaultFriction),
                      .restitution = std::min(entry.number_or("restitution", 0), 1.0),
                      .friction_rule = read_rule(entry, "frictionCombine"),
                      .restitution_rule = read_rule(entry, "restitutionCombine")};
    const double at_rest = entry.number_or("staticFriction", kDefaultFriction);
    if (at_rest != material.friction) material.static_friction = at_rest;
    if (entry.number_or("restitution", 0) > 1) warnings_.add(subject, "restitution is lowered to 1");
    return material;
}

CollisionFilter GltfColliders::filter_of(const GltfCollider& collider) const {
    const std::optional<JsonValue> reference = collider.json.find("collisionFilter");
    return reference ? filter_bits_[filters_.index(*reference)] : CollisionFilter{};
}

}  // namespace cairn
