// A character that is struck, shoved and crushed.
#include <tuple>

#include "gameplay/walker.hpp"

namespace cairn::test {
namespace {

constexpr Material kIce{.friction = 0};

/// It slides along x with no friction. Its front is at `front`.
BodyId add_truck(TestWorld& world, double front, double mass, double speed) {
    return world.add(Box{{2, 0.9, 1}}, {.position = {front - 2, 0.9, 0}, .mass = mass, .velocity = speed * kX}, kIce);
}

}  // namespace

TEST_CASE("A body that strikes a character shares its momentum with it, wherever in a step they meet") {
    TestWorld world;
    const double mass = GENERATE(40.0, 1500.0, 20000.0);
    const double speed = GENERATE(2.0, 30.0, 100.0);
    const double phase = GENERATE(0.1, 0.5, 0.9);
    CAPTURE(mass, speed, phase);
    world.add_floor();
    Walker walker(world, {.grip = 0});
    const BodyId truck = add_truck(world, -0.3 - speed * kTimeStep * (5 + phase), mass, speed);
    int blows = 0;
    walker.walk({}, 0.5, [&] {
        blows += int(walker.state().struck_by == truck);
        REQUIRE_FALSE(walker.state().crushed);
        REQUIRE(walker.position().x - world.position(truck).x > 2.29);
    });
    const double shared = speed * mass / (mass + 80);
    CHECK(blows > 0);
    CHECK_THAT(world.velocity(truck).x, near(shared, 2e-3 * speed));
    CHECK(distance(walker.state().velocity, shared * kX) < 2e-3 * speed);
}

TEST_CASE("A character that has been struck slides v² / 2μg") {
    TestWorld world;
    world.add_floor();
    Walker walker(world);
    walker.stand(0.1);
    const BodyId truck = add_truck(world, -0.3, 720, 10);
    walker.step({});
    world.remove_body(truck);
    const double start = walker.position().x;
    CHECK(walker.walk({}, 2) == 0);
    CHECK_THAT(walker.position().x - start, near(9 * 9 / (2 * 0.8 * kGravity), 5e-3));
    CHECK(walker.state().knock == Vec3{});
}

TEST_CASE("A pause in which a character moves by steps of 0 changes nothing, and repeats no blow or turn") {
    const auto play = [](bool pauses) {
        TestWorld world;
        world.add(Box{{20, 0.5, 20}},
                  {.position = -0.5 * kY, .motion = Motion::Kinematic, .angular_velocity = 0.1 * kY});
        Walker walker(world);
        add_truck(world, -2, 1500, 10);
        int blows = 0;
        double heading = 0;
        const auto read = [&] {
            blows += int(bool(walker.state().struck_by));
            heading += walker.state().turn;
        };
        walker.walk({}, 0.5, [&] {
            read();
            if (!pauses) return;
            walker.move(world, {.velocity = kZ, .jump_speed = 5}, 0);
            world.step(0);
            read();
        });
        CHECK(blows > 0);
        CHECK(heading > 0);
        return std::tuple(world.hash(), walker.position(), walker.state().velocity, blows, heading);
    };
    CHECK(play(true) == play(false));
}

TEST_CASE("A ball bounces off a character without moving it, and a truck stops at an immovable one") {
    TestWorld world;
    world.add_floor();
    Walker walker(world, {.immovable = GENERATE(false, true)});
    walker.stand(0.1);
    const BodyId ball =
        world.add(Sphere{0.1}, {.position = {-1, 1, 0}, .mass = 0.4, .velocity = 10 * kX}, {.restitution = 0.5});
    walker.stand(0.2);
    CHECK_THAT(world.velocity(ball).x, near(-5, 0.05));
    CHECK(length(walker.position()) < 1e-3);

    Walker guard(world, {.position = 5 * kZ, .immovable = true});
    const BodyId truck = add_truck(world, -3, 2000, 10);
    world.teleport(truck, {{-5, 0.9, 5}});
    guard.stand(1);
    CHECK(world.speed(truck) < 0.1);
    CHECK(distance(guard.position(), 5 * kZ) < 1e-3);
}

TEST_CASE("A truck is not stopped through its light bumper, or through a crate that it drives before it") {
    TestWorld world;
    world.add_floor();
    Walker walker(world, {.grip = 0});
    const double speed = GENERATE(3.0, 30.0);
    const bool is_bumper = GENERATE(false, true);
    CAPTURE(speed, is_bumper);
    const BodyId truck = add_truck(world, -2, 5000, speed);
    const BodyId light = world.add(
        Box{{0.3, 0.5, 0.5}},
        {.position = {is_bumper ? -1.7 : -0.65, 0.5, 0}, .mass = 5, .velocity = is_bumper ? speed * kX : Vec3{}}, kIce);
    if (is_bumper) world.add_joint(FixedJoint{.body_a = truck, .body_b = light});
    walker.stand(1);
    CHECK_THAT(world.velocity(truck).x, near(speed * (is_bumper ? 5005 : 5000) / 5085, 5e-3 * speed));
}

TEST_CASE("A truck takes a row of characters with it") {
    TestWorld world;
    world.add_floor();
    const double order = GENERATE(-1.0, 1.0);
    Crowd row(world);
    for (int i = 0; i < 7; ++i) row.add({.position = 0.6 * (3 + order * (i - 3)) * kX, .grip = 0});
    const BodyId truck = add_truck(world, -2, 20000, 20);
    for (int i = 0; i < 60; ++i) row.step([](const Character&) { return CharacterInput{}; });
    // It has struck one of them at least, and at most each in turn.
    CHECK(world.velocity(truck).x < 20.0 * 20000 / 20079);
    CHECK(world.velocity(truck).x > 20 * std::pow(20000.0 / 20080, 7) - 1e-3);
    for (const Character& each : row.members) CHECK_THAT(each.position().y, near(0, 1e-3));
    // One that moves before the one that shoves it gives way a step late.
    CHECK(row.nearest_two() > 0.59 - 20 * kTimeStep);
}

TEST_CASE("A car that touches a character at rest moves it only with more than its grip") {
    TestWorld world;
    world.add_floor();
    const double force = GENERATE(400.0, 3000.0);
    Walker walker(world);
    const BodyId car = add_truck(world, -0.3, 1000, 0);
    walker.walk({}, 3, [&] { world.apply_force({.body = car, .linear = force * kX}); });
    const double acceleration = std::max(force - 0.8 * 80 * kGravity, 0.0) / 1080;
    CHECK_THAT(world.velocity(car).x, near(3 * acceleration, 0.1 * 3 * acceleration + 0.01));
    if (force < 500) CHECK(length(walker.position()) < 0.02);
}

TEST_CASE("A thin wall shoves a character at any speed, and over a kerb") {
    TestWorld world;
    const double speed = GENERATE(0.5, 5.0, 60.0);
    const bool mesh = GENERATE(false, true);
    CAPTURE(speed, mesh);
    world.add_floor();
    world.add_static(Box{{20, 0.1, 5}}, {21, 0.1, 0});
    const Box slab{{0.01, 2, 2}};
    const BodyId wall =
        world.add(mesh ? Geometry{triangulate(slab)} : slab, {.position = {-2.01, 2, 0}, .motion = Motion::Kinematic});
    Walker walker(world);
    walker.stand(0.1);
    world.set_velocity(wall, {speed * kX});
    walker.walk({}, 5 / speed, [&] { REQUIRE_FALSE(walker.state().crushed); });
    CHECK(distance(walker.position(), {3.3, 0.2, 0}) < 2e-3);
}

TEST_CASE("A character between a wall and a ram of any height is crushed where it stands") {
    TestWorld world;
    const double height = GENERATE(0.25, 0.5, 1.0, 3.0);
    const double speed = GENERATE(0.5, 6.0);
    CAPTURE(height, speed);
    world.add_floor();
    world.add_static(Box{{1, 1, 5}}, {2, 1, 0});
    const BodyId ram =
        world.add(Box{{1, height / 2, 3}},
                  {.position = {-1.5, height / 2, 0}, .motion = Motion::Kinematic, .velocity = speed * kX});
    Walker walker(world);
    const auto watch = [&] {
        const double room = -world.position(ram).x;
        if (room > 0.6) REQUIRE_FALSE(walker.state().crushed);
        if (room < 0.55) REQUIRE(walker.state().crushed);
        REQUIRE_THAT(walker.position().y, near(0, 1e-3));
    };
    walker.walk({}, 2 / speed, watch);
    CHECK(distance(walker.position(), 0.7 * kX) < 2e-3);
    world.set_velocity(ram, {-3 * kX});
    walker.stand(1);
    CHECK_FALSE(walker.state().crushed);
    CHECK(distance(walker.position(), 0.7 * kX) < 2e-3);
}

TEST_CASE("A press passes through a character, which is crushed meanwhile and stays on the ground") {
    TestWorld world;
    world.add_floor();
    const BodyId press =
        world.add(Box{{2, 0.1, 2}}, {.position = 2.6 * kY, .motion = Motion::Kinematic, .velocity = -kY});
    Walker walker(world);
    walker.walk({}, 3, [&] {
        const double underside = world.position(press).y - 0.1;
        if (underside > 1.8 || underside < -0.25) REQUIRE_FALSE(walker.state().crushed);
        if (underside < 1.75 && underside > -0.15) REQUIRE(walker.state().crushed);
        REQUIRE(length(walker.position()) < 0.02);
    });
}

TEST_CASE("A lift crushes a character against a ceiling, and takes it down again") {
    TestWorld world;
    world.add_static(Box{{5, 0.05, 5}}, 3.05 * kY);
    const BodyId lift = world.add(Box{{2, 1, 2}}, {.position = -kY, .motion = Motion::Kinematic, .velocity = kY});
    Walker walker(world);
    walker.stand(1.1);
    CHECK_FALSE(walker.state().crushed);
    walker.stand(1.4);
    CHECK(walker.state().crushed);
    CHECK(distance(walker.position(), 1.2 * kY) < 0.02);
    world.set_velocity(lift, {-kY});
    walker.stand(2.5);
    CHECK_FALSE(walker.state().crushed);
    CHECK(length(walker.position()) < 2e-3);
}

TEST_CASE("A crushed character can walk out sideways, but not through what crushes it") {
    TestWorld world;
    world.add_floor();
    world.add_static(Box{{1, 2, 1}}, {1.3, 2, 0});
    const BodyId door =
        world.add(Box{{0.05, 2, 1}}, {.position = {-0.35, 2, 0}, .motion = Motion::Kinematic, .velocity = kX});
    Walker walker(world);
    walker.stand(0.2);
    world.set_velocity(door, {});
    walker.walk(-kX, 1);
    CHECK(walker.state().crushed);
    CHECK(length(walker.position()) < 2e-3);
    walker.walk(2 * kZ, 1);
    CHECK_FALSE(walker.state().crushed);
    CHECK(walker.position().z > 1.9);
}

TEST_CASE("A truck that pins a character to a wall crushes it, and a carton on its head does not") {
    TestWorld world;
    world.add_floor();
    world.add_static(Box{{1, 2, 5}}, {3, 2, 0});
    Walker walker(world);
    const BodyId carton = world.add(Box{{0.3, 0.1, 0.3}}, {.position = 2.5 * kY, .mass = 10});
    walker.walk({}, 0.6, [&] { REQUIRE_FALSE(walker.state().crushed); });
    world.remove_body(carton);
    const BodyId truck = add_truck(world, -1, 5000, GENERATE(2.0, 25.0));
    walker.walk({}, 2, [&] { world.apply_force({.body = truck, .linear = 5000 * kX}); });
    CHECK(walker.state().crushed);
    CHECK(distance(walker.position(), 1.7 * kX) < 0.02);
}

}  // namespace cairn::test
