// Size, place, mass and untidy input make no difference.
#include "support/random.hpp"
#include "support/world.hpp"
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

/// Drops four bodies of that height on each other, from a fiftieth of it, and returns how far the top one ends from
/// its place in an exact stack, in heights.
double error_of_stack(TestWorld& world, const Geometry& geometry, double height, const Vec3& base = {},
                      const std::optional<double>& mass = {}) {
    world.add_static(Box{{30 * height, height, 30 * height}}, base - height * kY);
    const ShapeId shape = world.add_shape(geometry);
    for (int i = 0; i < 4; ++i) {
        world.add({.shape = shape,
                   .position = base + height * Vec3{0.03 * (i % 2), 0.52 + 1.02 * i, 0},
                   .rotation = turn(kY, 13 * i),
                   .mass = mass});
    }
    world.run(6);
    return distance(world.position(world.bodies().back()), base + height * Vec3{0.03, 3.5, 0}) / height;
}

TEST_CASE("Cubes from one centimetre to two hundred metres stack", "[scale]") {
    TestWorld world(kAwake);
    const double size = GENERATE(0.01, 0.07, 12.0, 200.0);
    CAPTURE(size);
    CHECK(error_of_stack(world, Box{size / 2 * Vec3{1, 1, 1}}, size) < 0.1);
    CHECK(world.top_speed() < 0.001 * std::max(size, 1.0));
}

TEST_CASE("Thrown dice of one centimetre come to rest on a face", "[scale]") {
    TestWorld world;
    world.add_floor();
    TestRandom random(4);
    for (const double z : marks(0, 0.5, 12)) {
        world.add(Box{{0.005, 0.005, 0.005}},
                  {.position = {0, 0.15, z},
                   .rotation = random.rotation(),
                   .velocity = {random.between(0.3, 1), 0, 0},
                   .angular_velocity = random.vector(30)},
                  {.restitution = 0.3});
    }
    world.run(4);
    CHECK(world.statistics().awake_bodies == 0);
    for (const BodyId die : std::span(world.bodies()).last(12)) CHECK_THAT(world.position(die).y, near(0.005, 3e-4));
}

TEST_CASE("Stacks of a gram and of a thousand tonnes stand alike", "[scale]") {
    TestWorld world(kAwake);
    const double mass = GENERATE(1e-3, 1.0, 1e6);
    CAPTURE(mass);
    CHECK(error_of_stack(world, Box{{0.3, 0.3, 0.3}}, 0.6, {}, mass) < 0.02);
    CHECK(world.top_speed() < 0.001);
}

TEST_CASE("A stack stands a hundred kilometres from the origin", "[scale]") {
    TestWorld world(kAwake);
    CHECK(error_of_stack(world, Box{{0.3, 0.3, 0.3}}, 0.6, {-1e5, 3e4, 1e5}) < 0.02);
    CHECK(world.top_speed() < 0.001);
}

TEST_CASE("A slow ball and a pendulum move a hundred kilometres out as they do at the origin", "[scale]") {
    TestWorld world(kAwake);
    const Vec3 far{1e5, 0, -1e5};
    std::vector<BodyId> balls, bobs;
    for (const Vec3& base : {Vec3{}, far}) {
        world.add_static(Box{{5, 1, 5}}, base - kY);
        balls.push_back(world.add(
            Sphere{0.1}, {.position = base + 0.1 * kY, .velocity = 0.005 * kZ, .angular_velocity = 0.05 * kX}));
        bobs.push_back(world.add(Sphere{0.1}, {.position = base + Vec3{0.4, 2, 0}}));
        world.add_joint(BallJoint{.body_b = bobs.back(), .anchor = base + 3 * kY});
    }
    world.run(8);
    CHECK_THAT(world.position(balls[1]).z - far.z, near(0.04, 4e-4));
    CHECK(distance(world.position(bobs[1]) - far, world.position(bobs[0])) < 1e-3);
}

TEST_CASE("Hulls of noisy or repeated or very many points stack like the box that they fill", "[scale]") {
    TestWorld world(kAwake);
    const double noise = GENERATE(0.0, 3e-7, 1e-4, 2e-4);
    const int copies = GENERATE(3, 200);
    CAPTURE(noise, copies);
    TestRandom random(copies);
    Hull cloud;
    for (int i = 0; i < 27 * copies; ++i) {
        const Vec3 point{0.4 * (i % 3 - 1), 0.25 * (i / 3 % 3 - 1), 0.3 * (i / 9 % 3 - 1)};
        cloud.points.push_back(point + random.vector(noise));
    }
    CHECK(error_of_stack(world, cloud, 0.5) < 0.02);
    CHECK(world.top_speed() < 0.001);
    CHECK_THAT(world.mass_properties(world.bodies().back()).mass, near(240, 0.5));
}

