// Islands at rest sleep, and wake when they must.
#include "support/world.hpp"
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

/// Of three crates 0.6 m tall. Returns the top one.
BodyId add_stack(TestWorld& world, double x) {
    for (const double y : marks(0.3, 0.6, 3)) world.add(Box{{0.4, 0.3, 0.4}}, {.position = {x, y, 0}});
    return world.bodies().back();
}

TEST_CASE("A stack at rest falls asleep and then keeps its bits", "[sleep]") {
    TestWorld world;
    world.add_floor();
    const BodyId top = add_stack(world, 0);
    world.run(0.4);
    CHECK(world.statistics().awake_bodies == 3);
    world.run(1.1);
    CHECK(world.statistics().awake_bodies == 0);
    const BodyState asleep = world.state(top);
    world.run(1);
    CHECK(world.state(top) == asleep);
    CHECK(world.speed(top) == 0);
}

TEST_CASE("A blow wakes the whole of one island and no other", "[sleep]") {
    TestWorld world;
    world.add_floor();
    add_stack(world, 0);
    add_stack(world, 5);
    world.run(1.5);
    const BodyId ball = world.add(Sphere{0.2}, {.position = {0, 2.5, 0}});
    world.run(0.5);
    CHECK(world.statistics().awake_bodies == 4);
    CHECK_THAT(world.position(ball).y, near(2, 0.01));
}

TEST_CASE("A sleeper takes its share of momentum in the step that it is hit", "[sleep]") {
    TestWorld world({.gravity = {}});
    const BodyId sleeper = world.add(Sphere{0.3}, {.mass = 3});
    world.add(Sphere{0.3}, {.position = {-30, 0, 0}, .mass = 1, .velocity = {20, 0, 0}});
    world.run(1);
    REQUIRE(world.statistics().awake_bodies == 1);
    world.run(1);
    CHECK_THAT(world.velocity(sleeper).x, near(5, 0.05));
}

TEST_CASE("A stack follows a platform that creeps in any direction", "[sleep]") {
    TestWorld world;
    const Vec3 velocity = GENERATE(Vec3{0, 0.003, 0}, Vec3{0, -0.004, 0}, Vec3{0.002, 0, 0.003});
    world.add(Box{{2, 0.2, 2}}, {.position = {0, -0.2, 0}, .motion = Motion::Kinematic, .velocity = velocity});
    const BodyId top = add_stack(world, 0);
    world.run(15);
    CHECK(distance(world.position(top), 1.5 * kY + 15 * velocity) < 0.005);
}

TEST_CASE("A slow kinematic ram wakes a sleeper and pushes it", "[sleep]") {
    TestWorld world;
    world.add_floor();
    const BodyId crate = world.add(Box{{0.3, 0.2, 0.3}}, {.position = {0, 0.2, 0}});
    world.add(Box{{0.1, 0.15, 1}}, {.position = {-0.5, 0.2, 0}, .motion = Motion::Kinematic, .velocity = {0.02, 0, 0}});
    world.run(2);
    REQUIRE(world.statistics().awake_bodies == 0);
    world.run(13);
    CHECK_THAT(world.position(crate).x, near(0.2, 0.005));
}

TEST_CASE("A slow conveyor and a slow motor keep their loads moving", "[sleep]") {
    TestWorld world;
    world.add(Box{{3, 0.5, 1}}, {.position = {0, -0.5, 0}, .motion = Motion::Static, .surface_velocity = {0.01, 0, 0}});
    const BodyId parcel = world.add(Box{}, {.position = {0, 0.5, 0}});
    const BodyId ram = world.add(Box{}, {.position = {0, 5, 0}, .mass = 4});
    world.add_joint(SliderJoint{.body_b = ram, .anchor = {0, 5, 0}, .motor = Motor{.speed = 0.01, .max_force = 50}});
    world.run(10);
    CHECK_THAT(world.position(parcel).x, near(0.1, 0.002));
    CHECK_THAT(world.position(ram).x, near(0.1, 0.002));
}

TEST_CASE("After a change of gravity sleepers move as if they had never slept", "[sleep]") {
    const Precision precision = each_precision();
    const auto final_height = [&](bool sleep) {
        TestWorld world({.sleep = sleep}, precision);
        world.add_floor();
        const BodyId top = add_stack(world, 0);
        world.run(1.5);
        REQUIRE(world.statistics().awake_bodies == (sleep ? 0 : 3));
        world.set_settings({.gravity = {0, 2, 0}, .sleep = sleep});
        world.run(1);
        return world.position(top).y;
    };
    const double height = final_height(true);
    CHECK(height > 2.49);  // soft contacts spring back as their load goes, which adds to the rise of 1 m
    CHECK_THAT(height, near(final_height(false), 0.001));
}

TEST_CASE("A new joint to a moving body wakes a sleeper", "[sleep]") {
    TestWorld world({.gravity = {}});
    const BodyId sleeper = world.add(Sphere{0.2}, {.mass = 1});
    world.run(1);
    REQUIRE(world.statistics().awake_bodies == 0);
    const BodyId tug = world.add(Sphere{0.2}, {.position = {2, 0, 0}, .mass = 1, .velocity = {3, 0, 0}});
    world.add_joint(BallJoint{.body_a = sleeper, .body_b = tug, .anchor = kX});
    world.run(0.5);
    CHECK_THAT(world.velocity(sleeper).x, near(1.5, 0.015));
}

}  // namespace
}  // namespace cairn::test
