// Features used together.
#include "helpers.hpp"

namespace cairn::test {
namespace {

TEST_CASE("A stack holds still while its support is redefined or teleported in place every step", "[bodies]") {
    TestWorld world;
    const BodyId floor = world.add_floor();
    std::vector<BodyId> stack(4);
    for (int i = 0; i < 4; ++i) stack[i] = world.add(Box{}, {.position = (0.5 + i) * kY});
    const int manner = GENERATE(0, 1, 2);
    CAPTURE(manner);
    world.run(3, [&] {
        if (manner == 0) world.teleport(floor, world.pose(floor));
        if (manner > 0) change(world, manner == 1 ? floor : stack[1], [](BodyDef& def) { ++def.user_data; });
    });
    CHECK(world.drift() < 0.02);
}

TEST_CASE("A ball that can only rise and fall rests on a smooth slope", "[bodies]") {
    TestWorld world(kAwake);
    const double degrees = GENERATE(30, 75);
    CAPTURE(degrees);
    world.add(Plane{}, {.rotation = turn(kZ, degrees), .motion = Motion::Static}, {.friction = 0});
    const double height = 0.5 / std::cos(radians(degrees));
    const BodyId ball = world.add(Sphere{}, {.position = (height + 1) * kY, .mass = 1, .locked_travel = {.x = true}});
    world.run(3);
    CHECK(distance(world.position(ball), height * kY) < 0.01);
    CHECK_THAT(world.contacts().at(0).normal_force, near(2 * height * kGravity, 0.1));
}

TEST_CASE("A gearbox on a body that spins and falls keeps its ratio", "[joints]") {
    TestWorld world;
    const BodyDef def{.motion = GENERATE(Motion::Dynamic, Motion::Kinematic), .angular_velocity = {0.5, 0, 2}};
    const BodyId housing = world.add(Box{}, def);
    const auto mount = [&](const Vec3& at, const std::optional<Motor>& motor) {
        const BodyId wheel = world.add(
            Sphere{0.2},
            {.position = at, .velocity = cross(def.angular_velocity, at), .angular_velocity = def.angular_velocity});
        return world.add_joint(HingeJoint{housing, wheel, at, kZ, {}, motor});
    };
    const JointId first = mount(0.4 * kX, Motor{.speed = 5, .max_force = 100});
    const JointId second = mount(-0.4 * kX, {});
    world.add_joint(GearJoint{first, second, 3});
    world.run(3);
    CHECK_THAT(world.joint_state(second).speed, near(15, 0.05));
    CHECK_THAT(world.joint_state(second).position, near(3 * world.joint_state(first).position, 0.01));
}

TEST_CASE("A new joint in an old one's slot has none of its drives or its strength or its angle", "[joints]") {
    TestWorld world({.gravity = {}});
    const BodyId body = world.add(Sphere{}, {.mass = 10});
    const JointId old =
        world.add_joint(HingeJoint{{}, body, {}, kZ, Limits{0, 20}, Motor{9, {}, 99}}, {.break_force = 9});
    world.run(1);
    world.remove_joint(old);
    world.step(kTimeStep);
    const JointId joint = world.add_joint(HingeJoint{{}, body, {}, kZ});
    REQUIRE(joint.index == old.index);
    world.set_velocity(body, {9 * kX, -kZ});
    world.set_limits(joint, Limits{.upper = 1});
    world.run(1);
    CHECK_THAT(world.joint_state(joint).position, near(-1, 0.01));
}

TEST_CASE("A sleeping door wakes for each kind of new drive", "[joints]") {
    TestWorld world;
    const BodyId door = world.add(Box{}, {.mass = 6, .angular_damping = 4});
    const int manner = GENERATE(0, 1, 2, 3);
    CAPTURE(manner);
    const JointId hinge = world.add_joint(HingeJoint{{}, door, {}, kY});
    if (manner == 3) world.set_motor(hinge, Motor{.target = 0, .max_force = 50});
    world.run(2);
    REQUIRE(world.activity(door).asleep);
    const float goal = 0.5;
    if (manner == 0) world.set_motor(hinge, Motor{.target = goal, .max_force = 50});
    if (manner == 1) world.set_spring(hinge, Spring{100, 10, goal});
    if (manner == 2) world.set_limits(hinge, Limits{goal, goal});
    if (manner == 3) world.set_motor_goals({&goal, 1});
    world.run(3);
    CHECK_THAT(world.joint_state(hinge).position, near(goal, 0.01));
    CHECK(world.activity(door).asleep);
}

TEST_CASE("A custom row drives a body at its speed and follows a kinematic one", "[joints]") {
    TestWorld world({.gravity = {}});
    const BodyId leader = world.add(Sphere{}, {.motion = Motion::Kinematic});
    const BodyId body = world.add(Sphere{}, {.position = 5 * kZ});
    world.add_joint(
        CustomJoint{leader, body, {{.linear_a = -2 * kX, .linear_b = kY, .error = 0}, {.angular_b = kX, .speed = 0}}});
    world.run(2);
    world.set_velocity(leader, {kX});
    world.run(2);
    CHECK_THAT(world.position(body).y, near(4, 0.01));
    world.add_joint(CustomJoint{{}, body, {{.linear_b = kZ, .speed = 0.01}}});
    world.set_velocity(leader, {});
    world.run(5);
    CHECK_THAT(world.position(body).z, near(5.05, 1e-3));
}

TEST_CASE("A blow breaks a joint only if its mean force over the step is too much", "[joints]") {
    TestWorld world({.gravity = {}});
    const double force = GENERATE(800, 1200);
    const BodyId body = world.add(Box{}, {.mass = 5});
    const JointId joint = world.add_joint(BallJoint{{}, body}, {.break_force = 1000});
    world.run(1);
    world.apply_impulse({body, force * kTimeStep * kX});
    world.run(1);
    CHECK(world.contains(joint) == (force < 1000));
}

TEST_CASE("A limp ragdoll's limbs stay joined and within their cones and it falls asleep", "[joints]") {
    TestWorld world;
    world.add_floor({.rolling_resistance = 0.01});
    BodyId last = world.add(Box{{0.2, 0.2, 0.1}}, {.position = kY, .velocity = {3, 0, 1}});
    for (int i = 0; i < 5; ++i) {
        const BodyId limb = world.add(Capsule{0.07, 0.13}, {.position = (1.4 + 0.4 * i) * kY});
        world.add_joint(BallJoint{std::exchange(last, limb), limb, (1.2 + 0.4 * i) * kY, kY, 0.6, Limits{-0.3, 0.3}});
    }
    world.run(8, [&] {
        for (const JointId joint : world.joints()) {
            const JointState state = world.joint_state(joint, Axis::Cone);
            REQUIRE(state.position < 0.7);
            REQUIRE(distance(state.anchor_a, state.anchor_b) < (world.top_speed() > 1 ? 0.04 : 0.005));
        }
    });
    CHECK(world.activity(last).asleep);
}

TEST_CASE("A bouncing ball makes a hit and a contact at each bounce", "[events]") {
    TestWorld world;
    world.add_floor();
    world.add(Sphere{}, {.position = 5.5 * kY, .reports = {.contacts = true, .hits = true}}, {.restitution = 0.5});
    double speed = std::sqrt(10 * kGravity);
    std::size_t touching = 0;
    world.run(4, [&] {
        touching += world.events().contacts_begun.size() - world.events().contacts_ended.size();
        for (const HitEvent& hit : world.events().hits) {
            CHECK_THAT(hit.speed, near(std::exchange(speed, speed / 2), 0.1));
            CHECK(world.events().contacts_begun.size() == 1);
        }
    });
    CHECK_THAT(speed, near(std::sqrt(10 * kGravity) / 16, 1e-9));
    CHECK(touching == 1);
}

TEST_CASE("A kinematic bat hits a sleeping ball at its own speed and at the ball's surface", "[events]") {
    TestWorld world({.gravity = {}});
    const BodyId ball = world.add(Sphere{}, {.reports = {.hits = true}});
    world.add(Box{}, {.position = -41.2 * kX, .motion = Motion::Kinematic, .velocity = 20 * kX});
    std::vector<HitEvent> hits;
    world.run(3, [&] { std::ranges::copy(world.events().hits, std::back_inserter(hits)); });
    REQUIRE(hits.size() == 1);
    CHECK_THAT(hits[0].speed, near(20, 0.01));
    CHECK(distance(hits[0].point, -0.5 * kX) < 0.01);
    CHECK_THAT(world.speed(ball), near(20, 0.1));
}

TEST_CASE("A compound sensor sees a visitor of many parts once", "[events]") {
    TestWorld world(kWeightless);
    const BodyId sensor = world.add(dumbbell(), {.sensor = true});
    world.add_joint(FixedJoint{{}, sensor});
    world.add(dumbbell(), {.position = 2 * kY, .motion = Motion::Kinematic, .velocity = -2 * kY});
    std::size_t entered = 0;
    std::size_t left = 0;
    world.run(2, [&] { entered += world.events().sensors_entered.size(), left += world.events().sensors_left.size(); });
    CHECK((entered == 1 && left == 1));
}

TEST_CASE("A world that runs out of memory goes on from a snapshot that may outlive it", "[rollback]") {
    Snapshot snapshot;
    World world({.device = DeviceKind::Cpu, .precision = each_precision(), .threads = 1, .memory_limit = 2 << 20});
    const ShapeId shape = world.add_shape(Box{});
    world.add_body({.shape = shape});
    world.save(snapshot);
    world.step(kTimeStep);
    const std::uint64_t hash = world.hash();
    const int count = GENERATE(200, 300, 450, 700, 1000, 1500, 2500, 4000, 30000);
    CAPTURE(count, name_of(world.precision()));
    world.add_bodies(std::vector<BodyDef>(count, {.shape = shape}));
    world.start_step(kTimeStep);
    CHECK(!world.contains(JointId{}));
    CHECK_THROWS_WITH(world.wait(), says("memory"));
    REQUIRE_NOTHROW(world.restore(snapshot));
    world.step(kTimeStep);
    CHECK(world.hash() == hash);
}

}  // namespace
}  // namespace cairn::test
