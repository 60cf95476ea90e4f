#include "support/world.hpp"

namespace cairn::test {
namespace {

double length_in(const std::vector<DebugLine>& lines, const Colour& colour) {
    double sum = 0;
    for (const DebugLine& line : lines) sum += line.colour == colour ? distance(line.from, line.to) : 0;
    return sum;
}

}  // namespace

TEST_CASE("A box is drawn as its twelve edges, and so are its bounds") {
    TestWorld world;
    world.add(Box{{1, 2, 3}}, {.position = 5 * kX, .rotation = turn(kZ, 45)});
    const std::vector<DebugLine> lines = debug_lines(world, {.bounds = true});
    CHECK(lines.size() == 24);
    CHECK_THAT(length_in(lines, debug_colour::kAwake), near(48, 1e-4));
    CHECK_THAT(length_in(lines, debug_colour::kBounds), near(4 * (6 + 6 * std::sqrt(2)), 1e-4));
    for (const DebugLine& line : debug_lines(world)) CHECK_THAT(distance(line.to, 5 * kX), near(std::sqrt(14), 1e-5));
    CHECK(debug_lines(world, {.region = Extent{{-1, -1, -1}, {1, 1, 1}}}).empty());
}

TEST_CASE("Every kind of shape is drawn") {
    TestWorld world;
    world.add_static(GENERATE(as<Geometry>{}, Sphere{}, Capsule{}, Cylinder{}, Hull{{{}, kX, kY, kZ}}, Plane{},
                              triangulate(Box{}), HeightField{2, {0, 0, 0, 0}}, Compound{{{Box{}}, {Sphere{}, kX}}}));
    CHECK(length_in(debug_lines(world), debug_colour::kStatic) > 4);
}

TEST_CASE("The lines of a 2 kg crate on a 20° slope show 18.44 N and 6.71 N") {
    TestWorld world(on_slope(20));
    world.add_floor();
    world.add(Box{}, {.position = 0.5 * kY, .mass = 2});
    world.run(1);
    const std::vector<DebugLine> lines = debug_lines(world, {.contacts = true, .metres_per_newton = 1});
    CHECK_THAT(length_in(lines, debug_colour::kNormalForce), near(18.44, 0.02));
    CHECK_THAT(length_in(lines, debug_colour::kFriction), near(6.71, 0.02));
}

TEST_CASE("A disabled body is not drawn, and nor are its joints") {
    TestWorld world;
    const BodyId bob = world.add(Sphere{});
    world.add_joint(DistanceJoint{.body_b = bob, .anchor_a = 3 * kY});
    const DebugView all{.bounds = true, .joints = true};
    CHECK_FALSE(debug_lines(world, all).empty());
    world.set_enabled(bob, false);
    CHECK(debug_lines(world, all).empty());
}

TEST_CASE("A fluid is drawn as a sensor is") {
    TestWorld world;
    world.add(Box{}, {.motion = Motion::Static, .fluid = Fluid{}});
    CHECK_THAT(length_in(debug_lines(world), debug_colour::kSensor), near(12, 1e-4));
}

TEST_CASE("A rod is drawn from the world through its anchors to the body's centre") {
    TestWorld world;
    const BodyId bob = world.add(Sphere{});
    world.add_joint(DistanceJoint{.body_b = bob, .anchor_a = 3 * kY, .anchor_b = 0.5 * kY});
    const std::vector<DebugLine> lines = debug_lines(world, {.shapes = false, .joints = true, .cross_size = 0});
    CHECK(lines.size() == 2);
    CHECK_THAT(length_in(lines, debug_colour::kJoint), near(3, 1e-5));
}

}  // namespace cairn::test
