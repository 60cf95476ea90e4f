#include "helpers.hpp"

namespace cairn::test {
namespace {

TEST_CASE("An explosion pushes a compound once, at its nearest point", "[explosions]") {
    TestWorld world(kWeightless);
    Compound rod;
    for (int i = -2; i <= 2; ++i) rod.children.push_back({Box{{0.5, 0.5, 0.5}}, i * kZ});
    const BodyId body = world.add(rod, {.position = {2.5, 0, -1}, .mass = 12});
    const std::vector<Push> pushes = world.explode({.radius = 8, .impulse = 48});

    // Its face is 2 m away, so it takes three quarters of the impulse, 1 m from its centre. Its moment is 26 kg·m².
    REQUIRE(pushes.size() == 1);
    CHECK(pushes[0].body == body);
    CHECK(distance(world.velocity(body), 3 * kX) < 1e-4);
    CHECK(distance(world.angular_velocity(body), 36.0 / 26 * kY) < 1e-3);
}

TEST_CASE("An explosion passes over what is fixed, filtered or out of reach, and wakes the rest", "[explosions]") {
    TestWorld world;
    world.add_floor();
    const BodyId sleeper = world.add(Box{}, {.position = {2.5, 0.5, 0}, .mass = 10});
    world.add(Box{}, {.position = {-2.5, 0.5, 0}, .layers = 2});
    world.add(Box{}, {.position = {0, 0.5, 2.5}, .motion = Motion::Kinematic});
    world.add(Box{}, {.position = {0, 0.5, -4.6}});
    world.run(1);
    REQUIRE(world.activity(sleeper).asleep);
    CHECK(world.explode({.position = 0.5 * kY, .radius = 4, .impulse = -40}, {.mask = 1}).size() == 1);
    CHECK_THAT(world.velocity(sleeper).x, near(-2, 1e-3));
    world.step(kTimeStep);
    CHECK(world.position(sleeper).x < 2.48);
}

TEST_CASE("An explosion throws dust no faster than its cap, and a body around it from within", "[explosions]") {
    TestWorld world(kWeightless);
    const BodyId dust = world.add(Sphere{0.001}, {.position = 1.001 * kY});
    const BodyId around = world.add(Box{}, {.position = 0.2 * kX, .mass = 100});
    world.explode({.radius = 2, .impulse = 500, .max_speed = 60});
    CHECK(distance(world.velocity(dust), 30 * kY) < 1e-2);
    CHECK(distance(world.velocity(around), 5 * kX) < 1e-4);
    CHECK(length(world.angular_velocity(around)) < 1e-6);

    CHECK(world.explode({.radius = 0}).empty());
    CHECK_THROWS_WITH(world.explode({.radius = -1}), says("radius"));
}

}  // namespace
}  // namespace cairn::test
