#include "io/scene_building.hpp"

#include <algorithm>
#include <cairn/vec3_math.hpp>

namespace cairn {
namespace {

/// A shape's support function: the largest dot(point, along) over its points. `along` has length 1.
struct SupportDistance {
    Vec3 along;

    double operator()(const Box& box) const {
        return dot(box.half_extents, {std::abs(along.x), std::abs(along.y), std::abs(along.z)});
    }
    double operator()(const Sphere& sphere) const { return sphere.radius; }
    double operator()(const Capsule& capsule) const { return capsule.radius + capsule.half_height * std::abs(along.y); }
    double operator()(const Cylinder& cylinder) const {
        return cylinder.radius * length({along.x, 0, along.z}) + cylinder.half_height * std::abs(along.y);
    }
    double operator()(const Hull& hull) const { return furthest(hull.points); }
    double operator()(const Mesh& mesh) const { return furthest(mesh.vertices); }
    double operator()(const HeightField& field) const { return (*this)(triangulate(field)); }
    double operator()(const Plane& /*plane*/) const { return 0; }

    double operator()(const Compound& compound) const {
        double most = -kUnlimited;
        for (const Child& child : compound.children)
            most = std::max(most, of(child.geometry, {child.position, child.rotation}));
        return most;
    }

    [[nodiscard]] double of(const Geometry& geometry, const Pose& pose) const {
        return dot(pose.position, along) + std::visit(SupportDistance{rotate(inverse(pose.rotation), along)}, geometry);
    }

    [[nodiscard]] double furthest(const std::vector<Vec3>& points) const {
        double most = -kUnlimited;
        for (const Vec3& point : points) most = std::max(most, dot(point, along));
        return most;
    }
};

}  // namespace

void set_shape(Scene& scene, SceneBody& body, std::vector<Child> parts) {
    body.shape = scene.shapes.size();
    body.material = parts.front().material.value_or(Material{});
    for (Child& part : parts) {
        if (part.material == body.material) part.material.reset();
    }
    const bool is_plain = parts.size() == 1 && Pose{parts[0].position, parts[0].rotation} == Pose{};
    scene.shapes.push_back({body.name, is_plain ? std::move(parts[0].geometry) : Compound{std::move(parts)}});
}

void set_placeholder_shape(Scene& scene, SceneBody& body) {
    set_shape(scene, body, {Child{.geometry = Sphere{0.01}}});
    body.def.layers = body.def.mask = 0;
}

void add_floor(Scene& scene) {
    // Metres. With none, a round link on a joint with no friction would roll for ever.
    constexpr double kFloorRollingResistance = 0.002;
    double height = 0;
    for (const SceneBody& body : scene.bodies) {
        if (body.def.mask == 0 || body.def.sensor) continue;
        const Pose pose{body.def.position, body.def.rotation};
        height = std::min(height, -SupportDistance{{0, -1, 0}}.of(scene.shapes[body.shape].geometry, pose));
    }
    scene.bodies.push_back({.name = "floor",
                            .shape = scene.shapes.size(),
                            .material = {.rolling_resistance = kFloorRollingResistance},
                            .def = {.position = {0, height, 0}, .motion = Motion::Static}});
    scene.shapes.push_back({"floor", Plane{}});
}

}  // namespace cairn
