// Bodies that are switched off, one-way platforms, and forces that wake nothing.
#include "support/world.hpp"

namespace cairn::test {
namespace {

TEST_CASE("A body that is switched off takes no part, and goes on as it was", "[enabled]") {
    TestWorld world;
    world.add_floor();
    const BodyId lower = world.add(Box{}, {.position = {0, 0.5, 0}});
    const BodyId upper = world.add(Box{}, {.position = {0, 1.5, 0}});
    const BodyId shot = world.add(Sphere{}, {.position = {9, 50, 0}, .velocity = {3, 0, 0}, .enabled = false});
    world.run(2);
    REQUIRE(world.activity(upper).asleep);
    CHECK(world.state(shot) == BodyState{{9, 50, 0}, {}, {3, 0, 0}, {}});
    CHECK(world.poses()[shot.index].rotation[3] == 0);
    CHECK(world.cast_ray({{9, 60, 0}})->body != shot);

    world.set_enabled(lower, false);
    world.set_enabled(shot, true);
    CHECK(world.cast_ray({{9, 60, 0}})->body == shot);
    TestWorld restored({}, world.precision());
    restored.restore(world.save());
    for (TestWorld* each : {&world, &restored}) each->run(1);
    CHECK_THAT(world.position(upper).y, near(0.5, 0.002));
    CHECK_THAT(world.position(shot).x, near(12, 1e-4));
    CHECK(restored.hash() == world.hash());
    CHECK(world.statistics().bodies == 3);
    world.remove_body(lower);
    world.run(0.1);
    CHECK(world.statistics().bodies == 3);
}

TEST_CASE("The joints of a body that is off let go, and hold again when it is on", "[enabled]") {
    TestWorld world;
    const BodyId link = world.add(Sphere{0.1}, {.position = {0, -1, 0}});
    const BodyId weight = world.add(Sphere{0.1}, {.position = {0, -2, 0}});
    world.add_joint(BallJoint{{}, link, {}});
    const JointId lower = world.add_joint(HingeJoint{link, weight, {0, -1.5, 0}});
    world.run(2);
    world.set_enabled(link, false);
    world.run(1);
    CHECK_THAT(world.velocity(weight).y, near(-kGravity, 1e-3));
    CHECK(length(world.joint_state(lower).force) == 0);

    world.teleport(weight, {{0, -2, 0}});
    world.set_velocity(weight, {});
    world.set_enabled(link, true);
    world.run(1);
    CHECK(world.drift() < 1e-3);
    CHECK_THAT(world.joint_state(lower).force.y, near(world.mass_properties(weight).mass * kGravity, 0.1));
}

TEST_CASE("Whatever is thrown up through a one-way platform lands on it", "[one way]") {
    TestWorld world;
    const double thickness = GENERATE(0.01, 0.3);
    const Motion motion = GENERATE(Motion::Static, Motion::Kinematic);
    world.add(Box{{30, thickness, 5}}, {.position = {0, 2 - thickness, 0}, .motion = motion, .one_way = kY});
    const std::vector<Geometry> shapes{Sphere{0.2}, Box{{0.2, 0.2, 0.2}}, Capsule{0.2, 0.3}, Cylinder{0.3, 0.2}};
    std::vector<std::pair<BodyId, double>> thrown;
    for (const double speed : {8.0, 11.0, 40.0}) {
        for (const Geometry& shape : shapes)
            thrown.emplace_back(
                world.add(shape, {.position = {2.0 * double(thrown.size()) - 12, 0, 0}, .velocity = {0, speed, 0}}),
                speed);
    }
    world.run(0.7);
    for (const auto& [body, speed] : thrown) CHECK_THAT(world.velocity(body).y, near(speed - 0.7 * kGravity, 1e-3));
    world.run(10);
    for (const auto& [body, speed] : thrown) CHECK((world.position(body).y > 2.19 && world.position(body).y < 2.51));
}

TEST_CASE("What does not get clear of a one-way platform falls back", "[one way]") {
    TestWorld world;
    world.add_floor();
    world.add(Box{{2, 0.05, 2}}, {.position = {0, 2, 0}, .motion = Motion::Static, .one_way = kY});
    const BodyId jumper = world.add(Box{{0.3, 0.3, 0.3}}, {.position = {0, 0.3, 0}, .velocity = {0, 6.1, 0}});
    const BodyId tall = world.add(Box{{1, 1.5, 0.5}}, {.position = {-4, 1.5, 1.2}, .velocity = {3, 0, 0}}, {0});
    world.run(3);
    CHECK_THAT(world.position(jumper).y, near(0.3, 0.002));
    CHECK(distance(world.position(tall), {5, 1.5, 1.2}) < 0.01);
}

TEST_CASE("Any shape slides along a row of one-way tiles", "[one way]") {
    TestWorld world;
    const double speed = GENERATE(1.0, 8.0, 25.0);
    CAPTURE(speed);
    for (int i = -1; i < 52; ++i)
        world.add(Box{{0.5, 0.1, 5}}, {.position = {1.0 * i, -0.1, 0}, .motion = Motion::Static, .one_way = kY}, {0});
    std::vector<BodyId> sliders;
    for (const Geometry& shape : std::vector<Geometry>{Box{{0.3, 0.3, 0.3}}, Cylinder{0.3, 0.3}, Sphere{0.3}})
        sliders.push_back(
            world.add(shape, {.position = {0, 0.3, 1.0 * double(sliders.size())}, .velocity = speed * kX}));
    world.run(2);
    for (const BodyId body : sliders)
        CHECK(distance(world.position(body), {2 * speed, 0.3, world.position(body).z}) < 0.05);
}

TEST_CASE("A one-way lift carries a body up, and passes it on the way down", "[one way]") {
    TestWorld world;
    world.add_floor();
    const BodyId box = world.add(Box{}, {.position = {0, 0.5, 0}});
    const BodyId lift = world.add(
        Box{{2, 0.1, 2}}, {.position = {0, 2, 0}, .motion = Motion::Kinematic, .velocity = {0, -1, 0}, .one_way = kY});
    world.run(2.5);
    CHECK(distance(world.position(box), {0, 0.5, 0}) < 0.002);
    world.set_velocity(lift, {kY});
    world.run(2);
    CHECK_THAT(world.position(box).y, near(2.1, 0.01));
}

TEST_CASE("A force that does not wake pushes what is awake, and lets the rest sleep", "[wakes]") {
    TestWorld world;
    world.add_floor();
    const BodyId crate = world.add(Box{}, {.position = {0, 0.5, 0}});
    const BodyId puck = world.add(Box{}, {.position = {0, 0.5, 3}}, {0});
    const auto blow = [&] {
        for (const BodyId body : {crate, puck})
            world.apply_force({.body = body, .linear = {500, 0, 0}, .wakes = false});
    };
    blow();
    world.run(3, blow);
    CHECK(world.activity(crate).asleep);
    CHECK_THAT(world.velocity(puck).x, near(1.5, 1e-3));
    world.apply_force({.body = crate, .linear = kX});
    blow();
    world.run(kTimeStep);
    CHECK_FALSE(world.activity(crate).asleep);
}

}  // namespace
}  // namespace cairn::test
