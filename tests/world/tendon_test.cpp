// Viscous friction, and gears that have a freedom.
#include "support/world.hpp"

namespace cairn::test {
namespace {

/// A ball of 1 kg on a rail along x.
JointId add_slider(TestWorld& world, double height, SliderJoint slider = {}) {
    slider.body_b = world.add(Sphere{0.1}, {.position = height * kY, .mass = 1});
    return world.add_joint(slider);
}

TEST_CASE("A freedom's damping does not count towards its spring's largest force", "[joints]") {
    TestWorld world(kWeightless);
    const JointId slider = add_slider(world, 0, {.spring = Spring{.stiffness = 100, .target = 1000, .max_force = 6}});
    world.set_joint_damping(slider, 2);
    CHECK_THROWS_WITH(world.set_joint_damping(slider, -1), says("damping: "));

    TestWorld restored({}, world.precision());
    restored.restore(world.save());
    restored.run(
        1, [] {}, 2.5e-4);
    CHECK(restored.freedom(slider).value().damping == 2);
    CHECK_THAT(restored.joint_state(slider).speed, near(3 * (1 - std::exp(-2.0)), 1e-3));
    CHECK_THAT(restored.joint_state(slider).drive_force, near(6, 1e-3));
}

TEST_CASE("A tendon's spring and limit act on second less ratio times first", "[joints]") {
    TestWorld world(kWeightless);
    const JointId first = add_slider(world, 0, {.spring = Spring{.stiffness = 10, .damping = 6}});
    const JointId second = add_slider(world, 1, {.spring = Spring{.stiffness = 10, .damping = 6}});
    world.teleport(world.bodies()[1], {.position = {0.3, 1, 0}});
    const JointId tendon =
        world.add_joint(GearJoint{first, second, 2, Freedom{.spring = Spring{.stiffness = 2, .target = 1}}});
    CHECK_THAT(world.joint_state(tendon).position, near(0.3, 1e-6));

    // Past 48 loop rows, a figure's gears are soft.
    const bool is_soft = GENERATE(false, true);
    for (int k = 0; k < 48 && is_soft; ++k)
        world.add_joint(GearJoint{first, second, 1, Freedom{.limits = Limits{-9, 9}}});
    const double tolerance = is_soft ? 0.01 : 1e-4;

    // With a tension T, the sliders rest at −2T/10 and T/10. So the length is T/2, and T = 2·(1 − T/2) = 1.
    world.run(
        8, [] {}, 1e-3);
    CHECK_THAT(world.joint_state(first).position, near(-0.2, tolerance));
    CHECK_THAT(world.joint_state(tendon).position, near(0.5, tolerance));
    CHECK_THAT(world.joint_state(tendon).drive_force, near(1, 2 * tolerance));

    world.set_limits(tendon, Limits{-1, 0.25});
    world.run(
        8, [] {}, 1e-3);
    CHECK_THAT(world.joint_state(second).position, near(0.05, tolerance));
    CHECK_THAT(world.joint_state(tendon).position, near(0.25, tolerance));
}

TEST_CASE("A tendon counts the whole turns that a hinge made before it was added", "[joints]") {
    TestWorld world(kWeightless);
    const JointId held = add_slider(world, 2, {.limits = Limits{0, 0}});
    const JointId hinge =
        world.add_joint(HingeJoint{.body_b = world.add(Box{}, {.mass = 1}), .motor = Motor{.speed = 8}});
    world.run(1);
    world.set_motor(hinge, {});
    world.add_joint(GearJoint{held, hinge, 1, Freedom{.limits = Limits{-20, 10}}});
    world.run(1);
    CHECK_THAT(world.joint_state(hinge).position, near(10, 0.01));
}

}  // namespace
}  // namespace cairn::test
