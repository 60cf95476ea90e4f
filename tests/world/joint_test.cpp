// Joints, their limits and their motors.
#include "support/world.hpp"
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

/// A bar along x, hinged to the world about z at its end.
class Arm {
public:
    static constexpr double kMass = 5, kHalfLength = 0.6, kHalfWidth = 0.05;
    static constexpr double kInertia = kMass * (4 * kHalfLength * kHalfLength + kHalfWidth * kHalfWidth) / 3;
    static constexpr double kLevelTorque = kMass * kGravity * kHalfLength;

    Arm(TestWorld& world, const std::optional<Limits>& limits, const std::optional<Motor>& motor)
        : world_(world),
          body_(world.add(Box{{kHalfLength, kHalfWidth, kHalfWidth}}, {.position = kHalfLength * kX, .mass = kMass})) {
        world.add_joint(HingeJoint{.body_b = body_, .axis = kZ, .limits = limits, .motor = motor});
    }

    /// Steps the world, and returns the angle with its whole turns.
    double angle_after(double seconds) {
        world_.run(seconds, [&] {
            const Vec3 along = rotate(world_.rotation(body_), kX);
            angle_ += std::remainder(std::atan2(along.y, along.x) - angle_, 2 * kPi);
        });
        return angle_;
    }

    [[nodiscard]] double spin() const { return world_.angular_velocity(body_).z; }

private:
    TestWorld& world_;
    BodyId body_;
    double angle_ = 0;
};

TEST_CASE("A pendulum keeps the period that its length and inertia set at any mass", "[joints]") {
    TestWorld world;
    const bool hinged = GENERATE(false, true);
    const double mass = GENERATE(0.002, 7.0, 4e5);
    CAPTURE(hinged, mass);
    constexpr double kLength = 1.7, kRadius = 0.25, kSwing = 0.25;
    const BodyId bob =
        world.add(Sphere{kRadius}, {.position = kLength * Vec3{std::sin(kSwing), -std::cos(kSwing), 0}, .mass = mass});
    world.add_joint(hinged ? JointDef{HingeJoint{.body_b = bob, .axis = kZ}} : BallJoint{.body_b = bob});
    std::vector<double> crossings;
    double time = 0, last_x = world.position(bob).x;
    world.run(12, [&] {
        time += kTimeStep;
        const double x = world.position(bob).x;
        if (last_x > 0 && x <= 0) crossings.push_back(time - kTimeStep * x / (x - last_x));
        last_x = x;
    });
    const double reduced_length = kLength + 0.4 * kRadius * kRadius / kLength;
    const double period = 2 * kPi * std::sqrt(reduced_length / kGravity) * (1 + kSwing * kSwing / 16);
    REQUIRE(crossings.size() == 5);
    CHECK_THAT((crossings[4] - crossings[0]) / 4, near(period, period / 500));
}

TEST_CASE("A driven hinge stops at its limit however many turns away that is", "[joints]") {
    TestWorld world(kWeightless);
    const double limit = GENERATE(0.7, 3.3, -4.1, 9.0, -14.0);
    CAPTURE(limit);
    Arm arm(world, Limits{std::min(limit, -0.2), std::max(limit, 0.2)},
            Motor{.speed = std::copysign(4, limit), .max_force = 60});
    CHECK_THAT(arm.angle_after(5), near(limit, 0.005));
    CHECK_THAT(arm.spin(), near(0, 0.01));
}

TEST_CASE("An arm falls on to its limit and rests there", "[joints]") {
    TestWorld world(kAwake);
    Arm arm(world, Limits{-0.5, 2}, {});
    CHECK_THAT(arm.angle_after(2), near(-0.5, 0.005));
    CHECK_THAT(arm.spin(), near(0, 0.01));
}

