// Kinematic bodies and their targets.
#include "helpers.hpp"

namespace cairn::test {
namespace {

TEST_CASE("A kinematic body reaches its target in one step and stops there", "[bodies]") {
    TestWorld world(kWeightless);
    const BodyId body = world.add(Compound{{{Box{}, {1, 0, 0}}}}, {.motion = Motion::Kinematic});
    const Pose target{{1, 2, 3}, turn(kY, 170)};
    world.move_kinematic(body, target);
    for (int i = 0; i < 3; ++i) {
        world.step(kTimeStep);
        CHECK(distance(world.pose(body) * kZ, target * kZ) < 1e-5);
        CHECK(distance(world.position(body), target.position) < 1e-5);
    }
    CHECK(world.speed(body) == 0);
}

TEST_CASE("A kinematic body that follows targets pushes a sleeping crate ahead of it", "[bodies]") {
    TestWorld world;
    world.add_floor();
    const BodyId crate = world.add(Box{}, {.position = {1.5, 0.5, 0}});
    const BodyId ram = world.add(Box{}, {.position = {0, 0.5, 0}, .motion = Motion::Kinematic});
    world.run(1.5);
    REQUIRE(world.activity(crate).asleep);
    double x = 0;
    world.run(2, [&] { world.move_kinematic(ram, {{x += kTimeStep, 0.5, 0}}); });
    world.run(2);
    CHECK_THAT(world.position(ram).x, near(2, 1e-4));
    CHECK_THAT(world.position(crate).x, near(3 + 1 / (2 * 0.6 * kGravity), 0.02));
    CHECK(world.activity(crate).asleep);
}

TEST_CASE("A target reads back until the step and outlasts a change of anything else", "[bodies]") {
    TestWorld world;
    const BodyId body = world.add(Box{}, {.motion = Motion::Kinematic});
    const Pose target{{1, 2, 3}, rotation_about(kY, 1)};
    CHECK_FALSE(world.target(body));
    world.move_kinematic(body, target);
    // This shape's collider has another frame.
    const ShapeId offset = world.add_shape(Compound{{{Box{{0.1, 0.3, 0.2}}, {2, 0, 0}, rotation_about(kZ, 0.5)}}});
    change(world, body, [&](BodyDef& def) { def.shape = offset; });
    CHECK(distance(world.target(body).value() * kX, target * kX) < 1e-5);
    world.step(kTimeStep);
    CHECK_FALSE(world.target(body));
    CHECK(distance(world.pose(body) * kX, target * kX) < 1e-3);

    const Vec3 arrived = world.position(body);
    change(world, body, [](BodyDef& def) { def.user_data = 1; });
    world.run(0.5);
    CHECK(distance(world.position(body), arrived) < 1e-5);
}

TEST_CASE("A new pose or velocity in a definition takes the place of a target", "[bodies]") {
    TestWorld world;
    const BodyId body = world.add(Box{}, {.motion = Motion::Kinematic});
    world.move_kinematic(body, {kX});
    change(world, body, [](BodyDef& def) { def.position = kY; });
    world.run(0.5);
    CHECK(world.position(body) == kY);
    world.move_kinematic(body, {kX});
    change(world, body, [](BodyDef& def) { def.velocity = kZ; });
    world.run(1);
    CHECK(distance(world.position(body), kY + kZ) < 1e-5);
    change(world, body, [](BodyDef& def) { def.motion = Motion::Static; });
    CHECK(world.velocity(body) == Vec3{});
}

}  // namespace
}  // namespace cairn::test
