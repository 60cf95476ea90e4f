#include "support/world.hpp"

namespace cairn::test {

TEST_CASE("A second has 60 fixed steps and the same bits at any frame rate") {
    const Precision precision = each_precision();
    const auto play = [&](int frames) {
        TestWorld world(kAwake, precision);
        const BodyId ball = world.add(Sphere{}, {.mass = 1});
        FixedStep loop;
        int steps = 0, ended = 0;
        for (int i = 0; i < frames; ++i)
            steps += loop.advance(
                world, 1.0 / frames,
                [&](double) {
                    world.apply_force({ball, kX});
                },
                [&](double) { ++ended; });
        CHECK(steps == 60);
        CHECK(ended == 60);
        CHECK_THAT(world.velocity(ball).x, near(1, 1e-4));
        return world.hash();
    };
    CHECK(play(GENERATE(24, 75, 144)) == play(60));
}

TEST_CASE("A long frame takes no more than the most steps, and the rest is dropped") {
    TestWorld world;
    FixedStep loop({.time_step = 0.01, .max_steps = 3});
    CHECK(loop.advance(world, 5.004) == 3);
    CHECK_THAT(loop.blend(), near(0.4, 1e-9));
    CHECK(loop.advance(world, 0.005) == 0);
    CHECK_THROWS_WITH(loop.advance(world, -1), says("elapsed"));
    CHECK_THROWS_WITH(FixedStep({.max_steps = 0}), says("max_steps"));
    CHECK_THROWS_WITH(FixedStep({.time_step = 0}), says("time_step"));
}

TEST_CASE("A frame of no time takes no step, and leaves the blended poses where they are") {
    TestWorld world;
    world.add(Sphere{}, {.velocity = kX});
    FixedStep loop;
    REQUIRE(loop.advance(world, 1.5 * kTimeStep) == 1);
    const auto hash = world.hash();
    const RenderPose before = loop.poses(world)[0];
    int calls = 0;
    const auto count = [&](double) { ++calls; };
    CHECK(loop.advance(world, 0, count, count) == 0);
    CHECK(calls == 0);
    CHECK(world.hash() == hash);
    CHECK(loop.poses(world)[0].position == before.position);
}

TEST_CASE("Blended poses move evenly, one step behind the clock") {
    TestWorld world(kWeightless);
    world.add(Sphere{}, {.velocity = 6 * kX, .angular_velocity = 3 * kY});
    FixedStep loop;
    const double frame = GENERATE(0.007, 0.04);
    for (int i = 1; i < 100; ++i) {
        loop.advance(world, frame);
        const double shown = std::max(i * frame - kTimeStep, 0.0);
        const RenderPose pose = loop.poses(world)[0];
        REQUIRE_THAT(pose.position[0], near(6 * shown, 1e-4));
        REQUIRE_THAT(std::abs(pose.rotation[1]), near(std::abs(std::sin(1.5 * shown)), 2e-3));
    }
}

TEST_CASE("Blending does not smear a body that is new, teleported or in a used slot") {
    TestWorld world(kWeightless);
    const BodyId removed = world.add(Sphere{}, {.velocity = 6 * kY});
    const BodyId moved = world.add(Sphere{}, {.position = 5 * kZ, .velocity = 6 * kY});
    FixedStep loop;
    loop.advance(world, 1.5 * kTimeStep);
    world.remove_body(removed);
    CHECK(loop.poses(world)[removed.index].rotation == std::array<float, 4>{});
    loop.advance(world, kTimeStep);
    CHECK(loop.poses(world)[removed.index].rotation == std::array<float, 4>{});

    BodyId first, second;
    const auto edit = [&](double) {
        first = world.add(Sphere{}, {.position = 10 * kX});
        second = world.add(Sphere{}, {.position = 20 * kX});
        world.teleport(moved, {30 * kX});
    };
    SECTION("before a step") {
        loop.advance(world, kTimeStep, edit);
    }
    SECTION("after a step") {
        loop.advance(world, kTimeStep, {}, edit);
    }
    REQUIRE(first.index == removed.index);
    const std::span<const RenderPose> poses = loop.poses(world);
    CHECK(poses[first.index].position[0] == 10);
    CHECK(poses[second.index].position[0] == 20);
    CHECK(poses[moved.index].position[0] == 30);
}

}  // namespace cairn::test