TEST_CASE("A slider runs down its slanted axis at g sin and stops at either limit without turning", "[joints]") {
    TestWorld world(kAwake);
    const double sign = GENERATE(1, -1);
    CAPTURE(sign);
    const Vec3 down{0.48, -0.6, 0.64};
    const BodyId carriage = world.add(Box{{0.3, 0.1, 0.2}});
    world.add_joint(
        SliderJoint{.body_b = carriage, .anchor = {0.2, 0.1, 0}, .axis = sign * down, .limits = Limits{-1.5, 2.5}});
    world.run(0.5);
    CHECK(distance(world.velocity(carriage), 0.3 * kGravity * down) < 0.02);
    world.run(2);
    CHECK(distance(world.position(carriage), (sign > 0 ? 2.5 : 1.5) * down) < 0.005);
    CHECK(distance(rotate(world.rotation(carriage), kY), kY) < 0.005);
    CHECK(world.speed(carriage) < 0.005);
}

TEST_CASE("A strong motor holds its speed against gravity", "[joints]") {
    TestWorld world;
    Arm arm(world, {}, Motor{.speed = -2.5, .max_force = 400});
    const double start = arm.angle_after(0.5);
    CHECK_THAT(arm.angle_after(4) - start, near(-10, 0.05));
    CHECK_THAT(arm.spin(), near(-2.5, 0.025));
}

TEST_CASE("A hinge's motor gives its cap of torque and no more", "[joints]") {
    TestWorld world(kWeightless);
    Arm arm(world, {}, Motor{.speed = 80, .max_force = 3});
    const double acceleration = 3 / Arm::kInertia;
    CHECK_THAT(arm.angle_after(3), near(4.5 * acceleration, 0.045 * acceleration));
    CHECK_THAT(arm.spin(), near(3 * acceleration, 0.03 * acceleration));
}

TEST_CASE("A slider's motor pushes both of its bodies with its cap of force", "[joints]") {
    TestWorld world(kWeightless);
    const BodyId barrel = world.add(Box{}, {.mass = 6});
    const BodyId ram = world.add(Box{}, {.position = 0.5 * kZ, .mass = 2});
    world.add_joint(
        SliderJoint{.body_a = barrel, .body_b = ram, .axis = kZ, .motor = Motor{.speed = 50, .max_force = 3}});
    world.run(1);
    CHECK(distance(world.velocity(ram), 1.5 * kZ) < 0.01);
    CHECK(distance(world.velocity(barrel), -0.5 * kZ) < 0.005);
}

TEST_CASE("A servo lifts an arm to its target and holds it", "[joints]") {
    TestWorld world(kAwake);
    const double target = GENERATE(0.0, 0.9, -2.6, 7.0);
    CAPTURE(target);
    Arm arm(world, {}, Motor{.target = target, .max_force = 4 * Arm::kLevelTorque});
    CHECK_THAT(arm.angle_after(6), near(target, 0.008));
    CHECK_THAT(arm.spin(), near(0, 0.01));
}

TEST_CASE("A servo holds a load within its cap and gives way to one past it", "[joints]") {
    TestWorld world(kAwake);
    const double share = GENERATE(1.1, 0.7);
    CAPTURE(share);
    const BodyId load = world.add(Box{}, {.mass = 30});
    world.add_joint(
        SliderJoint{.body_b = load, .axis = kY, .motor = Motor{.target = 0, .max_force = share * 30 * kGravity}});
    world.run(2);
    const double speed = 2 * kGravity * std::max(1 - share, 0.0);
    CHECK_THAT(world.velocity(load).y, near(-speed, 0.005 + speed / 100));
    CHECK_THAT(world.position(load).y, near(-speed, 0.005 + speed / 50));
}

TEST_CASE("A chain of servos holds a bent pose, stays still and falls asleep", "[joints]") {
    constexpr int kLinks = 6;
    constexpr double kLength = 0.2;
    constexpr double kBend = 0.25;
    TestWorld world;
    BodyId last{};
    Vec3 expected{};
    for (int i = 0; i < kLinks; ++i) {
        // Every other joint twists its link, as those of a robot's arm do.
        const BodyId link =
            world.add(Box{{0.05, kLength / 2, 0.05}}, {.position = (i + 0.5) * kLength * kY, .mass = 4});
        const Motor servo{.target = i % 2 == 0 ? 2 * kBend : 0, .max_force = 300};
        world.add_joint(HingeJoint{
            .body_a = last, .body_b = link, .anchor = i * kLength * kY, .axis = i % 2 == 0 ? kZ : kY, .motor = servo});
        last = link;
        const int bends = i / 2 + 1;
        const Vec3 along{-std::sin(2 * kBend * bends), std::cos(2 * kBend * bends), 0};
        expected = expected + (i + 1 < kLinks ? kLength : kLength / 2) * along;
    }
    world.run(10);
    CHECK(distance(world.position(last), expected) < 0.01);
    CHECK(world.statistics().awake_bodies == 0);
}

