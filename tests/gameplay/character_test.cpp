// A character among things that stand still.
#include "gameplay/walker.hpp"

namespace cairn::test {
namespace {

/// Rises along x from the origin.
void add_ramp(TestWorld& world, double degrees) {
    const Quat tilt = turn(kZ, degrees);
    world.add(Box{{20, 1, 20}}, {.position = rotate(tilt, {20, -1, 0}), .rotation = tilt, .motion = Motion::Static});
}

/// As a box or as triangles.
void add_block(TestWorld& world, const Vec3& half, const Vec3& position, bool mesh) {
    world.add_static(mesh ? Geometry{triangulate(Box{half})} : Box{half}, position);
}

}  // namespace

TEST_CASE("A character falls as g t² / 2, lands, and then stays still") {
    TestWorld world;
    const BodyId floor = world.add_floor();
    Walker walker(world, {.position = {0, 5, 0}});
    walker.stand(0.5);
    CHECK_THAT(walker.position().y, near(5 - kGravity / 8, 1e-9));
    CHECK_FALSE(walker.on_ground());
    walker.stand(1);
    const Vec3 rest = walker.position();
    walker.stand(1);
    CHECK(walker.state().ground == floor);
    CHECK(distance(walker.position(), rest) < 1e-5);
    CHECK_THAT(rest.y, near(0, 1e-3));
}

TEST_CASE("A character jumps to v² / 2g, or to the ceiling") {
    TestWorld world;
    world.add_floor();
    const bool ceiling = GENERATE(false, true);
    if (ceiling) world.add_static(Box{{5, 0.5, 5}}, {0, 2.8, 0});
    Walker walker(world);
    walker.stand(0.1);
    walker.step({.jump_speed = 5});
    double top = 0;
    walker.walk({}, ceiling ? 0.5 : 1.1, [&] { top = worse(top, walker.position().y); });
    CHECK_THAT(top, near(ceiling ? 0.5 : 25 / (2 * kGravity), 2e-3));
    CHECK(walker.on_ground());
}

TEST_CASE("A character jumps through a one-sided floor, and lands on it only if its feet clear it") {
    TestWorld world;
    const double height = GENERATE(0.95, 1.2, 1.3, 1.5, 2.0, 2.15, 3.0);
    const bool is_field = GENERATE(false, true);
    CAPTURE(height, is_field);
    // The ground is in the same mesh as the floor, unless that is a height field.
    Mesh level{{{-9, 0, -9}, {9, 0, -9}, {9, 0, 9}, {-9, 0, 9}}, {{0, 2, 1}, {0, 3, 2}}};
    if (is_field) {
        world.add_static(HeightField{19, std::vector(361, height)}, {-9, 0, -9});
    } else {
        for (int i = 0; i < 4; ++i) level.vertices.push_back(level.vertices[i] + height * kY);
        level.triangles.insert(level.triangles.end(), {{4, 6, 5}, {4, 7, 6}});
    }
    world.add_static(level);
    Walker walker(world);
    walker.stand(0.1);
    walker.step({.velocity = kX, .jump_speed = 5});
    double top = 0;
    walker.walk(kX, 2 - kTimeStep, [&] { top = worse(top, walker.position().y); });
    CHECK_THAT(top, near(25 / (2 * kGravity), 2e-3));
    CHECK(distance(walker.position(), {2, height < top ? height : 0, 0}) < 2e-3);
    CHECK(walker.on_ground());
}

TEST_CASE("A character walks through the back of a one-sided wall at an even pace, and can't go back") {
    TestWorld world;
    world.add_floor();
    world.add_static(Mesh{{{1, -1, -9}, {1, 9, 0}, {1, -1, 9}}, {{0, 1, 2}}});
    Walker walker(world);
    walker.walk(kX, 2, [&] { REQUIRE(length(walker.state().velocity - kX) < 1.2); });
    CHECK_THAT(walker.position().x, near(2, 0.02));
    walker.walk(-kX, 2);
    CHECK_THAT(walker.position().x, near(1.3, 2e-3));
}

TEST_CASE("Terrain that is raised under a character lifts it") {
    TestWorld world;
    const ShapeId terrain = world.add_shape(HeightField{3, std::vector(9, 0.0), 4, 4});
    world.add({.shape = terrain, .position = {-3, 0, -3}, .motion = Motion::Static});
    Walker walker(world);
    walker.stand(0.1);
    world.set_heights(terrain, {0, 0, 3, std::vector(9, 0.5)});
    walker.stand(0.1);
    CHECK(distance(walker.position(), 0.5 * kY) < 2e-3);
}

TEST_CASE("A character goes up and down a 40° slope at its full speed, and rests on it") {
    TestWorld world;
    world.add_floor();
    add_ramp(world, 40);
    Walker walker(world, {.position = {-2, 0, 0}});
    walker.stand(0.1);
    CHECK(walker.walk(4 * kX, 2) == 0);
    // The centre of the foot is a radius from the slope.
    const Vec3 top{6, 6 * std::tan(radians(40)) + 0.3 / std::cos(radians(40)) - 0.3, 0};
    CHECK(distance(walker.position(), top) < 0.01);
    const Vec3 rest = walker.position();
    walker.stand(2);
    CHECK(distance(walker.position(), rest) < 1e-4);
    CHECK(walker.walk(-8 * kX, 1) == 0);
    CHECK(distance(walker.position(), -2 * kX) < 0.01);
}

TEST_CASE("A character can't climb a 55° slope, and slides down it at g sin 55°") {
    TestWorld world;
    world.add_floor();
    add_ramp(world, 55);
    Walker walker(world, {.position = {-2, 0, 0}});
    CHECK(walker.walk({4, 0, 1}, 2) == 0);
    CHECK(distance(walker.position(), {-0.3 * std::tan(radians(27.5)), 0, 2}) < 0.01);

    const Vec3 start = rotate(turn(kZ, 55), {10, 0.3, 0}) - 0.3 * kY;
    walker.teleport(world, start);
    CHECK(walker.walk({}, 1) == 60);
    CHECK_THAT(distance(walker.position(), start), near(kGravity * std::sin(radians(55)) / 2, 0.01));
}

TEST_CASE("A character steps up 0.34 m but not 0.37 m, at any speed and heading") {
    TestWorld world;
    const double height = GENERATE(0.05, 0.2, 0.34, 0.37);
    const double speed = GENERATE(0.3, 2.0, 10.0);
    const double degrees = GENERATE(0.0, 60.0);
    const bool mesh = GENERATE(false, true);
    CAPTURE(height, speed, degrees, mesh);
    world.add_floor();
    add_block(world, {5, height / 2, 10}, {5.5, height / 2, 0}, mesh);
    Walker walker(world);
    CHECK(walker.walk(speed * heading(degrees), 2 / speed) == 0);
    CHECK_THAT(walker.position().y, near(height < 0.35 ? height : 0, 2e-3));
    CHECK_THAT(walker.position().x, near(height < 0.35 ? 2 * heading(degrees).x : 0.2, 0.02));
}

TEST_CASE("A character keeps to the stairs both ways, and falls from a ledge") {
    TestWorld world;
    const bool mesh = GENERATE(false, true);
    world.add_floor();
    for (int i = 0; i < 10; ++i) add_block(world, {3, 0.1, 1}, {4 + 0.25 * i, 0.1 + 0.2 * i, 0}, mesh);
    Walker walker(world);
    CHECK(walker.walk(3 * kX, 1.5) == 0);
    CHECK(distance(walker.position(), {4.5, 2, 0}) < 0.05);
    CHECK(walker.walk(-3 * kX, 1.5) == 0);
    CHECK(length(walker.position()) < 0.1);
    walker.walk(3 * kX, 1.5);
    CHECK(walker.walk(3 * kZ, 1.5) > 20);
    CHECK_THAT(walker.position().y, near(0, 1e-3));
}

TEST_CASE("Seams in a floor and a wall don't slow a character that slides along them") {
    TestWorld world;
    const bool mesh = GENERATE(false, true);
    if (mesh) world.add_static(HeightField{60, std::vector(600, 0.0), 0.25, 0.25}, {-1, 0, -1});
    for (int i = 0; i < 12; ++i) {
        if (!mesh) add_block(world, {0.5, 0.5, 2}, {double(i), -0.5, 0}, false);
        add_block(world, {0.5, 2, 0.5}, {double(i), 2, 1}, mesh);
    }
    Walker walker(world);
    CHECK(walker.walk({5, 0, 2}, 2) == 0);
    CHECK(distance(walker.position(), {10, 0, 0.2}) < 5e-3);
}

TEST_CASE("A character crosses rough terrain without being held or leaving it") {
    TestWorld world;
    HeightField field{41, {}, 0.5, 0.5};
    for (int i = 0; i < 41 * 41; ++i) field.heights.push_back(0.1 * std::sin(i * i * 0.37));
    world.add_static(field, {-10, 0, -10});
    const Vec3 way = heading(GENERATE(0.0, 45.0, 110.0, 200.0, 315.0));
    Walker walker(world, {.position = 0.3 * kY});
    walker.stand(0.5);
    CHECK(walker.walk(4 * way, 2) == 0);
    CHECK_THAT(dot(walker.position(), way), near(8, 0.05));
}

TEST_CASE("A character comes to rest in a sharp corner, and walks out of it") {
    TestWorld world;
    world.add_floor();
    for (const double side : {-1.0, 1.0}) {
        const Quat angle = turn(kY, 15 * side);
        world.add(Box{{8, 2, 0.5}},
                  {.position = rotate(angle, {0, 2, 0.5 * side}), .rotation = angle, .motion = Motion::Static});
    }
    Walker walker(world, {.position = {-4, 0, 0.3}});
    walker.walk(4 * kX, 1.5);
    const Vec3 corner{-0.3 / std::sin(radians(15)), 0, 0};
    walker.walk(4 * kX, 0.5, [&] { REQUIRE(distance(walker.position(), corner) < 2e-3); });
    walker.walk(-4 * kX, 0.5);
    CHECK(distance(walker.position(), corner - 2 * kX) < 2e-3);
}

TEST_CASE("A character in a steep gully walks along it and can jump") {
    TestWorld world;
    add_ramp(world, 60);
    const Quat tilt = turn(kZ, -60);
    world.add(Box{{20, 1, 20}}, {.position = rotate(tilt, {-20, -1, 0}), .rotation = tilt, .motion = Motion::Static});
    Walker walker(world, {.position = {0.3, 2, 0}});
    walker.stand(1.5);
    CHECK(walker.walk(2 * kZ, 1) == 0);
    CHECK(distance(walker.position(), {0, 0.3, 2}) < 5e-3);
    walker.step({.jump_speed = 5});
    walker.stand(0.5);
    CHECK(walker.position().y > 1.5);
}

TEST_CASE("A character that is steered about jagged ground never hangs in the air") {
    TestWorld world;
    HeightField field{41, {}, 0.5, 0.5};
    for (int i = 0; i < 41 * 41; ++i) field.heights.push_back(0.5 * std::sin(i * i * 0.37));
    world.add_static(field, {-10, 0, -10});
    Walker walker(world);
    for (int trial = 0; trial < 40; ++trial) {
        CAPTURE(trial);
        walker.teleport(world, kY + 0.1 * trial * heading(100 * trial));
        CHECK(walker.walk(trial % 4 * heading(37 * trial), 1.5) < 85);
    }
}

TEST_CASE("A character that lands against a wall on a slope reaches the ground") {
    TestWorld world;
    add_ramp(world, 20);
    world.add_static(Box{{1, 9, 9}}, 6 * kX);
    Walker walker(world, {.position = {4.7, 3, 0}});
    walker.walk(8 * kX, 1);
    CHECK(walker.on_ground());
    CHECK_THAT(walker.position().y, near(4.7 * std::tan(radians(20)) + 0.3 / std::cos(radians(20)) - 0.3, 2e-3));
}

TEST_CASE("A character gets out of an overlap by the shortest way") {
    TestWorld world;
    world.add_floor();
    world.add_static(Box{{1, 3, 3}}, {1, 3, 0});
    Walker walker(world, {.position = {0.2, -0.2, 0}});
    walker.stand(0.1);
    CHECK(distance(walker.position(), -0.3 * kX) < 2e-3);
    CHECK(walker.on_ground());
}

TEST_CASE("A thin wall stops a character at 300 m/s") {
    TestWorld world;
    world.add_floor();
    add_block(world, {0.01, 3, 3}, {7.01, 3, 0}, GENERATE(false, true));
    Walker walker(world);
    walker.walk(300 * kX, 0.1);
    CHECK(distance(walker.position(), 6.7 * kX) < 2e-3);
}

TEST_CASE("A character crouches into a tunnel, and can't stand up there") {
    TestWorld world;
    world.add_floor();
    world.add_static(Box{{1, 1, 3}}, {2, 2.2, 0});
    Walker walker(world);
    walker.walk(2 * kX, 1);
    CHECK_THAT(walker.position().x, near(0.7, 2e-3));
    REQUIRE(walker.set_height(world, 1));
    walker.walk(2 * kX, 0.5);
    CHECK_FALSE(walker.set_height(world, 1.8));
    walker.walk(2 * kX, 1);
    CHECK(walker.set_height(world, 1.8));
    CHECK(distance(world.position(walker.body()), {3.7, 0.9, 0}) < 2e-3);
}

TEST_CASE("A character stands along any up") {
    TestWorld world({.gravity = -kGravity * kZ});
    world.add_static(Box{{9, 9, 1}}, -kZ);
    Walker walker(world, {.position = kZ, .up = 2 * kZ});
    walker.walk(kY, 2);
    CHECK(distance(walker.position(), 2 * kY) < 2e-3);
    CHECK_THAT(world.extent(walker.body()).high.z, near(1.8, 0.02));
}

TEST_CASE("A character refuses bad input, and changes nothing") {
    TestWorld world;
    CHECK_THROWS_WITH(Character(world, {.height = 0.5}), says("height"));
    CHECK_THROWS_WITH(Character(world, {.up = {}}), says("up"));
    CHECK_THROWS_WITH(Character(world, {.max_slope = 45}), says("max_slope"));
    CHECK_THROWS_WITH(Character(world, {.grip = -1}), says("grip"));
    CHECK(world.World::bodies().empty());
    Character character(world, {});
    CHECK_THROWS_WITH(character.move(world, {.velocity = {std::nan(""), 0, 0}}, kTimeStep), says("velocity"));
    CHECK_THROWS_AS(character.move(world, {}, -kTimeStep), Error);
    CHECK(character.state() == CharacterState{});
    character.remove(world);
    CHECK_THROWS_WITH(character.move(world, {}, kTimeStep), says("not in this world"));
}

}  // namespace cairn::test
