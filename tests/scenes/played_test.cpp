#include "played.hpp"

#include <algorithm>

using namespace cairn;

TEST_CASE("left alone, the car drives over the hills on its wheels") {
    Played run("car");
    const BodyId car = run.pilot->body();
    double distance = 0;
    double lowest = 1;
    double highest = 1;
    for (int step = 0; step < run.scene.steps; step += 10) {
        const Vec3 before = run.world.position(car);
        run.step(10);
        const Vec3 after = run.world.position(car);
        distance += length(after - before);
        lowest = std::min(lowest, after.y);
        highest = std::max(highest, after.y);
        REQUIRE(run.uprightness(car) > 0.8);
    }
    // 7 m/s for 15 s.
    CHECK_THAT(distance, near(105, 10));
    CHECK(highest - lowest > 1.5);
}

TEST_CASE("the car goes where it is steered, and its brakes stop it") {
    const double right = GENERATE(-1.0, 1.0);
    Played run("car");
    const BodyId car = run.pilot->body();
    run.step(100, {.forward = 1, .right = right});
    CHECK(run.world.position(car).z < -3);
    CHECK(run.world.position(car).x * right > 1);
    run.step(180, {.jump = true});
    CHECK(length(run.world.velocity(car)) < 0.1);
}

TEST_CASE("the playground's character climbs the stairs and the gentle ramp, but not the steep one") {
    const auto [sidesteps, height] = GENERATE(std::pair(0, 1.6), std::pair(-40, 1.6), std::pair(52, 0.0));
    Played run("playground");
    run.step(20, {.forward = 1});
    run.step(std::abs(sidesteps), {.right = sidesteps < 0 ? -1.0 : 1.0});
    for (int step = 0; step < 240 && run.world.position(run.pilot->body()).z > -5.5; ++step)
        run.step(1, {.forward = 1});
    run.step(30);
    CHECK_THAT(run.world.position(run.pilot->body()).y, near(height + 0.9, 0.1));
}

TEST_CASE("the playground's character jumps, pushes crates over and rides the turntable") {
    Played run("playground");
    const BodyId walker = run.pilot->body();
    run.step(10);
    SECTION("to v² / 2g") {
        run.step(30, {.jump = true});
        CHECK_THAT(run.world.position(walker).y, near(0.9 + 25 / (2 * 9.81), 0.08));
    }
    SECTION("crates") {
        run.step(120, {.right = -1});
        CHECK(run.moved(run.shaped("crate")[2]) > 0.5);
    }
    SECTION("turntable") {
        run.step(15, {.forward = 1});
        run.step(85, {.right = 1});
        run.step(10);
        const Vec3 arm = run.world.position(walker) - Vec3{6, 0, 1};
        run.step(120);
        const Vec3 expected = Vec3{6, 0, 1} + rotate(rotation_about({0, 1, 0}, 0.8 * 2), arm);
        CHECK(length(run.world.position(walker) - expected) < 0.1);
    }
}
