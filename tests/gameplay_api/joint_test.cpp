// Every kind of joint, its drives and its readings.
#include "helpers.hpp"

namespace cairn::test {
namespace {

TEST_CASE("A spring has the period and the decay of its stiffness and damping", "[joints]") {
    TestWorld world(kWeightless);
    const int kind = GENERATE(0, 1, 2);
    CAPTURE(kind);
    const BodyId body = world.add(Sphere{}, {.position = kX, .mass = 2, .inertia = Inertia{{2, 2, 2}}});
    const double start = kind == 2 ? 1 : 0;
    const Spring spring{.stiffness = 20, .damping = 1, .target = start + 0.3};
    const std::array<JointDef, 3> defs{SliderJoint{.body_b = body, .anchor = kX, .spring = spring},
                                       HingeJoint{.body_b = body, .anchor = kX, .spring = spring},
                                       DistanceJoint{.body_b = body, .anchor_b = kX, .spring = spring}};
    const JointId joint = world.add_joint(defs[kind]);
    const double rate = std::sqrt(10 - 0.0625);
    double time = 0;
    world.run(4, [&] {
        time += kTimeStep;
        const double left = 0.3 * std::exp(-time / 4) * (std::cos(rate * time) + std::sin(rate * time) / (4 * rate));
        REQUIRE_THAT(world.joint_state(joint).position, near(spring.target - left, 0.012));
    });
}

TEST_CASE("A spring of any stiffness sags by its load over its stiffness", "[joints]") {
    TestWorld world(kAwake);
    const double stiffness = GENERATE(200.0, 1e4, 1e12);
    const BodyId body = world.add(Box{}, {.mass = 3});
    const JointId joint = world.add_joint(SliderJoint{.body_b = body, .axis = kY, .spring = Spring{stiffness, 50}});
    world.run(3);
    CHECK_THAT(world.joint_state(joint).position, near(-3 * kGravity / stiffness, 1e-4));
    CHECK_THAT(world.joint_state(joint).drive_force, near(3 * kGravity, 0.05));
}

TEST_CASE("A hinge's limits and readings go on past a whole turn and can be changed", "[joints]") {
    TestWorld world({.gravity = {}});
    const BodyId body = world.add(Box{}, {.mass = 1});
    const JointId joint =
        world.add_joint(HingeJoint{{}, body, {}, kZ, Limits{-1, 8}, Motor{.speed = 4, .max_force = 9}});
    world.run(1);
    CHECK_THAT(world.joint_state(joint).speed, near(4, 1e-3));
    world.run(4);
    CHECK_THAT(world.joint_state(joint).position, near(8, 0.01));
    CHECK_THAT(world.joint_state(joint).drive_force, near(9, 0.01));
    world.set_limits(joint, std::nullopt);
    world.set_motor(joint, Motor{.target = -7, .max_force = 9});
    world.run(6);
    CHECK_THAT(world.joint_state(joint).position, near(-7, 0.01));
    world.set_motor(joint, std::nullopt);
    world.set_spring(joint, Spring{5, 2, 1});
    world.run(6);
    CHECK_THAT(world.joint_state(joint).position, near(1, 0.02));
    CHECK_THROWS_WITH(world.set_motor(joint, Motor{}, Axis::AlongY), says("not free"));
}

TEST_CASE("A ball joint stops at its cone in any heading and at its twist limits", "[joints]") {
    TestWorld world(kWeightless);
    const double cone = GENERATE(0.4, 2.0);
    const Vec3 about = heading(GENERATE(0, 55, 200));
    const BodyId body = world.add(Sphere{}, {.mass = 10, .angular_damping = 4});
    const JointId joint = world.add_joint(BallJoint{{}, body, {}, kY, cone, Limits{-0.2, 0.5}});
    world.run(3, [&] { world.apply_force({body, {}, 5 * about}); });
    CHECK_THAT(std::acos(rotate(world.rotation(body), kY).y), near(cone, 0.01));
    CHECK_THAT(world.joint_state(joint, Axis::Cone).position, near(cone, 0.01));
    world.step(kTimeStep);
    world.teleport(body, {});
    world.run(2, [&] { world.apply_force({body, {}, 5 * kY}); });
    CHECK_THAT(world.joint_state(joint).position, near(0.5, 0.01));
    CHECK(distance(rotate(world.rotation(body), kX), heading(-0.5 * 180 / kPi)) < 0.01);
}

TEST_CASE("A rope is slack until it is straight and a rod never is", "[joints]") {
    TestWorld world(kAwake);
    const BodyId roped = world.add(Sphere{0.1}, {.position = -kY, .mass = 2});
    const BodyId rodded = world.add(Sphere{0.1}, {.position = {5, -1, 0}, .velocity = 3 * kX});
    const JointId rope = world.add_joint(DistanceJoint{{}, roped, {}, -kY, Limits{.upper = 3}});
    const JointId rod = world.add_joint(DistanceJoint{rodded, {}, {5, -1, 0}, 5 * kX});
    world.run(0.5);
    CHECK_THAT(world.joint_state(rope).speed, near(0.5 * kGravity, 1e-3));
    world.run(2, [&] { REQUIRE_THAT(distance(world.position(rodded), 5 * kX), near(1, 0.003)); });
    CHECK_THAT(world.joint_state(rod).position, near(1, 0.003));
    CHECK_THAT(world.position(roped).y, near(-3, 0.003));
    CHECK(distance(world.joint_state(rope).force, 2 * kGravity * kY) < 0.02);
}

TEST_CASE("A fixed joint reads the weight and the moment of its beam and breaks above them", "[joints]") {
    TestWorld world;
    const double share = GENERATE(0.9, 1.3);
    const bool by_torque = GENERATE(false, true);
    CAPTURE(share, by_torque);
    const BodyId beam = world.add(Box{{2, 0.2, 0.2}}, {.position = 2 * kX, .mass = 5});
    JointOptions options{.user_data = 42};
    (by_torque ? options.break_torque : options.break_force) = share * (by_torque ? 10 : 5) * kGravity;
    const JointId joint = world.add_joint(FixedJoint{{}, beam}, options);
    std::vector<BreakEvent> broken;
    world.run(2, [&] { std::ranges::copy(world.events().joints_broken, std::back_inserter(broken)); });
    REQUIRE(world.contains(joint) == (share > 1));
    REQUIRE(broken.size() == (share < 1));
    if (share > 1) {
        CHECK(distance(world.joint_state(joint).force, 5 * kGravity * kY) < 0.05);
        CHECK(distance(world.joint_state(joint).torque, 10 * kGravity * kZ) < 0.1);
    } else {
        CHECK((broken[0].joint == joint && !broken[0].body_a && broken[0].body_b == beam && broken[0].user_data == 42));
        CHECK(world.position(beam).y < -15);
    }
}

TEST_CASE("A car rides on its springs and drives straight and steers round Ackermann's circle", "[joints]") {
    TestWorld world;
    world.add_floor({.friction = 1});
    const BodyId chassis = world.add(Box{{0.7, 0.2, 1.8}}, {.position = {0, 0.7, 0}, .mass = 800});
    std::vector<JointId> wheels;
    for (const Vec3 at : {Vec3{-0.9, 0.35, 1.3}, {0.9, 0.35, 1.3}, {-0.9, 0.35, -1.3}, {0.9, 0.35, -1.3}}) {
        const BodyId wheel = world.add(Sphere{0.35}, {.position = at, .mass = 20}, {.friction = 1});
        WheelJoint def{chassis, wheel, at};
        def.suspension = Freedom{.limits = Limits{-0.2, 0.2}, .spring = Spring{3e4, 3e3}};
        if (at.z > 0) def.steering = Freedom{.motor = Motor{.target = 0, .max_force = 1e4}};
        wheels.push_back(world.add_joint(def));
    }
    world.run(3);
    CHECK_THAT(world.joint_state(wheels[0], Axis::Suspension).position, near(200 * kGravity / 3e4, 0.002));
    world.set_motor(wheels[2], Motor{.speed = 10, .max_force = 500});
    world.set_motor(wheels[3], Motor{.speed = 10, .max_force = 500});
    world.run(4);
    CHECK(distance(world.velocity(chassis), 3.5 * kZ) < 0.03);
    world.set_motor(wheels[3], std::nullopt);
    world.set_motor(wheels[0], Motor{.target = std::atan(2.6 / 10.9), .max_force = 1e4}, Axis::Steering);
    world.set_motor(wheels[1], Motor{.target = std::atan(2.6 / 9.1), .max_force = 1e4}, Axis::Steering);
    world.run(4);
    CHECK_THAT(world.angular_velocity(chassis).y, near(3.5 / 10.9, 0.01));
}

TEST_CASE("Gears and a rack keep their ratios over many turns and go with their joints", "[joints]") {
    TestWorld world(kWeightless);
    const BodyId small = world.add(Sphere{}, {.mass = 10});  // 1 kg·m²
    const BodyId large = world.add(Sphere{}, {.position = 3 * kX, .mass = 40});
    const BodyId rack = world.add(Box{}, {.position = 6 * kX, .mass = 100});
    const JointId first = world.add_joint(HingeJoint{{}, small, {}, kZ});
    const JointId second = world.add_joint(HingeJoint{large, {}, 3 * kX, kY});
    const JointId third = world.add_joint(SliderJoint{{}, rack, 6 * kX, kZ});
    const JointId gear = world.add_joint(GearJoint{first, second, -0.5});
    const JointId pinion = world.add_joint(GearJoint{second, third, 0.2});
    world.run(4, [&] { world.apply_force({small, {}, 9 * kZ}); });
    const double angle = world.joint_state(first).position;
    CHECK_THAT(angle, near(0.5 * 9 / 3 * 16, 0.3));
    CHECK_THAT(world.joint_state(second).position, near(-0.5 * angle, 0.005));
    CHECK_THAT(world.position(rack).z, near(-0.1 * angle, 0.002));
    world.remove_joint(second);
    CHECK(world.joints() == std::vector{first, third});
    CHECK((!world.contains(gear) && !world.contains(pinion)));
    world.run(0.1);
}

TEST_CASE("Each axis of a six-axis joint moves alone to its target or its limit", "[joints]") {
    TestWorld world(kAwake);
    const int axis = GENERATE(range(0, 6));
    const bool limited = GENERATE(false, true);
    CAPTURE(axis, limited);
    const Quat frame = turn(kY, 40) * turn(kX, 25);
    const BodyId body = world.add(Box{{0.2, 0.3, 0.4}}, {.mass = 5});
    SixAxisJoint def{.body_b = body, .frame = frame};
    (axis < 3 ? def.along : def.about)[axis % 3] =
        Freedom{Limits{-1, limited ? 0.4 : 1}, Motor{.target = 0.7, .max_force = 200}};
    const JointId joint = world.add_joint(def);
    world.run(2);
    const double expected = limited ? 0.4 : 0.7;
    const Vec3 direction = rotate(frame, std::array{kX, kY, kZ}[axis % 3]);
    const Pose pose = axis < 3 ? Pose{expected * direction} : Pose{{}, rotation_about(direction, expected)};
    CHECK_THAT(world.joint_state(joint, Axis(axis)).position, near(expected, 0.005));
    for (const Vec3& point : {kX, kY, kZ}) CHECK(distance(world.pose(body) * point, pose * point) < 0.006);
}

TEST_CASE("A custom row makes Atwood's machine", "[joints]") {
    TestWorld world;
    const BodyId light = world.add(Sphere{}, {.mass = 1});
    const BodyId heavy = world.add(Sphere{}, {.position = 3 * kX, .mass = 3});
    const JointId rope =
        world.add_joint(CustomJoint{light, heavy, {{.linear_a = kY, .linear_b = kY, .error = 0, .lower = 0}}});
    world.run(1);
    CHECK_THAT(world.velocity(light).y, near(kGravity / 2, 0.01));
    CHECK_THAT(world.position(light).y + world.position(heavy).y, near(0, 0.002));
    CHECK_THAT(world.row_forces(rope).at(0), near(1.5 * kGravity, 0.02));
    world.set_rows(rope, {});
    world.run(0.5);
    CHECK_THAT(world.velocity(light).y, near(0, 0.01));
}

TEST_CASE("Custom rows make a floor with a gap and with friction", "[joints]") {
    TestWorld world(kAwake);
    const BodyId body = world.add(Sphere{}, {.position = 0.2 * kY, .mass = 2});
    const CustomRow friction{.linear_b = kX, .lower = -0.5, .upper = 0.5, .friction_row = 0};
    world.add_joint(CustomJoint{{}, body, {{.linear_b = kY, .error = 0.2, .lower = 0}, friction}});
    world.run(1);
    CHECK_THAT(world.position(body).y, near(0, 0.003));
    world.set_velocity(body, {5 * kX});
    world.run(2);
    CHECK_THAT(world.position(body).x, near(25 / kGravity, 0.03));
}

TEST_CASE("A joint given at other poses pulls its bodies to them", "[joints]") {
    TestWorld world(kWeightless);
    const BodyId body = world.add(Box{}, {.position = {0.3, 0, 0}, .rotation = turn(kY, 20)});
    world.add_joint(FixedJoint{{}, body}, {.pose_b = Pose{}});
    world.run(2);
    CHECK(distance(world.pose(body) * kZ, kZ) < 0.002);
}

TEST_CASE("Joined bodies collide only when the joint lets them", "[joints]") {
    TestWorld world;
    const bool collide = GENERATE(false, true);
    const BodyId floor = world.add_floor();
    const BodyId body = world.add(Box{}, {.position = kY});
    world.add_joint(SliderJoint{floor, body, kY, kY, Limits{.lower = -1}}, {.bodies_collide = collide});
    world.run(2);
    CHECK_THAT(world.position(body).y, near(collide ? 0.5 : 0, 0.005));
}

TEST_CASE("A motor with no bound on its force reaches its speed or holds its target", "[joints]") {
    TestWorld world;
    const double mass = GENERATE(1e-3, 1.0, 1e4);
    const BodyId arm = world.add(Box{{0.5, 0.05, 0.05}}, {.position = 0.5 * kX, .mass = mass});
    const JointId hinge = world.add_joint(HingeJoint{.body_b = arm, .axis = kZ, .motor = Motor{.target = 0}});
    world.run(0.5);
    CHECK_THAT(world.joint_state(hinge).position, near(0, 2e-3));
    world.set_motor(hinge, Motor{.target = 1});
    world.run(2);
    CHECK_THAT(world.joint_state(hinge).position, near(1, 2e-3));
    world.set_motor(hinge, Motor{.speed = 2});
    world.run(0.5);
    CHECK_THAT(world.joint_state(hinge).speed, near(2, 0.01));
}

TEST_CASE("A joint's freedoms read back as they were set", "[joints]") {
    TestWorld world;
    const JointId hinge = world.add_joint(HingeJoint{.body_b = world.add(Box{})});
    CHECK_FALSE(world.freedom(hinge, Axis::AlongX));
    CHECK_FALSE(world.freedom(hinge).value().limits);
    world.set_limits(hinge, Limits{-1, 2});
    world.set_spring(hinge, Spring{.stiffness = 3});
    CHECK(world.freedom(hinge).value().limits.value().upper == 2);
    CHECK(world.freedom(hinge).value().spring.value().stiffness == 3);
}

TEST_CASE("Limits that a joint could never meet or hold are refused and the old ones stay", "[joints]") {
    TestWorld world;
    const BodyId body = world.add(Box{});
    SixAxisJoint six{.body_b = body, .about = {std::nullopt, std::nullopt, Freedom{}}};
    CHECK_THROWS_WITH(world.add_joint(six), says("AboutZ needs limits"));
    six.about[1] = Freedom{};
    const JointId universal = world.add_joint(six);
    CHECK_THROWS_WITH(world.set_limits(universal, Limits{-1, 1}, Axis::AboutY), says("AboutZ needs limits"));
    world.set_limits(universal, Limits{-1, 1}, Axis::AboutZ);
    world.set_limits(universal, Limits{-1, 1}, Axis::AboutY);
    CHECK_THROWS_WITH(world.set_limits(universal, Limits{-2, 1}, Axis::AboutZ), says("AboutZ needs limits"));
    CHECK(world.freedom(universal, Axis::AboutZ).value().limits.value().lower == -1);

    const JointId ball = world.add_joint(BallJoint{.body_b = body});
    CHECK_THROWS_WITH(world.set_limits(ball, Limits{.upper = -0.1}, Axis::Cone), says("limits.upper"));
    CHECK_THROWS_WITH(world.add_joint(DistanceJoint{.body_b = body, .limits = Limits{.upper = -1}}),
                      says("limits.upper"));
}

}  // namespace
}  // namespace cairn::test