TEST_CASE("A hull of points in one plane falls flat and carries a crate", "[scale]") {
    TestWorld world(kAwake);
    world.add_floor();
    Hull sheet;
    for (const double degrees : marks(0, 40, 9)) sheet.points.push_back(0.7 * heading(degrees));
    const BodyId plate = world.add(sheet, {.position = {0, 0.5, 0}, .rotation = turn(kX, 20), .mass = 4});
    world.run(2);
    const BodyId crate = world.add(Box{{0.2, 0.2, 0.2}}, {.position = world.position(plate) + 0.25 * kY, .mass = 4});
    world.run(2);
    CHECK_THAT(world.position(plate).y, near(0, 0.003));
    CHECK(rotate(world.rotation(plate), kY).y > 0.9999);
    CHECK_THAT(world.position(crate).y, near(0.2, 0.006));
    CHECK(world.top_speed() < 0.001);
}

TEST_CASE("A hull of four thousand points on a sphere has its mass and rolls at its radius", "[scale]") {
    TestWorld world(on_slope(15));
    world.add_floor();
    Hull globe;
    for (const double y : marks(-1 + 1.0 / 4000, 2.0 / 4000, 4000)) {
        const double degrees = 137.50776 * static_cast<double>(globe.points.size());  // the golden angle
        globe.points.push_back(0.4 * (std::sqrt(1 - y * y) * heading(degrees) + y * kY));
    }
    const BodyId ball = world.add(globe, {.position = {0, 0.4, 0}});
    CHECK_THAT(world.mass_properties(ball).mass / (1000 * 4 * kPi / 3 * 0.064), near(1, 0.005));
    double bump = 0;
    world.run(1, [&] { bump = worse(bump, std::abs(world.position(ball).y - 0.4)); });
    CHECK(bump < 0.004);
    // Each facet costs speed, so a true ball's travel is only a bound.
    const double reach = 0.5 * 5 / 7 * kGravity * std::sin(radians(15));
    CHECK(world.position(ball).x < reach);
    CHECK(world.position(ball).x > reach / 2);
}

TEST_CASE("Bodies made inside each other part without being thrown", "[scale]") {
    TestWorld world(kWeightless);
    const int shape = GENERATE(range(0, 5));
    const double offset = GENERATE(0.0, 0.2);
    CAPTURE(shape, offset);
    // Each is 0.6 m across where it is thinnest.
    const std::vector<Geometry> shapes{Sphere{0.3}, Box{{0.3, 0.4, 0.5}}, Capsule{0.3, 0.4}, Cylinder{0.3, 0.5},
                                       box_hull({0.3, 0.4, 0.5})};
    const BodyId a = world.add(shapes[shape]);
    const BodyId b = world.add(shapes[shape], {.position = offset * kX});
    world.run(3);
    CHECK_THAT(distance(world.position(a), world.position(b)), near(0.65, 0.06));
    CHECK(world.top_speed() < 0.02);
}

TEST_CASE("A crate made deep in the floor rises to the surface and no higher", "[scale]") {
    TestWorld world;
    world.add_floor();
    const BodyId crate = world.add(Box{{0.3, 0.3, 0.3}}, {.position = {0, -0.4, 0}}, {.restitution = 0.7});
    double highest = -1;
    world.run(3, [&] { highest = worse(highest, world.position(crate).y); });
    CHECK(highest < 0.32);
    CHECK(distance(world.position(crate), 0.3 * kY) < 0.01);
}

TEST_CASE("A lone cylinder stands still on its end", "[scale]") {
    TestWorld world(kAwake);
    const double radius = GENERATE(0.04, 0.35, 8.0);
    const double slenderness = GENERATE(0.15, 3.0);
    CAPTURE(radius, slenderness);
    world.add_floor();
    world.add(Cylinder{radius, slenderness * radius}, {.position = slenderness * radius * kY});
    world.run(6);
    CHECK(world.drift() < radius / 50);
    CHECK(world.top_speed() < 0.001);
}

TEST_CASE("A cylinder rolls on the level with no bump and no loss of speed", "[scale]") {
    TestWorld world;
    const double radius = GENERATE(0.04, 0.35, 8.0);
    CAPTURE(radius);
    world.add_floor();
    const Vec3 ahead = heading(25);
    const BodyId drum =
        world.add(Cylinder{radius, 0.6 * radius}, {.position = radius * kY,
                                                   .rotation = turn(ahead, 90),
                                                   .velocity = 1.2 * ahead,
                                                   .angular_velocity = 1.2 / radius * cross(kY, ahead)});
    double bump = 0;
    world.run(10, [&] { bump = worse(bump, std::abs(world.position(drum).y - radius)); });
    CHECK(bump < radius / 100);
    CHECK(distance(world.position(drum), 12 * ahead + radius * kY) < 0.12);
}

TEST_CASE("Coins and drums stack on their ends", "[scale]") {
    TestWorld world(kAwake);
    const auto [radius, height] = GENERATE(std::pair{0.15, 0.04}, std::pair{0.3, 0.9}, std::pair{6.0, 5.0});
    const double error = error_of_stack(world, Cylinder{radius, height / 2}, height);
    INFO("radius " << radius);
    CHECK(error < 0.05);
    CHECK(world.top_speed() < 0.001);
}

}  // namespace
}  // namespace cairn::test
