#include "random_things.hpp"

#include "test_scenes.hpp"

namespace cairn::test {
namespace {

Vec3 centre_of(const Geometry& convex) {
    if (!std::holds_alternative<Hull>(convex)) return {};
    World world({.device = DeviceKind::Cpu, .threads = 1});
    return world.mass_properties(world.add_body({.shape = world.add_shape(convex)})).centre;
}

Mesh inward_cube() {
    Mesh mesh{.triangles = {{0, 6, 4},
                            {0, 2, 6},
                            {1, 7, 3},
                            {1, 5, 7},
                            {0, 5, 1},
                            {0, 4, 5},
                            {2, 7, 6},
                            {2, 3, 7},
                            {0, 3, 2},
                            {0, 1, 3},
                            {4, 7, 5},
                            {4, 6, 7}}};
    for (int i = 0; i < 8; ++i) mesh.vertices.push_back({i % 2 * 2 - 1.0, (i & 2) - 1.0, (i >> 2) * 2 - 1.0});
    return mesh;
}

}  // namespace

double between_powers(TestRandom& random, double low, double high) {
    return low * std::pow(high / low, random.between(0, 1));
}

Vec3 direction(TestRandom& random) {
    const Vec3 vector = random.vector();
    return 1 / length(vector) * vector;
}

Geometry thin_thing(TestRandom& random) {
    const double size = between_powers(random, 0.02, 0.2);
    const double thin = between_powers(random, 0.0005, 0.01);
    switch (random.below(5)) {
        case 0: return Box{{size, thin, 0.6 * size}};
        case 1: return Cylinder{size, thin};
        case 2: return Capsule{2 * thin, size};
        case 3: return Sphere{size / 3};
        default:
            Hull shard;
            for (int i = 0; i < 12; ++i) {
                const Vec3 point = random.vector();
                shard.points.push_back({size * point.x, thin * point.y, size * point.z});
            }
            return shard;
    }
}

Geometry thin_compound(TestRandom& random) {
    Compound compound;
    for (int parts = 2 + random.below(3); parts > 0; --parts)
        compound.children.push_back({scaled(thin_thing(random), {0.6, 0.6, 0.6}), random.vector(0.06),
                                     turn(direction(random), random.between(0, 180))});
    return compound;
}

Hull spinning_top() {
    Hull cone{{{0, 0, 0}}};
    for (const double degrees : marks(0, 15, 24)) cone.points.push_back(0.04 * (heading(degrees) + kY));
    return cone;
}

PartCentres::PartCentres(BodyId body, const Geometry& geometry) : body_(body) {
    const auto* compound = std::get_if<Compound>(&geometry);
    for (const Child& child : compound != nullptr ? compound->children : std::vector<Child>{{geometry}})
        own_.push_back(child.position + rotate(child.rotation, centre_of(child.geometry)));
}

std::vector<Vec3> PartCentres::in(const World& world) const {
    const Pose pose = world.pose(body_);
    std::vector<Vec3> centres = own_;
    for (Vec3& centre : centres) centre = pose.position + rotate(pose.rotation, centre);
    return centres;
}

BodyId add_room(TestWorld& world, Walls walls, double thickness, const BodyDef& def) {
    if (walls == Walls::Mesh) return world.add(inward_cube(), def);
    const double half = thickness / 2;
    const double reach = 1 + thickness;
    Compound room;
    for (const double side : {-1 - half, 1 + half}) {
        room.children.push_back({Box{{half, reach, reach}}, side * kX});
        room.children.push_back({Box{{reach, half, reach}}, side * kY});
        room.children.push_back({Box{{reach, reach, half}}, side * kZ});
    }
    if (walls == Walls::Compound) return world.add(room, def);
    for (const Child& wall : room.children) {
        BodyDef of_wall = def;
        of_wall.position = def.position + wall.position;
        world.add(wall.geometry, of_wall);
    }
    BodyDef frame = def;
    frame.mask = 0;
    return world.add(Sphere{}, frame);
}

HeightField rough_ground(TestRandom& random, double pitch) {
    HeightField field{.columns = 31, .spacing_x = pitch, .spacing_z = pitch};
    for (int i = 0; i < 31 * 31; ++i) {
        const bool is_rim = i % 31 % 30 == 0 || i / 31 % 30 == 0;
        field.heights.push_back(random.between(0, 0.2 * pitch) + (is_rim ? 3 * pitch : 0));
    }
    return field;
}

}  // namespace cairn::test
