// Friction, rolling and conveyors.
#include "support/world.hpp"
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

TEST_CASE("A sliding body stops straight ahead after v^2 / (2 mu g) in any heading", "[friction]") {
    TestWorld world;
    const double degrees = GENERATE(10, 123, 225, 290);
    const bool disc = GENERATE(false, true);
    CAPTURE(degrees, disc);
    world.add_floor({.friction = 0.8});
    const Geometry shape = disc ? Geometry{Cylinder{0.4, 0.06}} : Box{{0.45, 0.06, 0.3}};
    const BodyId body =
        world.add(shape, {.position = {0, 0.06, 0}, .rotation = turn(kY, 31), .velocity = 7 * heading(degrees)},
                  {.friction = 0.2});
    world.run(2.5);
    const double reach = 49 / (2 * 0.4 * kGravity);
    CHECK(distance(world.position(body), reach * heading(degrees) + 0.06 * kY) < reach / 100);
}

// How far a ring goes when Coulomb's law acts at each of its points. `gyration` is its moment of inertia over its mass.
double slide_of_ring(double radius, double gyration, double speed, double spin, double friction) {
    constexpr double kStep = 1e-3;
    const std::vector<double> points = marks(0, 10, 36);
    double reach = 0;
    for (; speed > 0.01; reach += speed * kStep) {
        Vec3 force{};
        double torque = 0;
        for (const double degrees : points) {
            const Vec3 slip = speed * kX + cross(spin * kY, radius * heading(degrees));
            const Vec3 drag = -friction * kGravity / (double(points.size()) * length(slip)) * slip;
            force = force + drag;
            torque += cross(radius * heading(degrees), drag).y;
        }
        speed += force.x * kStep;
        spin += torque / gyration * kStep;
    }
    return reach;
}

TEST_CASE("A spinning puck slides as far as Coulomb's law at its rim says", "[friction]") {
    TestWorld world;
    const double spin = GENERATE(5, 20, 60);
    CAPTURE(spin);
    world.add_floor({.friction = 0.2});
    const BodyId puck =
        world.add(Cylinder{0.2, 0.01}, {.position = 0.01 * kY, .velocity = 2 * kX, .angular_velocity = spin * kY},
                  {.friction = 0.2});
    world.run(5);
    const double reach = slide_of_ring(0.2, 0.02, 2, spin, 0.2);
    CHECK_THAT(world.position(puck).x, near(reach, 0.05 * reach));
}

TEST_CASE("A ball that is wedged between two walls stops spinning", "[friction]") {
    TestWorld world;
    for (const double side : {-1.0, 1.0})
        world.add(Box{{0.1, 1, 1}}, {.position = side * 0.299 * kX, .motion = Motion::Static});
    const BodyId ball = world.add(Sphere{0.2}, {.angular_velocity = 3 * kX});
    world.run(10);
    CHECK(world.activity(ball).asleep);
    CHECK(std::abs(world.position(ball).y) < 0.05);
}

TEST_CASE("Just below the angle of friction a stack does not creep", "[friction]") {
    TestWorld world(on_slope(33, 50));  // tan 33° = 0.65
    world.add_floor({.friction = 0.7});
    world.add(Box{{0.8, 0.1, 0.7}}, {.position = {0, 0.1, 0}}, {.friction = 0.7});
    world.add(Cylinder{0.4, 0.1}, {.position = {0, 0.3, 0}}, {.friction = 0.7});
    world.run(30);
    CHECK(world.drift() < 0.002);
    CHECK(world.top_speed() < 1e-4);
}

TEST_CASE("Above the angle of friction a crate gains g (sin - mu cos)", "[friction]") {
    TestWorld world(on_slope(24, 200));
    world.add_floor({.friction = 0.9});
    const BodyId crate = world.add(Box{{0.3, 0.1, 0.4}}, {.position = {0, 0.1, 0}}, {.friction = 0.1});
    world.run(2);
    const double speed = 2 * kGravity * (std::sin(radians(24)) - 0.3 * std::cos(radians(24)));
    CHECK(distance(world.velocity(crate), speed * heading(200)) < speed / 100);
}

