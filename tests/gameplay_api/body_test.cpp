// Adding, removing, redefining and pushing bodies.
#include <unordered_set>

#include "helpers.hpp"

namespace cairn::test {
namespace {

TEST_CASE("A removed body's index is used again but its handle stays stale", "[bodies]") {
    TestWorld world;
    const ShapeId shape = world.add_shape(Sphere{});
    const BodyId first = world.add_body({.shape = shape, .velocity = {5, 0, 0}, .user_data = 7});
    world.apply_force({first, {1e6, 0, 0}});
    if (GENERATE(false, true)) world.run(0.1);
    world.remove_body(first);
    CHECK(world.World::bodies().empty());
    CHECK(!world.body_at(first.index));
    CHECK(world.poses()[first.index].rotation == std::array<float, 4>{});
    world.step(kTimeStep);
    const BodyId second = world.add_body({.shape = shape, .user_data = 8});
    CHECK(second.index == first.index);
    CHECK(!world.contains(first));
    CHECK(world.user_data(second) == 8);
    CHECK_THROWS_WITH(world.position(first), says("stale"));
    CHECK_THROWS_WITH(world.remove_body(first), says("stale"));
    world.run(1);
    CHECK(distance(world.velocity(second), -kGravity * kY) < 1e-3);
    CHECK(world.statistics().bodies == 1);
}

TEST_CASE("A list with one bad item changes nothing", "[bodies]") {
    TestWorld world;
    const BodyId body = world.add(Sphere{});
    const ShapeId shape = world.definition(body).shape;
    const std::uint64_t before = world.hash();
    CHECK_THROWS_WITH(world.add_bodies(std::vector<BodyDef>{{.shape = shape}, {.shape = shape, .mass = -1}}),
                      says("defs[1]"));
    CHECK_THROWS_WITH(world.remove_bodies(std::vector{body, body}), says("twice"));
    CHECK_THROWS_WITH(world.apply_impulse(std::vector<Push>{{body, kX}, {body, {NAN, 0, 0}}}), says("pushes[1]"));
    CHECK_THROWS_WITH(world.teleport(std::vector{body}, std::vector<Pose>{}), says("needs 1"));
    CHECK_THROWS_WITH(world.move_kinematic(body, {}), says("not kinematic"));
    CHECK(world.hash() == before);
}

TEST_CASE("A teleported body keeps its velocity and passes through what lies between", "[bodies]") {
    TestWorld world(kWeightless);
    const BodyId between = world.add(Box{}, {.position = {5, 0, 0}});
    const BodyId body = world.add(Compound{{{Box{}, {0, 2, 0}}}}, {.position = {0, -2, 0}, .velocity = kZ});
    world.step(kTimeStep);
    world.teleport(body, {{10, 0, 0}, turn(kZ, 90)});
    CHECK(distance(world.position(body), {10, 0, 0}) < 1e-6);
    CHECK(distance(0.5 * (world.extent(body).low + world.extent(body).high), {8, 0, 0}) < 1e-5);
    world.run(1);
    CHECK(distance(world.position(body), {10, 0, 1}) < 1e-4);
    CHECK_THAT(world.poses()[body.index].position[0], near(10, 1e-4));
    CHECK(world.speed(between) == 0);
}

TEST_CASE("A height field's extent is that of its samples", "[bodies]") {
    TestWorld world;
    const BodyId ground = world.add(HeightField{2, {2, 3, 5, 4}, 10, 6},
                                    {.position = kY, .rotation = turn(kY, 90), .motion = Motion::Static});
    CHECK(distance(world.extent(ground).low, {0, 3, -10}) < 1e-4);
    CHECK(distance(world.extent(ground).high, {6, 6, 0}) < 1e-4);
}

TEST_CASE("A body stops and goes on as its motion type changes", "[bodies]") {
    TestWorld world;
    world.add_floor();
    const BodyId body = world.add(Box{}, {.position = {0, 3, 0}, .motion = Motion::Static});
    const BodyId rider = world.add(Box{}, {.position = {0, 4, 0}});
    world.run(1.5);
    change(world, body, [](BodyDef& def) { def.motion = Motion::Kinematic, def.velocity = kY; });
    world.run(1);
    CHECK_THAT(world.position(rider).y, near(5, 0.02));
    change(world, body, [](BodyDef& def) { def.motion = Motion::Dynamic; });
    world.run(3);
    CHECK_THAT(world.position(rider).y, near(1.5, 0.01));
    change(world, body, [](BodyDef& def) { def.motion = Motion::Static, def.velocity = def.angular_velocity = {}; });
    world.run(1);
    CHECK_THAT(world.position(rider).y, near(1.5, 0.01));
    CHECK(world.mass_properties(body).mass == 0);
}

TEST_CASE("A pendulum given a new centre and inertia keeps its pivot and swings at the new period", "[bodies]") {
    TestWorld world(kAwake);
    const Quat tilt = turn(kZ, 3);
    const BodyId bob = world.add(Box{{0.1, 0.2, 0.3}}, {.position = rotate(tilt, -kY), .rotation = tilt, .mass = 2});
    const JointId hinge = world.add_joint(HingeJoint{.body_b = bob, .axis = kZ});
    world.step(kTimeStep);
    change(world, bob, [](BodyDef& def) {
        def.velocity = def.angular_velocity = {};
        def.centre = {0, -1, 0};
        def.inertia = Inertia{{3, 2, 2.5}, turn(kY, 90)};
    });
    const double period = 2 * kPi * std::sqrt((3 + 2 * 4) / (2 * kGravity * 2));
    world.run(1.25 * period);
    CHECK_THAT(world.joint_state(hinge).position, near(radians(-3), radians(0.15)));
    CHECK(length(world.pose(bob) * kY) < 1e-3);
    CHECK(distance(world.mass_properties(bob).centre, -kY) < 1e-9);
}

TEST_CASE("A force acts for one step and an impulse at once", "[bodies]") {
    TestWorld world(kWeightless);
    const BodyDef def{.position = {3, 4, 5}, .rotation = turn(kX, 90), .mass = 12};
    const BodyId body = world.add(Box{{0.5, 1, 1.5}}, def);  // 5 kg·m² about the world's y, and 10 about its z
    const Vec3 point = def.position + 2 * kX;
    if (GENERATE(false, true)) {
        world.apply_impulse({body, {0, 0.6, 0}, {0, 0.5, 0}, point});
    } else {
        world.apply_force({body, {0, 36, 0}, {}, point});
        world.apply_force({body, {}, {0, 30, 0}});
        world.step(kTimeStep);
        world.step(kTimeStep);
    }
    CHECK(distance(world.velocity(body), {0, 0.05, 0}) < 1e-5);
    CHECK(distance(world.angular_velocity(body), {0, 0.1, 0.12}) < 5e-4);
    CHECK(distance(world.velocity_at(body, point), {0, 0.29, -0.2}) < 2e-3);
}

TEST_CASE("Gravity scale multiplies the fall", "[bodies]") {
    TestWorld world;
    const double scale = GENERATE(0.0, -0.5, 3.0);
    const BodyId body = world.add(Sphere{}, {.gravity_scale = scale});
    world.run(1);
    CHECK_THAT(world.velocity(body).y, near(-scale * kGravity, 1e-3));
}

TEST_CASE("A body with locked axes stays in its plane through a tumble", "[bodies]") {
    TestWorld world(on_slope(10, 70));
    world.add_floor({.friction = 0.1});
    const Quat start = turn(kX, 20) * turn(kY, 35);
    const BodyId body = world.add(Box{{0.2, 0.4, 0.6}}, {.position = {0, 2, 0},
                                                         .rotation = start,
                                                         .velocity = {1, 0, 1},
                                                         .angular_velocity = {1, 2, 3},
                                                         .locked_travel = {.z = true},
                                                         .locked_turn = {.x = true, .y = true}});
    world.apply_impulse({body, {0, 0, 100}, {50, 50, 0}});
    world.run(3, [&] { world.apply_force({body, {0, 0, 1e3}, {1e3, 0, 0}}); });
    CHECK(world.position(body).z == 0);
    CHECK(distance(unrotate(world.rotation(body), kZ), unrotate(start, kZ)) < 1e-4);
    CHECK_THAT(world.extent(body).low.y, near(0, 0.01));
}

TEST_CASE("A tilted body that can only turn about y has the inertia of that axis", "[bodies]") {
    TestWorld world(kWeightless);
    const BodyId body =
        world.add(Box{{0.5, 1, 1.5}}, {.rotation = turn(kX, 45), .mass = 12, .locked_turn = {.x = true, .z = true}});
    world.apply_force({body, {}, {0, 7.5 / kTimeStep, 0}});
    world.run(1);
    CHECK(distance(world.angular_velocity(body), kY) < 1e-4);
}

TEST_CASE("Bodies collide only if each has a layer in the other's mask", "[bodies]") {
    TestWorld world;
    world.add(Box{{9, 1, 9}}, {.position = -kY, .motion = Motion::Static, .layers = 2, .mask = 5});
    const auto drop = [&](double x, std::uint32_t layers, std::uint32_t mask) {
        return world.add(Box{}, {.position = {x, 0.6, 0}, .layers = layers, .mask = mask});
    };
    const std::array bodies{drop(0, 4, 2), drop(2, 2, kAllLayers), drop(4, 1, 1)};
    world.run(1);
    CHECK_THAT(world.position(bodies[0]).y, near(0.5, 0.01));
    CHECK(world.position(bodies[1]).y < -4);
    CHECK(world.position(bodies[2]).y < -4);
}

TEST_CASE("An ignored pair collides again once its joint is removed", "[bodies]") {
    TestWorld world;
    const BodyId floor = world.add_floor();
    const BodyId body = world.add(Box{}, {.position = {0, 0.5, 0}});
    const JointId pair = world.add_joint(IgnoredPair{floor, body});
    world.run(0.2);
    CHECK_THAT(world.velocity(body).y, near(-0.2 * kGravity, 1e-3));
    world.remove_joint(pair);
    world.run(2);
    CHECK_THAT(world.position(body).y, near(0.5, 0.01));
}

TEST_CASE("A sleeping stack falls when its support is taken away in any manner", "[bodies]") {
    TestWorld world;
    const Motion motion = GENERATE(Motion::Static, Motion::Kinematic, Motion::Dynamic);
    const int manner = GENERATE(range(0, 7));
    CAPTURE(motion, manner);
    const BodyId floor = world.add_floor();
    const BodyId support = world.add(Box{}, {.position = {0, 0.5, 0}, .motion = motion});
    const BodyId lower = world.add(Box{}, {.position = {0, 1.5, 0}});
    const BodyId upper = world.add(Box{}, {.position = {0, 2.5, 0}});
    world.run(2);
    REQUIRE(world.activity(upper).asleep);
    if (manner == 0) world.remove_body(support);
    if (manner == 1) world.teleport(support, {{9, 0.5, 0}});
    if (manner == 2) change(world, support, [](BodyDef& def) { def.mask = 0; });
    if (manner == 3) change(world, support, [](BodyDef& def) { def.sensor = true; });
    if (manner == 4) change(world, support, [&](BodyDef& def) { def.shape = world.add_shape(dumbbell()); });
    if (manner == 5) world.add_joint(IgnoredPair{support, lower});
    if (manner == 6) world.teleport(floor, {{0, -9, 0}}), world.remove_body(support);
    world.run(0.25);
    CHECK_THAT(world.velocity(upper).y, near(-0.25 * kGravity, 0.2));
}

TEST_CASE("A sleeper wakes when what it hangs from is moved or removed", "[bodies]") {
    TestWorld world;
    const BodyId hook = world.add(Sphere{0.1}, {.motion = GENERATE(Motion::Static, Motion::Kinematic)});
    const BodyId load = world.add(Sphere{0.1}, {.position = -kY});
    const JointId joint = world.add_joint(BallJoint{hook, load});
    world.run(2);
    REQUIRE(world.activity(load).asleep);
    world.teleport(hook, {0.2 * kY});
    world.run(3);
    CHECK_THAT(world.position(load).y, near(-0.8, 0.005));
    REQUIRE(world.activity(load).asleep);
    world.remove_body(hook);
    CHECK(!world.contains(joint));
    world.run(0.5);
    CHECK_THAT(world.velocity(load).y, near(-0.5 * kGravity, 0.01));
}

TEST_CASE("A static body that appears inside a sleeper pushes it out", "[bodies]") {
    TestWorld world;
    world.add_floor();
    const BodyId crate = world.add(Box{}, {.position = {0, 0.5, 0}});
    world.run(2);
    world.add_static(Box{}, {0, -0.4, 0});
    world.run(2);
    CHECK_THAT(world.position(crate).y, near(0.6, 0.01));
}

TEST_CASE("Layers and masks and joints say whether two bodies may collide", "[bodies]") {
    TestWorld world;
    const BodyId a = world.add(Box{}), b = world.add(Box{}), aloof = world.add(Box{}, {.mask = 2});
    CHECK(world.may_collide(a, b));
    CHECK_FALSE((world.may_collide(a, a) || world.may_collide(a, aloof) || world.may_collide(aloof, a)));
    world.add_joint(BallJoint{a, b}, {.bodies_collide = true});
    CHECK(world.may_collide(a, b));
    world.add_joint(IgnoredPair{a, b});
    CHECK_FALSE((world.may_collide(a, b) || world.may_collide(b, a)));
    CHECK(std::unordered_set{a, b, a}.size() == 2);
}

}  // namespace
}  // namespace cairn::test
