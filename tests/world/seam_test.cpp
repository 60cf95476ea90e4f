// Flat ground that is made of pieces feels flat, and real edges are still felt.
#include "support/world.hpp"
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

enum class Ground { Boxes, Hulls, Mesh, MeshTiles };

void lay_ground(TestWorld& world, Ground ground, const Material& material) {
    if (ground == Ground::Mesh) {
        world.add_static(level_mesh(marks(-1.4, 0.7, 24), marks(-1.4, 0.7, 16)), {}, material);
        return;
    }
    Geometry tile = Box{{0.35, 0.15, 0.35}};
    if (ground == Ground::Hulls) tile = box_hull({0.35, 0.15, 0.35});
    if (ground == Ground::MeshTiles) tile = level_mesh({-0.35, 0.35}, {-0.35, 0.35});
    const ShapeId shape = world.add_shape(tile, material);
    const double y = ground == Ground::MeshTiles ? 0 : -0.15;
    for (const double x : marks(-1.4, 0.7, 24)) {
        for (const double z : marks(-1.4, 0.7, 16))
            world.add({.shape = shape, .position = {x, y, z}, .motion = Motion::Static});
    }
}

/// Each rests with its centre 0.15 m up.
const std::vector<std::pair<Geometry, Quat>> kGliders{
    {Box{{0.4, 0.15, 0.2}}, turn(kY, 25)}, {Sphere{0.15}, {}},
    {Capsule{0.15, 0.3}, turn(kZ, 90)},    {Cylinder{0.3, 0.15}, {}},
    {Cylinder{0.15, 0.3}, turn(kX, 90)},   {box_hull({0.2, 0.15, 0.2}), {}}};

TEST_CASE("Every shape glides slantwise over seams and inner edges without a bump", "[seams]") {
    TestWorld world;
    const Ground ground = GENERATE(Ground::Boxes, Ground::Hulls, Ground::Mesh, Ground::MeshTiles);
    const int glider = GENERATE(range(0, 6));
    const double speed = GENERATE(3, 14);
    CAPTURE(ground, glider, speed);
    lay_ground(world, ground, {.friction = 0});
    const Vec3 velocity = speed * heading(32);
    const BodyId body = world.add(
        kGliders[glider].first, {.position = {0, 0.15, 0}, .rotation = kGliders[glider].second, .velocity = velocity});
    double bump = 0;
    world.run(1, [&] { bump = worse(bump, std::abs(world.position(body).y - 0.15)); });
    CHECK(bump < 0.005);
    CHECK(distance(world.velocity(body), velocity) < speed / 200);
}

TEST_CASE("A ball rolls over seams and inner edges without losing speed", "[seams]") {
    TestWorld world;
    const Ground ground = GENERATE(Ground::Boxes, Ground::Mesh, Ground::MeshTiles);
    CAPTURE(ground);
    lay_ground(world, ground, {});
    const BodyId ball = world.add(
        Sphere{0.2},
        {.position = {0, 0.2, 0}, .velocity = 4 * heading(20), .angular_velocity = 20 * cross(kY, heading(20))});
    world.run(3);
    CHECK(distance(world.position(ball), 12 * heading(20) + 0.2 * kY) < 0.06);
}

TEST_CASE("A drum rolls evenly over sliver triangles", "[seams]") {
    TestWorld world;
    std::vector<double> xs;
    for (const double x : marks(-1, 0.8, 14)) xs.insert(xs.end(), {x, x + 0.0003, x + 0.004});
    world.add_static(level_mesh(xs, {-70, 80}));
    const BodyId drum = world.add(
        Cylinder{0.3, 0.4},
        {.position = {0, 0.3, 0}, .rotation = turn(kX, 90), .velocity = {3, 0, 0}, .angular_velocity = {0, 0, -10}});
    world.run(2.5);
    CHECK(distance(world.position(drum), {7.5, 0.3, 0}) < 0.075);
}

TEST_CASE("A kerb of three centimetres is no seam and stops a crate", "[seams]") {
    TestWorld world;
    world.add_static(Box{{2, 0.5, 2}}, {0, -0.5, 0}, {.friction = 0});
    world.add_static(Box{{2, 0.5, 2}}, {4, -0.47, 0}, {.friction = 0});
    const BodyId crate = world.add(Box{{0.4, 0.05, 0.4}}, {.position = {0, 0.05, 0}, .velocity = {1.5, 0, 0}});
    world.run(2);
    CHECK_THAT(world.position(crate).x, near(1.6, 0.02));
}

}  // namespace
}  // namespace cairn::test
