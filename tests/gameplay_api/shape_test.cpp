// Compounds, grounds, scaling and the life of a shape.
#include "helpers.hpp"

namespace cairn::test {
namespace {

/// About an axis of the shape's frame, through the centre of mass.
double moment_about(const MassProperties& mass, const Vec3& axis) {
    const Vec3 u = unrotate(mass.axes, axis);
    return dot(mass.inertia, {u.x * u.x, u.y * u.y, u.z * u.z});
}

TEST_CASE("A nested compound has the mass and inertia that the parallel axis theorem gives", "[shapes]") {
    TestWorld world;
    const Compound inner{{{.geometry = Box{{1, 0.5, 0.25}}, .position = 2 * kY, .relative_density = 1.5}}};
    const Compound outer{{{Box{}, -2 * kX}, {inner, {}, turn(kZ, -90), {}, 2}}};  // 1 kg at x = -2, and 3 kg at x = 2
    const MassProperties mass = world.mass_properties(world.add(outer, {.density = 1}));
    CHECK_THAT(mass.mass, near(4, 1e-9));
    CHECK(distance(mass.centre, kX) < 1e-9);
    CHECK_THAT(moment_about(mass, kX), near(1.0 / 6 + 1.0625, 1e-9));
    CHECK_THAT(moment_about(mass, kY), near(1.0 / 6 + 0.3125 + 12, 1e-9));
    CHECK_THAT(moment_about(mass, kZ), near(1.0 / 6 + 1.25 + 12, 1e-9));
}

TEST_CASE("Each child of a compound has its own material", "[shapes]") {
    TestWorld world;
    const Box slab{{9, 1, 1}};
    world.add_static(Compound{{{slab, -kY},
                               {slab, {0, -1, 3}, {}, Material{.friction = 0.25}},
                               {slab, {0, -1, 6}, {}, Material{.restitution = 0.8}}}},
                     {}, {.friction = 1});
    const auto slide = [&](double z) {
        return world.add(Box{{0.4, 0.1, 0.4}}, {.position = {0, 0.1, z}, .velocity = 5 * kX}, {.friction = 1});
    };
    const std::array sliders{slide(0), slide(3)};
    const BodyId ball = world.add(Sphere{}, {.position = {0, 0.5, 6}, .velocity = -15 * kY});
    world.step(kTimeStep);
    CHECK_THAT(world.velocity(ball).y, near(0.8 * 15, 0.1));
    world.run(1.5);
    CHECK_THAT(world.position(sliders[0]).x, near(12.5 / kGravity, 0.03));
    CHECK_THAT(world.position(sliders[1]).x, near(25 / kGravity, 0.03));
}

TEST_CASE("Tables stack and sleep on every kind of ground even 100 km out", "[shapes]") {
    TestWorld world;
    const int ground = GENERATE(0, 1, 2, 3);
    const Vec3 at = GENERATE(0.0, 1e5) * Vec3{1, 0, -0.7};
    CAPTURE(ground, at.x);
    if (ground == 0) world.add_static(grid_mesh(8), at);
    if (ground == 1) world.add_static(HeightField{9, std::vector<double>(81, 2), 0.5, 0.7}, at + Vec3{-2, -2, -2});
    if (ground == 2) world.add_static(Plane{});
    if (ground == 3) world.add_static(Compound{{{Box{{1, 1, 2}}, {-1, -1, 0}}, {Box{{1, 1, 2}}, {1, -1, 0}}}}, at);
    Compound table{{{Box{{0.7, 0.05, 0.7}}, 0.65 * kY}}};
    for (int leg = 0; leg < 4; ++leg)
        table.children.push_back({Cylinder{0.06, 0.3}, 0.6 * heading(90 * leg) + 0.3 * kY});
    for (int i = 0; i < 3; ++i) world.add(table, {.position = at + 0.7 * i * kY, .rotation = turn(kY, 25 * i)});
    world.run(3);
    CHECK(world.drift() < 0.005);
    CHECK(world.activity(world.bodies().back()).asleep);
}

TEST_CASE("A ball rolls down a sloping height field or plane as on paper", "[shapes]") {
    TestWorld world;
    const double slope = radians(10);
    HeightField field{40, {}, 0.5, 2};
    for (int i = 0; i < 120; ++i) field.heights.push_back(-std::tan(slope) * 0.5 * (i % 40 - 2));
    const bool plane = GENERATE(false, true);
    const Vec3 down{std::cos(slope), -std::sin(slope), 0};
    const Vec3 start = 0.3 * cross(kZ, down) + (plane ? 1e5 : 0) * down;
    CAPTURE(plane);
    plane ? world.add(Plane{}, {.rotation = turn(kZ, -10), .motion = Motion::Static})
          : world.add_static(field, {-1, 0, -1.3});
    const BodyId ball = world.add(Sphere{0.3}, {.position = start});
    world.run(4);
    CHECK(distance(world.position(ball), start + 8 * 5.0 / 7 * kGravity * std::sin(slope) * down) < 0.05);
}

TEST_CASE("A height field numbers its triangles along rows", "[shapes]") {
    TestWorld world;
    world.add_static(HeightField{4, {0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1}, 2, 3});
    const Hit hit = world.cast_ray({{4.5, 9, 4}}).value();
    CHECK(hit.part / 2 == 5);
    CHECK_THAT(hit.point.y, near(1, 1e-5));
    CHECK_THROWS_WITH(world.add_shape(HeightField{4, {0, 0, 0, 0, 0}}), says("heights"));
}

TEST_CASE("Scaling multiplies volume by the factors and a mirrored mesh still faces out", "[shapes]") {
    TestWorld world;
    const Vec3 scale = GENERATE(Vec3{2, 2, 2}, Vec3{-1, 3, 1}, Vec3{2, -0.5, 3});
    const Compound pair{{{Box{}, 2 * kX, turn(kZ, 30)}, {Box{}, kY}}};
    for (const Geometry& shape :
         std::vector<Geometry>{Box{}, Sphere{}, Capsule{}, Cylinder{}, box_hull(kX + kY + kZ), pair}) {
        CAPTURE(shape.index(), scale.x);
        const MassProperties before = world.mass_properties(world.add(shape, {.layers = 0}));
        const MassProperties after = world.mass_properties(world.add(scaled(shape, scale), {.layers = 0}));
        CHECK_THAT(after.mass / before.mass / std::abs(scale.x * scale.y * scale.z), near(1, 0.04));
        CHECK(distance(after.centre, {before.centre.x * scale.x, before.centre.y * scale.y, 0}) < 1e-3);
    }
    world.add_static(scaled(triangulate(Box{}), scale));
    const Hit hit = world.cast_shape({world.add_shape(Sphere{}), {9 * kY}}).value();
    CHECK_THAT(hit.point.y, near(std::abs(scale.y) / 2, 1e-3));
}

TEST_CASE("A kinematic mesh lifts and carries a crate that was asleep on it", "[shapes]") {
    TestWorld world;
    const BodyId deck = world.add(grid_mesh(4), {.motion = Motion::Kinematic});
    const BodyId crate = world.add(Box{{0.3, 0.2, 0.3}}, {.position = {1, 0.2, 0}});
    world.run(1.5);
    REQUIRE(world.activity(crate).asleep);
    world.set_velocity(deck, {{0.2, 1, 0}, 0.3 * kY});
    world.run(5);
    CHECK(distance(world.position(crate), world.pose(deck) * Vec3{1, 0.2, 0}) < 0.03);
}

TEST_CASE("A removed shape lasts until its last body goes", "[shapes]") {
    TestWorld world;
    world.add_floor();
    const ShapeId original = world.add_shape(dumbbell());
    const ShapeId copy = world.add_shape(original, {.friction = 0.1});
    const BodyId first = world.add_body({.shape = original, .position = kY, .centre = 0.1 * kX});
    const BodyId second = world.add_body({.shape = copy, .position = {0, 1, 3}});
    world.remove_shape(original);
    CHECK(!world.contains(original));
    CHECK_THROWS_WITH(world.add_body({.shape = original}), says("removed"));
    change(world, first, [](BodyDef& def) { def.centre.reset(); });
    world.run(1);
    CHECK_THAT(world.position(first).y, near(0.25, 0.005));
    world.remove_body(first);
    CHECK_THROWS_WITH(world.geometry(original), says("stale"));
    world.step(kTimeStep);
    world.add_static(box_hull(kX + kY + kZ), 9 * kX);
    world.teleport(second, {kY});
    world.run(1);
    CHECK_THAT(world.position(second).y, near(0.25, 0.005));
    CHECK(world.material(copy).friction == 0.1);
}

TEST_CASE("Streaming meshes in and out does not use more and more memory", "[shapes]") {
    TestWorld world;
    const BodyId rock = world.add(box_hull({0.3, 0.2, 0.4}), {.position = 0.2 * kY});
    std::size_t early = 0;
    for (int i = 0; i < 200; ++i) {
        const ShapeId shape = world.add_shape(grid_mesh(10 + i % 7));
        const BodyId tile = world.add_body({.shape = shape, .motion = Motion::Static});
        world.remove_shape(shape);
        world.step(kTimeStep);
        world.remove_body(tile);
        if (i == 50) early = world.statistics().memory_bytes;
    }
    CHECK(world.statistics().memory_bytes < early * 5 / 4);
    CHECK_THAT(world.position(rock).y, near(0.2, 0.005));
}

}  // namespace
}  // namespace cairn::test
