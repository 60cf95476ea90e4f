#include "io/scene_building.hpp"

#include <algorithm>
#include <cairn/messages.hpp>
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

bool is_solid(const BodyDef& body) {
    return body.mask != 0 && !body.sensor;
}

/// Warns once for each set of joined bodies that nothing holds up: none of them is solid, and none is fixed.
void warn_of_falls(const Scene& scene, Warnings& warnings) {
    const std::size_t world = scene.bodies.size();
    std::vector<std::vector<std::size_t>> neighbours(world + 1);
    for (const SceneJoint& joint : scene.joints) {
        if (std::holds_alternative<IgnoredPair>(joint.def)) continue;
        const std::size_t a = joint.body_a.value_or(world), b = joint.body_b.value_or(world);
        neighbours[a].push_back(b);
        neighbours[b].push_back(a);
    }
    std::vector<bool> is_reached(world + 1);
    const auto reach_from = [&](std::size_t first) {
        for (std::vector<std::size_t> left{first}; !left.empty();) {
            const std::size_t next = left.back();
            left.pop_back();
            if (is_reached[next]) continue;
            is_reached[next] = true;
            left.insert(left.end(), neighbours[next].begin(), neighbours[next].end());
        }
    };
    reach_from(world);
    for (std::size_t index = 0; index < world; ++index) {
        const BodyDef& body = scene.bodies[index].def;
        if (is_solid(body) || body.motion != Motion::Dynamic || body.locked_travel.y) reach_from(index);
    }
    for (std::size_t index = 0; index < world; ++index) {
        if (is_reached[index] || scene.bodies[index].def.gravity_scale <= 0) continue;
        warnings.add("body " + in_quotes(scene.bodies[index].name),
                     "neither it nor any body joined to it has a collision shape, so it will fall through the floor; "
                     "give it one, or fix it in place");
        reach_from(index);
    }
}

}  // namespace

void set_shape(Scene& scene, SceneBody& body, std::vector<Child> parts) {
    body.shape = scene.shapes.size();
    body.material = parts.front().material.value_or(Material{});
    for (Child& part : parts) {
        if (part.material == body.material) part.material.reset();
    }
    const bool is_plain = parts.size() == 1 && !parts[0].filter && Pose{parts[0].position, parts[0].rotation} == Pose{};
    scene.shapes.push_back({body.name, is_plain ? std::move(parts[0].geometry) : Compound{std::move(parts)}});
}

void set_placeholder_shape(Scene& scene, SceneBody& body) {
    set_shape(scene, body, {Child{.geometry = Sphere{0.01}}});
    body.def.layers = body.def.mask = 0;
}

void add_floor(Scene& scene, Warnings& warnings) {
    warn_of_falls(scene, warnings);
    // Metres. With none, a round link on a joint with no friction would roll for ever.
    constexpr double kFloorRollingResistance = 0.002;
    double height = 0;
    for (const SceneBody& body : scene.bodies) {
        if (!is_solid(body.def)) continue;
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
