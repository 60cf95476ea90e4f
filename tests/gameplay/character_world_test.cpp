// A character among things that move.
#include "gameplay/walker.hpp"

namespace cairn::test {

TEST_CASE("A character rides a platform with no lag, and keeps its velocity in a jump") {
    TestWorld world;
    const Vec3 velocity = GENERATE(Vec3{3, 0, 0}, Vec3{1, 4, 0}, Vec3{0, -4, 2});
    const BodyId platform = world.add(Box{{1, 0.5, 1}}, {.position = -0.5 * kY, .motion = Motion::Kinematic});
    Walker walker(world);
    walker.stand(0.1);
    world.set_velocity(platform, {velocity});
    CHECK(walker.walk({}, 2) == 0);
    CHECK(distance(walker.position(), 2 * velocity) < 2e-3);
    walker.step({.jump_speed = 4});
    CHECK(walker.walk({}, 2) > 40);
    CHECK(distance(walker.position(), world.position(platform) + 0.5 * kY) < 0.1);
    CHECK(walker.state().ground == platform);
}

TEST_CASE("A character stays on a platform that is moved by targets") {
    TestWorld world;
    const BodyId platform = world.add(Box{{1, 0.5, 1}}, {.position = -0.5 * kY, .motion = Motion::Kinematic});
    Walker walker(world);
    walker.stand(0.1);
    for (int i = 1; i <= 240; ++i) {
        const Vec3 top = std::sin(i * kTimeStep * 2) * Vec3{2, 1, 0};
        world.move_kinematic(platform, {top - 0.5 * kY});
        walker.step({});
        REQUIRE(walker.on_ground());
        REQUIRE(distance(walker.position(), top) < 2e-3);
    }
}

TEST_CASE("A platform that is turned by a target turns its rider in the same step") {
    TestWorld world;
    const BodyId platform = world.add(Box{{4, 0.5, 4}}, {.position = -0.5 * kY, .motion = Motion::Kinematic});
    Walker walker(world, {.position = 3 * kX});
    walker.stand(0.1);
    world.move_kinematic(platform, {-0.5 * kY, rotation_about(kY, 0.05)});
    walker.step({});
    CHECK_THAT(walker.state().turn, near(0.05, 1e-6));
    CHECK(distance(walker.position(), rotate(rotation_about(kY, 0.05), 3 * kX)) < 2e-3);
}

TEST_CASE("A character that crouches before or after its move keeps its body with it") {
    TestWorld world;
    world.add_floor();
    Walker walker(world);
    walker.walk(3 * kX, 0.5);
    REQUIRE(walker.set_height(world, 1.4));
    walker.move(world, {.velocity = 3 * kX}, kTimeStep);
    REQUIRE(walker.set_height(world, 1));
    world.run(0.5);
    CHECK(walker.height() == 1);
    CHECK(distance(world.position(walker.body()), walker.position() + 0.5 * kY) < 1e-4);
}

TEST_CASE("A character passes through what its body may not collide with") {
    TestWorld world;
    world.add_floor();
    Walker walker(world);
    const Box wall{{0.1, 2, 2}};
    world.add(wall, {.position = kX, .motion = Motion::Static, .mask = 2});
    world.add_joint(IgnoredPair{walker.body(), world.add_static(wall, 2 * kX)});
    world.add_static(wall, 4 * kX);
    walker.walk(3 * kX, 2);
    CHECK_THAT(walker.position().x, near(3.6, 0.01));
}

TEST_CASE("A turntable takes a character round a full circle") {
    TestWorld world;
    world.add(Cylinder{4, 0.5}, {.position = -0.5 * kY, .motion = Motion::Kinematic, .angular_velocity = kPi / 2 * kY});
    Walker walker(world, {.position = 3 * kX});
    double turned = 0;
    walker.walk({}, 4, [&] { turned += walker.state().turn; });
    CHECK(distance(walker.position(), 3 * kX) < 2e-3);
    CHECK_THAT(turned, near(2 * kPi, 1e-4));
}

TEST_CASE("A conveyor carries a character as far as a wall") {
    TestWorld world;
    world.add(Box{{9, 1, 9}}, {.position = -kY, .motion = Motion::Static, .surface_velocity = 2 * kX});
    world.add_static(Box{{1, 2, 2}}, {4, 2, 0});
    Walker walker(world);
    walker.stand(1);
    CHECK_THAT(walker.position().x, near(2, 1e-3));
    walker.stand(1);
    CHECK_THAT(walker.position().x, near(2.7, 2e-3));
}

TEST_CASE("A moving wall shoves a character, and one whose ground is removed falls") {
    TestWorld world;
    const BodyId floor = world.add_floor();
    world.add(Box{{0.5, 2, 2}}, {.position = {-1.5, 2, 0}, .motion = Motion::Kinematic, .velocity = kX});
    Walker walker(world);
    walker.stand(3);
    CHECK_THAT(walker.position().x, near(2.3, 0.02));
    world.remove_body(floor);
    walker.stand(1);
    CHECK_THAT(walker.position().y, near(-kGravity / 2, 0.01));
}

TEST_CASE("400 N pushes a 40 kg crate, which needs 235 N, but not one of 80 kg") {
    TestWorld world;
    const double mass = GENERATE(1.0, 40.0, 80.0);
    CAPTURE(mass);
    world.add_floor();
    const BodyId crate = world.add(Box{}, {.position = {1, 0.5, 0}, .mass = mass});
    Walker walker(world);
    walker.walk(kX, 3, [&] { REQUIRE(world.speed(crate) < 1.05); });
    if (mass < 50) CHECK(world.position(crate).x > 3.3);
    if (mass > 50) CHECK_THAT(world.position(crate).x, near(1, 5e-3));
    CHECK_THAT(world.position(crate).x - walker.position().x, near(0.8, 0.03));
}

TEST_CASE("A character pushes a 200 kg crate on ice at 2 m/s²") {
    TestWorld world;
    world.add_floor({.friction = 0});
    const BodyId crate = world.add(Box{}, {.position = {0.8, 0.5, 0}, .mass = 200});
    Walker walker(world);
    walker.walk(5 * kX, 1);
    CHECK_THAT(world.velocity(crate).x, near(2, 0.05));
}

TEST_CASE("A character of 80 kg weighs on a hanging platform") {
    TestWorld world;
    const BodyId platform = world.add(Box{{1, 0.1, 1}}, {.position = -0.1 * kY, .mass = 20});
    world.add_joint(SliderJoint{.body_b = platform, .axis = kY, .spring = Spring{.stiffness = 5000, .damping = 600}});
    Walker walker(world);
    walker.stand(3);
    CHECK_THAT(walker.position().y, near(-100 * kGravity / 5000, 3e-3));
}

TEST_CASE("Sensors and rays see a character, and a sensor does not stop it") {
    TestWorld world;
    world.add_floor();
    world.add(Box{}, {.position = {2, 1, 0}, .motion = Motion::Static, .sensor = true});
    Walker walker(world);
    int entered = 0, left = 0;
    walker.walk(2 * kX, 2, [&] {
        for (const SensorEvent& event : world.events().sensors_entered) entered += int(event.visitor == walker.body());
        left += int(world.events().sensors_left.size());
    });
    CHECK(entered == 1);
    CHECK(left == 1);
    const std::optional<Hit> hit = world.cast_ray({.origin = {4, 5, 0}});
    REQUIRE(hit);
    CHECK(hit->body == walker.body());
    CHECK_THAT(hit->point.y, near(1.8, 0.02));
}

TEST_CASE("A copy of a character goes on from a restore with the same bits") {
    TestWorld world;
    world.add_floor();
    for (int i = 0; i < 4; ++i) world.add(Box{{0.3, 0.3, 0.3}}, {.position = {1.0 + i, 0.3, 0.1 * i}, .mass = 5});
    Character character(world, {});
    const auto play = [](World& in, Character& player) {
        for (int i = 0; i < 60; ++i) {
            player.move(in, {.velocity = 2 * kX, .jump_speed = i == 40 ? 4.0 : 0.0}, kTimeStep);
            in.step(kTimeStep);
        }
    };
    play(world, character);
    World other({.device = DeviceKind::Cpu, .precision = world.precision(), .threads = 1});
    other.restore(world.save());
    Character copy = character;
    play(world, character);
    play(other, copy);
    CHECK(copy.state() == character.state());
    CHECK(other.hash() == world.hash());
}

}  // namespace cairn::test
