// A scene's actuators, sites, visuals and keyframes.
#include <cairn/import.hpp>
#include <numbers>

#include "io/files.hpp"

using namespace cairn;
using namespace cairn::test;

namespace {

Scene robot() {
    return read_scene(io_fixture("robot.json"));
}

/// What a joint's drive pushes with.
double force_at(const JointDrive& drive, double position, double speed) {
    const Spring s = drive.spring.value_or(Spring{});
    const double elastic = s.stiffness * (s.target - position) + s.damping * (s.speed - speed);
    return drive.force + std::clamp(elastic, -s.max_force, s.max_force);
}

}  // namespace

TEST_CASE("a scene starts with its actuators' controls, whichever way it is loaded") {
    Run run(robot());
    World world({.device = DeviceKind::Cpu, .threads = 1});
    const LoadedScene loaded = load_scene(world, io_fixture("robot.json"));
    CHECK(world.hash() == run.world.hash());
    CHECK(loaded.sites.at(0).body == 1);
    CHECK(loaded.actuators.index_of("turn") == 1);
    CHECK_THROWS_WITH(loaded.actuators.index_of("tunr"), says(R"(did you mean "turn")"));
    // A force of 3 N against a damping of 4 N·s/m.
    CHECK_THAT(run.step(600).world.velocity(run.body("cart")).x, near(0.75, 1e-4));
}

TEST_CASE("the error for an MJCF file says how to convert it") {
    CHECK_THROWS_WITH(import_file("ant.xml"), says("python -m cairn convert"));
}

TEST_CASE("controls are clamped, and replace the last ones") {
    Run run(robot());
    const Actuators actuators(run.scene);
    actuators.apply(run.world, run.joints, std::array{1.0, -0.5});
    actuators.apply(run.world, run.joints, std::array{-5.0, 1.5});
    CHECK_THAT(run.step(600).world.velocity(run.body("cart")).x, near(-1.5, 1e-4));
    CHECK_THAT(run.travel("axle"), near(1.5, 1e-4));

    const std::uint64_t before = run.world.hash();
    CHECK_THROWS_WITH(actuators.apply(run.world, run.joints, std::array{0.0}), says("one for each of the 2"));
    CHECK_THROWS_WITH(actuators.apply(run.world, run.joints, std::array{0.0, std::nan("")}), says("actuators[1]"));
    CHECK_THROWS_WITH(actuators.apply(run.world, {}, std::array{0.0, 0.0}), says("pass those that add_scene gave"));
    CHECK(run.world.hash() == before);
}

TEST_CASE("a joint's drive pushes as the actuator's formula says, beside the joint's own") {
    Scene scene = robot();
    std::get<SliderJoint>(scene.joints[0].def).force = 0.25;
    const bool is_limited = GENERATE(false, true);
    if (!is_limited) std::get<SliderJoint>(scene.joints[0].def).spring = Spring{.stiffness = 3, .target = 1};
    const Limits range = is_limited ? Limits{-1, 6} : Limits{};
    scene.actuators = {{.joints = {{0, -2}},
                        .gain = {4, -1, -0.5},
                        .bias = {0.5, -2, -1},
                        .control_range = {0, 3},
                        .force_range = range}};
    for (const double control : {0.0, 2.0}) {
        const JointDrive drive = Actuators(scene).drives(std::array{control}).at(0);
        for (const auto& [x, v] : {std::pair{0.0, 0.0}, {-0.4, 0.1}, {3.0, 1.0}, {-3.0, -1.0}}) {
            const double length = -2 * x, speed = -2 * v;
            const double force = (4 - length - 0.5 * speed) * control + 0.5 - 2 * length - speed;
            const double own = 0.25 + (is_limited ? 0 : 3 * (1 - x));
            CHECK_THAT(force_at(drive, x, v), near(own - 2 * std::clamp(force, range.lower, range.upper), 1e-12));
        }
    }
}

TEST_CASE("an actuator that no drive could follow is refused") {
    const auto check = [](const SceneActuator& actuator, const std::string& message) {
        Scene scene = robot();
        scene.joints.push_back({.body_a = 0, .body_b = 1, .def = IgnoredPair{}});
        scene.actuators[1] = actuator;
        CHECK_THROWS_WITH(Actuators(scene), says(message));
        CHECK_THROWS_WITH(Run(scene), says("robot.json: actuators[1]") && says(message));
    };
    check({.joints = {{7}}}, "no joint 7");
    check({.joints = {{3}}}, "joint 3 can't be driven");
    check({.joints = {{0}, {1}}, .bias = {0, -1, 0}}, "join two in a tendon");
    check({.joints = {{0}}, .bias = {0, 1, 0}}, "can't be negative");
    check({.joints = {{0}}, .gain = {0, 0, -1}}, "can't be negative");
    check({.joints = {{0}}, .bias = {0, -1, 0}, .force_range = {.upper = 1}}, "both of its limits");
    check({.joints = {{0}}, .control_range = {1, 0}}, "control_range");
}

TEST_CASE("a keyframe keeps the joints' zeros, and a hinge that is wound up stays in place") {
    Run run(at_keyframe(robot(), "wound"));
    const double unwound = 7 - 2 * std::numbers::pi;
    CHECK_THAT(run.step(120).travel("rail"), near(1, 1e-5));
    CHECK_THAT(run.travel("axle"), near(unwound, 1e-4));
    CHECK_THAT(run.travel("cable"), near(unwound - 2, 1e-4));
    CHECK_THAT(run.world.freedom(run.joint("cable")).value().limits.value().upper, near(93 + unwound, 1e-9));
    CHECK_THROWS_WITH(at_keyframe(robot(), "wond"), says(R"(did you mean "wound")"));
}

TEST_CASE("a saved scene keeps its actuators, sites, visuals and keyframes") {
    const Scene scene = parsed(saved(robot()));
    CHECK(saved(scene) == saved(robot()));
    CHECK(Run(at_keyframe(scene, "wound")).step(5).world.hash() ==
          Run(at_keyframe(robot(), "wound")).step(5).world.hash());
    CHECK(scene.sites.at(0).position == Vec3{0, 0.1, 0});
    CHECK_FALSE(scene.sites.at(1).body);
    CHECK(scene.visuals.at(0).colour == Vec3{1, 0.5, 0});
}

TEST_CASE("an updated scene drops what refers to a removed body, and renumbers the rest") {
    Run run(robot());
    run.world.remove_body(run.body("cart"));
    const Scene scene = updated_scene(run.scene, run.world, run.bodies, run.joints);
    CHECK(scene.actuators.at(0).joints.empty());
    CHECK(scene.actuators.at(1).joints.at(0).joint == 0);
    CHECK(scene.sites.size() == 2);
    CHECK(scene.sites.at(0).body == 0);
    CHECK(scene.shapes.at(scene.visuals.at(0).shape).name == "shell");
    CHECK(scene.keyframes.at(0).bodies.size() == 1);
    CHECK(Run(at_keyframe(scene, "wound")).step(1).bodies.size() == 1);
}
