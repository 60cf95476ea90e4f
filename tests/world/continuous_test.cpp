// Fast bodies hit what they should, and nothing else.
#include "support/random.hpp"
#include "support/world.hpp"
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

const std::vector<Geometry> kShots{Sphere{0.03}, Box{{0.02, 0.04, 0.08}}, Capsule{0.015, 0.12}, Cylinder{0.06, 0.01},
                                   box_hull({0.03, 0.03, 0.06})};

TEST_CASE("No spinning shot passes through a thin sheet", "[continuous]") {
    TestWorld world(kWeightless);
    const int shot = GENERATE(range(0, 5));
    const bool mesh = GENERATE(false, true);
    const Motion motion = GENERATE(Motion::Static, Motion::Kinematic);
    CAPTURE(shot, mesh, motion);
    const Geometry sheet =
        mesh ? Geometry{level_mesh(marks(-400, 100, 9), marks(-400, 100, 9))} : Box{{400, 0.004, 400}};
    const BodyId wall =
        world.add(sheet, {.motion = motion, .velocity = {0, motion == Motion::Kinematic ? 25.0 : 0, 0}});
    TestRandom random(shot);
    for (const double z : marks(-100, 25, 8)) {
        world.add(kShots[shot], {.position = {0, random.between(3, 9), z},
                                 .rotation = random.rotation(),
                                 .velocity = {random.between(-100, 100), -random.between(40, 500), 0},
                                 .angular_velocity = random.vector(40)});
    }
    world.run(0.5);
    for (const BodyId body : world.bodies()) {
        if (body != wall) CHECK(world.position(body).y > world.position(wall).y);
    }
}

TEST_CASE("A bullet gives a free plate its share of momentum", "[continuous]") {
    TestWorld world(kWeightless);
    const BodyId plate = world.add(Box{{0.005, 0.5, 0.5}}, {.mass = 2});
    const BodyId bullet = world.add(Sphere{0.01}, {.position = {-17, 0, 0}, .mass = 0.02, .velocity = {606, 0, 0}});
    world.run(0.5);
    CHECK_THAT(world.velocity(plate).x, near(6, 0.06));
    CHECK(world.position(bullet).x < world.position(plate).x);
}

TEST_CASE("Unequal shots that meet head on leave at their common speed", "[continuous]") {
    TestWorld world(kWeightless);
    const BodyId left =
        world.add(Box{{0.05, 0.05, 0.05}}, {.position = {-9, 0, 0}, .mass = 3, .velocity = {120, 0, 0}});
    const BodyId right = world.add(Sphere{0.04}, {.position = {14, 0, 0}, .mass = 1, .velocity = {-320, 0, 0}});
    world.run(0.25);
    CHECK_THAT(world.velocity(left).x, near(10, 0.1));
    CHECK_THAT(world.velocity(right).x, near(10, 0.1));
    CHECK_THAT(world.position(right).x - world.position(left).x, near(0.09, 0.04));
}

TEST_CASE("A bat swung at 48 m/s at its tip hits the ball", "[continuous]") {
    TestWorld world(kWeightless);
    const Motion motion = GENERATE(Motion::Kinematic, Motion::Dynamic);
    const double degrees = GENERATE(25, 70, 100, 155);
    CAPTURE(motion, degrees);
    world.add(Box{{1.2, 0.03, 0.03}}, {.motion = motion, .mass = 500, .angular_velocity = {0, -40, 0}});
    const BodyId ball = world.add(Sphere{0.04}, {.position = heading(degrees), .mass = 0.15});
    world.run(0.2);
    // With no bounce it takes the bat's 40 m/s there, and slides out along it at no more than √(1.24² - 1) · 40 m/s.
    CHECK(world.speed(ball) > 38);
    CHECK(world.speed(ball) < 60);
    CHECK(dot(world.velocity(ball), heading(degrees + 90)) > 30);
}

TEST_CASE("A shot that passes three centimetres from a post feels nothing", "[continuous]") {
    TestWorld world(kWeightless);
    const int post = GENERATE(range(0, 4));
    const Motion motion = GENERATE(Motion::Static, Motion::Dynamic);
    const bool cube = GENERATE(false, true);
    CAPTURE(post, motion, cube);
    const std::vector<Geometry> posts{Sphere{0.3}, Box{{0.3, 2, 0.3}}, Cylinder{0.3, 2}, Capsule{0.3, 2}};
    world.add(posts[post], {.motion = motion});
    const Geometry shape = cube ? Geometry{Box{{0.06, 0.06, 0.06}}} : Sphere{0.06};
    const BodyId shot = world.add(shape, {.position = {-7.3, 0, 0.39}, .velocity = {170, 0, 0}});
    world.run(0.2);
    CHECK(distance(world.velocity(shot), {170, 0, 0}) < 0.01);
}

TEST_CASE("Shots that cross one point at different times within a step miss", "[continuous]") {
    TestWorld world(kWeightless);
    const BodyId first = world.add(Sphere{0.1}, {.position = {-1, 0, 0}, .velocity = {240, 0, 0}});
    world.add(Sphere{0.1}, {.position = {0, 0, -3}, .velocity = {0, 0, 240}});
    world.run(0.1);
    CHECK(distance(world.velocity(first), {240, 0, 0}) < 0.01);
}

TEST_CASE("A ball that a shot knocks towards a thin wall stays on its side", "[continuous]") {
    TestWorld world(kWeightless);
    const double gap = GENERATE(0.1, 0.6, 2.0);
    const double restitution = GENERATE(0.0, 0.8);
    CAPTURE(gap, restitution);
    world.add_static(Box{{0.005, 90, 90}}, {gap, 0, 0});
    const BodyId ball = world.add(Sphere{0.05}, {.mass = 1}, {.restitution = restitution});
    const BodyId shot = world.add(Sphere{0.05}, {.position = {-5, 0.02, 0}, .mass = 3, .velocity = {200, 0, 0}});
    world.run(0.3);
    CHECK(world.position(ball).x < gap);
    CHECK(world.position(shot).x < gap);
}

TEST_CASE("Fast bouncing balls stay in a thin closed box", "[continuous]") {
    TestWorld world(kWeightless);
    for (const double side : {-1.0, 1.0}) {
        world.add_static(Box{{0.005, 1.1, 1.1}}, side * kX);
        world.add_static(Box{{1.1, 0.005, 1.1}}, side * kY);
        world.add_static(Box{{1.1, 1.1, 0.005}}, side * kZ);
    }
    TestRandom random(3);
    for (const double x : marks(-0.75, 0.3, 6))
        world.add(Sphere{0.05}, {.position = {x, 0, 0}, .velocity = random.vector(120)}, {.restitution = 0.95});
    world.run(2);
    for (const BodyId body : std::span(world.bodies()).last(6)) {
        const Vec3 at = world.position(body);
        CHECK(std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) < 1);
    }
}

}  // namespace
}  // namespace cairn::test