TEST_CASE("Round bodies roll straight down a slope at the rate that their inertia sets", "[friction]") {
    TestWorld world(on_slope(17));
    world.add_floor();
    const auto lay = [&](const Geometry& shape, double z) {
        return world.add(shape, {.position = {0, 0.2, z}, .rotation = turn(kX, 90)});
    };
    const BodyId ball = lay(Sphere{0.2}, 0);
    const BodyId log = lay(Cylinder{0.2, 0.9}, 3);
    const BodyId wheel = lay(Cylinder{0.2, 0.04}, 6);
    world.run(3);
    const double sliding = 4.5 * kGravity * std::sin(radians(17));
    CHECK_THAT(world.position(ball).x, near(sliding * 5 / 7, sliding / 100));
    CHECK_THAT(world.position(log).x, near(sliding * 2 / 3, sliding / 100));
    CHECK_THAT(world.position(wheel).x, near(sliding * 2 / 3, sliding / 100));
    CHECK_THAT(world.position(log).z, near(3, 0.01));
    CHECK_THAT(world.position(wheel).z, near(6, 0.01));
    CHECK_THAT(world.position(wheel).y, near(0.2, 0.003));
}

TEST_CASE("A skidding ball ends up rolling at five sevenths of its speed", "[friction]") {
    TestWorld world;
    world.add_floor();
    const BodyId ball = world.add(Sphere{0.11}, {.position = {0, 0.11, 0}, .velocity = 7 * heading(40)});
    world.run(3);
    CHECK(distance(world.velocity(ball), 5 * heading(40)) < 0.05);
    CHECK_THAT(length(world.angular_velocity(ball)), near(5 / 0.11, 0.5));
}

TEST_CASE("Rolling resistance slows a ball at 5/7 g b / r and then holds it", "[friction]") {
    TestWorld world(kAwake);
    world.add_floor();
    const BodyId ball = world.add(
        Sphere{0.25},
        {.position = {0, 0.25, 0}, .velocity = 2 * heading(65), .angular_velocity = 8 * cross(kY, heading(65))},
        {.rolling_resistance = 0.02});
    world.run(6);
    const double reach = 4 / (2 * 5.0 / 7 * kGravity * 0.02 / 0.25);
    CHECK(distance(world.position(ball), reach * heading(65) + 0.25 * kY) < reach / 50);
    CHECK(world.speed(ball) < 1e-3);
}

TEST_CASE("A turned conveyor brings a parcel up to speed at mu g", "[friction]") {
    TestWorld world;
    world.add(
        Box{{20, 0.5, 2}},
        {.position = {0, -0.5, 0}, .rotation = turn(kY, -35), .motion = Motion::Static, .surface_velocity = {3, 0, 0}},
        {.friction = 0.3});
    const BodyId parcel = world.add(Box{{0.2, 0.1, 0.3}}, {.position = {0, 0.1, 0}}, {.friction = 0.3});
    world.run(2);
    CHECK(distance(world.velocity(parcel), 3 * heading(35)) < 0.005);
    CHECK(distance(world.position(parcel), (6 - 9 / (2 * 0.3 * kGravity)) * heading(35) + 0.1 * kY) < 0.03);
}

TEST_CASE("Damping slows speed and spin as exp(-ct) at any count of substeps", "[friction]") {
    const int substeps = GENERATE(0, 1, 40);
    TestWorld world({.gravity = {}, .substeps = substeps});
    const BodyId cube = world.add(
        Box{}, {.velocity = {0, 0, 30}, .angular_velocity = {4, 0, 0}, .linear_damping = 2, .angular_damping = 0.7});
    world.run(1.5);
    CHECK_THAT(world.velocity(cube).z / (30 * std::exp(-3)), near(1, 0.01));
    CHECK_THAT(world.angular_velocity(cube).x / (4 * std::exp(-1.05)), near(1, 0.01));
}

TEST_CASE("A crate rides a turntable round without wandering outwards", "[friction]") {
    TestWorld world;
    world.add(Cylinder{3, 0.1}, {.position = {0, -0.1, 0}, .motion = Motion::Kinematic, .angular_velocity = kY});
    const BodyId crate =
        world.add(Box{{0.2, 0.1, 0.2}}, {.position = {2, 0.1, 0}, .velocity = {0, 0, -2}, .angular_velocity = kY});
    world.run(10);
    CHECK(distance(world.position(crate), {2 * std::cos(10), 0.1, -2 * std::sin(10)}) < 0.05);
}

}  // namespace
}  // namespace cairn::test
