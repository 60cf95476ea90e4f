// Friction, rolling and conveyors.
#include "support/world.hpp"

namespace cairn::test {
namespace {

TEST_CASE("A sliding body stops straight ahead after v^2 / (2 mu g) in any heading", "[friction]") {
    TestWorld world;
    const double degrees = GENERATE(10, 123, 225, 290);
    const bool disc = GENERATE(false, true);
    CAPTURE(degrees, disc);
    world.add_floor({.friction = 0.8});
    const Geometry shape = disc ? Geometry{Cylinder{0.4, 0.06}} : Box{{0.45, 0.06, 0.3}};
    const BodyId body =
        world.add(shape, {.position = {0, 0.06, 0}, .rotation = turn(kY, 31), .velocity = 7 * heading(degrees)},
                  {.friction = 0.2});
    world.run(2.5);
    const double reach = 49 / (2 * 0.4 * kGravity);
    CHECK(distance(world.position(body), reach * heading(degrees) + 0.06 * kY) < reach / 100);
}

TEST_CASE("Just below the angle of friction a stack does not creep", "[friction]") {
    TestWorld world(on_slope(33, 50));  // tan 33° = 0.65
    world.add_floor({.friction = 0.7});
    world.add(Box{{0.8, 0.1, 0.7}}, {.position = {0, 0.1, 0}}, {.friction = 0.7});
    world.add(Cylinder{0.4, 0.1}, {.position = {0, 0.3, 0}}, {.friction = 0.7});
    world.run(30);
    CHECK(world.drift() < 0.002);
    CHECK(world.top_speed() < 1e-4);
}

TEST_CASE("Above the angle of friction a crate gains g (sin - mu cos)", "[friction]") {
    TestWorld world(on_slope(24, 200));
    world.add_floor({.friction = 0.9});
    const BodyId crate = world.add(Box{{0.3, 0.1, 0.4}}, {.position = {0, 0.1, 0}}, {.friction = 0.1});
    world.run(2);
    const double speed = 2 * kGravity * (std::sin(radians(24)) - 0.3 * std::cos(radians(24)));
    CHECK(distance(world.velocity(crate), speed * heading(200)) < speed / 100);
}

TEST_CASE("Round bodies roll straight down a slope at the rate that their inertia sets", "[friction]") {
    TestWorld world(on_slope(17));
    world.add_floor();
    const auto lay = [&](const Geometry& shape, double z) {
        return world.add(shape, {.position = {0, 0.2, z}, .rotation = turn(kX, 90)});
    };
    const BodyId ball = lay(Sphere{0.2}, 0);
    const BodyId log = lay(Cylinder{0.2, 0.9}, 3);
    const BodyId wheel = lay(Cylinder{0.2, 0.04}, 6);
    world.run(3);
    const double sliding = 4.5 * kGravity * std::sin(radians(17));
    CHECK_THAT(world.position(ball).x, near(sliding * 5 / 7, sliding / 100));
    CHECK_THAT(world.position(log).x, near(sliding * 2 / 3, sliding / 100));
    CHECK_THAT(world.position(wheel).x, near(sliding * 2 / 3, sliding / 100));
    CHECK_THAT(world.position(log).z, near(3, 0.01));
    CHECK_THAT(world.position(wheel).z, near(6, 0.01));
    CHECK_THAT(world.position(wheel).y, near(0.2, 0.003));
}

TEST_CASE("A skidding ball ends up rolling at five sevenths of its speed", "[friction]") {
    TestWorld world;
    world.add_floor();
    const BodyId ball = world.add(Sphere{0.11}, {.position = {0, 0.11, 0}, .velocity = 7 * heading(40)});
    world.run(3);
    CHECK(distance(world.velocity(ball), 5 * heading(40)) < 0.05);
    CHECK_THAT(length(world.angular_velocity(ball)), near(5 / 0.11, 0.5));
}

TEST_CASE("Rolling resistance slows a ball at 5/7 g b / r and then holds it", "[friction]") {
    TestWorld world(kAwake);
    world.add_floor();
    const BodyId ball = world.add(
        Sphere{0.25},
        {.position = {0, 0.25, 0}, .velocity = 2 * heading(65), .angular_velocity = 8 * cross(kY, heading(65))},
        {.rolling_resistance = 0.02});
    world.run(6);
    const double reach = 4 / (2 * 5.0 / 7 * kGravity * 0.02 / 0.25);
    CHECK(distance(world.position(ball), reach * heading(65) + 0.25 * kY) < reach / 50);
    CHECK(world.speed(ball) < 1e-3);
}

TEST_CASE("A turned conveyor brings a parcel up to speed at mu g", "[friction]") {
    TestWorld world;
    world.add(
        Box{{20, 0.5, 2}},
        {.position = {0, -0.5, 0}, .rotation = turn(kY, -35), .motion = Motion::Static, .surface_velocity = {3, 0, 0}},
        {.friction = 0.3});
    const BodyId parcel = world.add(Box{{0.2, 0.1, 0.3}}, {.position = {0, 0.1, 0}}, {.friction = 0.3});
    world.run(2);
    CHECK(distance(world.velocity(parcel), 3 * heading(35)) < 0.005);
    CHECK(distance(world.position(parcel), (6 - 9 / (2 * 0.3 * kGravity)) * heading(35) + 0.1 * kY) < 0.03);
}

TEST_CASE("Damping slows speed and spin as exp(-ct) at any count of substeps", "[friction]") {
    const int substeps = GENERATE(0, 1, 40);
    TestWorld world({.gravity = {}, .substeps = substeps});
    const BodyId cube = world.add(
        Box{}, {.velocity = {0, 0, 30}, .angular_velocity = {4, 0, 0}, .linear_damping = 2, .angular_damping = 0.7});
    world.run(1.5);
    CHECK_THAT(world.velocity(cube).z / (30 * std::exp(-3)), near(1, 0.01));
    CHECK_THAT(world.angular_velocity(cube).x / (4 * std::exp(-1.05)), near(1, 0.01));
}

TEST_CASE("A crate rides a turntable round without wandering outwards", "[friction]") {
    TestWorld world;
    world.add(Cylinder{3, 0.1}, {.position = {0, -0.1, 0}, .motion = Motion::Kinematic, .angular_velocity = kY});
    const BodyId crate =
        world.add(Box{{0.2, 0.1, 0.2}}, {.position = {2, 0.1, 0}, .velocity = {0, 0, -2}, .angular_velocity = kY});
    world.run(10);
    CHECK(distance(world.position(crate), {2 * std::cos(10), 0.1, -2 * std::sin(10)}) < 0.05);
}

}  // namespace
}  // namespace cairn::test