TEST_CASE("A joint that repeats a body's own locks leaves its free axis free", "[joints]") {
    TestWorld world(kWeightless);
    const bool hinged = GENERATE(true, false);
    const Quat tilt{0.3, -0.5, 0.2, 0.7};
    const BodyId body = world.add(Box{{0.2, 0.3, 0.5}}, {.position = {1, 2, 3},
                                                         .rotation = tilt,
                                                         .velocity = hinged ? Vec3{} : Vec3{1, 2, 2},
                                                         .angular_velocity = hinged ? 2 * kZ : Vec3{},
                                                         .locked_turn = {.x = true, .y = true}});
    if (hinged) world.add_joint(HingeJoint{.body_b = body, .anchor = {1, 2, 3}, .axis = kZ});
    if (!hinged) world.add_joint(SliderJoint{.body_b = body, .anchor = {1.5, 2, 3}, .axis = {1, 2, 2}});
    world.run(1);
    CHECK(distance(world.angular_velocity(body), hinged ? 2 * kZ : Vec3{}) < 1e-3);
    CHECK(distance(world.position(body), hinged ? Vec3{1, 2, 3} : Vec3{2, 4, 5}) < 1e-3);
}

TEST_CASE("A body fixed to a kinematic one follows it and does not hold it back", "[joints]") {
    TestWorld world;
    const Vec3 velocity{1.5, 0.5, 0};
    const BodyId crane =
        world.add(Box{}, {.motion = Motion::Kinematic, .velocity = velocity, .angular_velocity = 0.8 * kY});
    const BodyId load = world.add(Box{}, {.position = 1.5 * kX, .mass = 2000});
    world.add_joint(FixedJoint{.body_a = crane, .body_b = load, .anchor = kX});
    world.run(5);
    CHECK(distance(world.position(crane), 5 * velocity) < 1e-4);
    CHECK(distance(world.position(load), 5 * velocity + 1.5 * Vec3{std::cos(4), 0, -std::sin(4)}) < 0.01);
}

TEST_CASE("Joined bodies pass through each other but not through a third", "[joints]") {
    TestWorld world(kWeightless);
    const BodyId rail = world.add_static(Box{});
    world.add_static(Box{}, 4 * kX);
    const BodyId shuttle = world.add(Box{}, {.position = -2 * kX, .velocity = 3 * kX});
    world.add_joint(SliderJoint{.body_a = rail, .body_b = shuttle, .anchor = -2 * kX});
    world.run(1);
    CHECK(distance(world.position(shuttle), kX) < 1e-3);
    world.run(2);
    CHECK(distance(world.position(shuttle), 3 * kX) < 0.02);
}

TEST_CASE("Joining two bodies that already touch ends their contact", "[joints]") {
    TestWorld world(kAwake);
    const BodyId table = world.add_static(Box{});
    const BodyId crate = world.add(Box{}, {.position = kY});
    world.run(0.5);
    world.add_joint(SliderJoint{.body_a = table, .body_b = crate, .anchor = kY, .axis = kY});
    world.run(0.5);
    CHECK_THAT(world.velocity(crate).y, near(-kGravity / 2, 0.01));
}

TEST_CASE("A cantilever of fixed joints droops by under a hundredth of its length", "[joints]") {
    TestWorld world(kAwake);
    const int count = GENERATE(1, 3, 6);
    CAPTURE(count);
    BodyId last;
    for (const double x : marks(0, 0.5, count)) {
        const BodyId part = world.add(Box{{0.25, 0.1, 0.1}}, {.position = {x + 0.25, 0, 0}});
        world.add_joint(FixedJoint{.body_a = last, .body_b = part, .anchor = x * kX});
        last = part;
    }
    world.run(5);
    CHECK(world.drift() < 0.005 * count);
    CHECK(world.top_speed() < 0.01);
}

}  // namespace
}  // namespace cairn::test
