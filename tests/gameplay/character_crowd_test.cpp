// Characters among each other.
#include "gameplay/walker.hpp"

namespace cairn::test {

TEST_CASE("Two characters that run at each other meet half way, a diameter apart") {
    TestWorld world;
    world.add_floor();
    const double speed = GENERATE(1.0, 10.0, 40.0);
    Crowd pair(world);
    for (const double x : {-2.0, 2.0}) pair.add({.position = x * kX});
    for (int i = 0; i < 120; ++i) {
        pair.step([&](const Character& each) { return CharacterInput{(each.position().x < 0 ? speed : -speed) * kX}; });
        REQUIRE(pair.nearest_two() > 0.59);
        if (pair.nearest_two() < 0.6) break;
    }
    CHECK(pair.nearest_two() < 0.6);
    CHECK_THAT(pair.members[0].position().x, near(-0.3, speed * kTimeStep));
}

TEST_CASE("A crowd that presses to a point packs, and nobody goes faster than it walks") {
    TestWorld world({}, Precision::Float);
    world.add_floor();
    Crowd crowd(world);
    for (int row = 0; row < 7; ++row)
        for (int column = 0; column < 7; ++column) crowd.add({.position = {column - 2.9, 0, row - 2.87}});
    for (int i = 0; i < 180; ++i) {
        crowd.step(
            [](const Character& each) { return CharacterInput{-3 / length(each.position()) * each.position()}; });
        REQUIRE(crowd.nearest_two() > 0.585);
        for (const Character& each : crowd.members) REQUIRE(length(each.state().velocity) < 3.001);
    }
    // The mean radius of a disc is 2/3 of its own. Discs that jam fill between 0.65 and 0.91 of the area.
    double mean = 0;
    for (const Character& each : crowd.members) mean += length(each.position()) / 49;
    CHECK(mean > 2.0 / 3 * 0.295 * std::sqrt(49 / 0.91));
    CHECK(mean < 2.0 / 3 * 0.295 * std::sqrt(49 / 0.65));
}

TEST_CASE("A wall pushes a row of characters, in whichever order they move") {
    TestWorld world;
    world.add_floor();
    const double order = GENERATE(-1.0, 1.0);
    Crowd row(world);
    for (int i = 0; i < 7; ++i) row.add({.position = 0.6 * (3 + order * (i - 3)) * kX});
    world.add(Box{{0.5, 2, 2}}, {.position = {-0.8, 2, 0}, .motion = Motion::Kinematic, .velocity = kX});
    for (int i = 0; i < 120; ++i) {
        row.step([](const Character&) { return CharacterInput{}; });
        REQUIRE(row.nearest_two() > 0.55);
    }
    CHECK(distance(row.members[order > 0 ? 0 : 6].position(), 2 * kX) < 2e-3);
    for (const Character& each : row.members) CHECK_FALSE(each.state().crushed);
}

TEST_CASE("Characters that stand shoulder to shoulder on a train stay where they are on it") {
    TestWorld world;
    const BodyId train = world.add(Box{{9, 0.5, 2}}, {.position = -0.5 * kY, .motion = Motion::Kinematic});
    Crowd riders(world);
    for (const double x : {0.6, 0.0, 1.2}) riders.add({.position = x * kX});
    for (int i = 0; i < 60; ++i) {
        if (i == 5) world.set_velocity(train, {40 * kX});
        riders.step([](const Character&) { return CharacterInput{}; });
    }
    CHECK(distance(riders.members[0].position(), world.position(train) + Vec3{0.6, 0.5, 0}) < 2e-3);
    CHECK_THAT(riders.nearest_two(), near(0.6, 2e-3));
}

TEST_CASE("Characters that start in one place spread out on the ground") {
    TestWorld world;
    world.add_floor();
    Crowd crowd(world);
    for (int i = 0; i < 12; ++i) crowd.add({});
    for (int i = 0; i < 60; ++i) crowd.step([](const Character&) { return CharacterInput{}; });
    CHECK(crowd.nearest_two() > 0.58);
    for (const Character& each : crowd.members) CHECK_THAT(each.position().y, near(0, 1e-3));
}

TEST_CASE("A character can stand on another's head") {
    TestWorld world;
    world.add_floor();
    Crowd pair(world);
    for (const double y : {0.0, 3.0}) pair.add({.position = y * kY});
    for (int i = 0; i < 90; ++i) pair.step([](const Character&) { return CharacterInput{}; });
    CHECK(pair.members[1].state().ground == pair.members[0].body());
    CHECK(distance(pair.members[1].position(), 1.8 * kY) < 0.01);
}

}  // namespace cairn::test
