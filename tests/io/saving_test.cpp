#include <locale>
#include <sstream>

#include "io/files.hpp"
#include "scenes/library.hpp"

using namespace cairn;
using namespace cairn::test;

namespace {

/// Files of version 1 must be read for ever, so this fixture never changes.
Scene complete() {
    return read_scene(io_fixture("version_1_complete.json"));
}

Scene as_it_stands(const Run& run) {
    return parsed(saved(updated_scene(run.scene, run.world, run.bodies, run.joints)));
}

std::string nested(int depth) {
    std::string shape = R"({"type": "sphere", "radius": 1})";
    for (int k = 0; k < depth; ++k) shape.insert(0, R"({"type": "compound", "children": [{"shape": )").append("}]}");
    return R"({"bodies": [{"shape": )" + shape + "}]}";
}

/// Each shape holds the one before it, `copies` times.
std::string chained(int shapes, int copies) {
    std::string text = R"({"bodies": [], "shapes": {"0": {"type": "hull", "points": [[0, 0, 0])";
    for (int k = 0; k < 100; ++k) text += ", [1, 2, 3]";
    text += "]}";
    for (int k = 1; k < shapes; ++k) {
        text += ", \"" + std::to_string(k) + R"(": {"type": "compound", "children": [)";
        for (int n = 0; n < copies; ++n)
            text += (n == 0 ? R"({"shape": ")" : R"(, {"shape": ")") + std::to_string(k - 1) + "\"}";
        text += "]}";
    }
    return text + "}}";
}

/// One joint between the world and a ball.
std::string with_joint(const std::string& keys) {
    return R"({"bodies": [{"shape": {"type": "sphere", "radius": 1}}], "joints": [{"bodies": [null, 0], )" + keys +
           "}]}";
}

}  // namespace

TEST_CASE("a scene file's numbers reach the world") {
    const Run run(complete());
    CHECK(run.world.settings().substeps == 6);
    CHECK(run.world.settings().hit_speed == 0.25);
    const BodyDef a = run.world.definition(run.body("a"));
    CHECK(a.centre == Vec3{0.1, 0, 0});
    CHECK(a.inertia.value().moments == Vec3{0.1, 0.2, 0.25});
    CHECK(a.mask == ~2U);
    CHECK(a.user_data == ~std::uint64_t{0});
    CHECK(run.world.joint_state(run.joints[0]).user_data == 9);
    CHECK(run.world.extent(run.bodies[11]).low.z < -5.9);

    const auto crank = std::get<HingeJoint>(run.scene.joints[1].def);
    CHECK(crank.limits.value().lower == -kUnlimited);
    CHECK(crank.motor.value().max_force == kUnlimited);
    CHECK(run.scene.joints[3].first == 1);
    const auto six = std::get<SixAxisJoint>(run.scene.joints[7].def);
    CHECK((!six.along[0] && six.along[1] && six.about[0] && !six.about[1]));
}

TEST_CASE("a world whose substeps are fixed keeps them when a scene is added") {
    World world({.device = DeviceKind::Cpu, .settings = {.substeps = 3}});
    add_scene(world, complete());
    CHECK(world.settings().substeps == 3);
}

TEST_CASE("a scene that is refused adds nothing and leaves the settings") {
    World world({.device = DeviceKind::Cpu, .settings = {.gravity = {1, 2, 3}}});
    Scene scene = complete();
    scene.name.clear();
    scene.file.clear();
    scene.joints.back().options.break_force = -1;
    CHECK_THROWS_WITH(add_scene(world, scene), Catch::Matchers::StartsWith("joints["));
    CHECK((world.bodies().empty() && world.joints().empty()));
    CHECK(world.settings().gravity == Vec3{1, 2, 3});
}

TEST_CASE("a name is saved as text, whatever bytes it holds") {
    Scene scene = complete();
    scene.name = "\"é\\\n\x01 caf\xE9!\xE2\x82";
    CHECK(parsed(saved(scene)).name == "\"é\\\n\x01 caf\uFFFD!\uFFFD\uFFFD");
}

TEST_CASE("saving and loading a scene changes neither its text nor its hash") {
    std::vector<Scene> all{complete()};
    for (const scenes::Entry& entry : scenes::library()) all.push_back(scenes::make(entry.name, 20));
    for (const Scene& scene : all) {
        INFO(scene.name);
        const std::string text = saved(scene);
        CHECK(saved(parsed(text)) == text);
        CHECK(Run(parsed(text)).step(8).world.hash() == Run(scene).step(8).world.hash());
    }
}

TEST_CASE("every key of a freedom reaches the world, and is kept by saving") {
    const std::string keys = R"("motor": {"target": 1, "max_force": 2, "target_speed": -3}, )"
                             R"("armature": 4, "friction": 5, "max_speed": 6, "force": -7)";
    for (const std::string& joint :
         {R"("type": "hinge", )" + keys, R"("type": "slider", )" + keys,
          R"("type": "distance", "anchor_a": [0, 2, 0], )" + keys, R"("type": "wheel", "drive": {)" + keys + "}",
          R"("type": "six_axis", "about": {"x": {)" + keys + "}}"}) {
        INFO(joint);
        const Scene scene = as_it_stands(Run(parsed(with_joint(joint))));
        CHECK_THAT(saved(scene), says(keys));
        const Run run(scene);
        const Freedom freedom = run.world.freedom(run.joints.at(0)).value();
        CHECK(freedom.motor.value().target_speed == -3);
        CHECK(std::array{freedom.armature, freedom.friction, freedom.max_speed, freedom.force} ==
              std::array{4.0, 5.0, 6.0, -7.0});
    }
}

TEST_CASE("a freedom's keys are not saved while they have their defaults") {
    const std::string servo = R"("type": "hinge", "motor": {"target": 1, "max_force": 2)";
    const std::string text = saved(parsed(
        with_joint(servo + R"(, "target_speed": 0}, "armature": 0, "friction": 0, "max_speed": null, "force": 0)")));
    CHECK_THAT(text, says(R"("motor": {"target": 1, "max_force": 2}})"));
}

TEST_CASE("a bad key of a freedom is refused with its place") {
    const auto check = [](const std::string& keys, const std::string& fault) {
        CHECK_THROWS_WITH(Run(parsed(with_joint(R"("type": "hinge", )" + keys))), says("joints[0]") && says(fault));
    };
    check(R"("armature": -1)", "armature: ");
    check(R"("friction": null)", "friction: ");
    check(R"("max_speed": 0)", "max_speed: must be at least");
    check(R"("force": "high")", "force: ");
    check(R"("motor": {"speed": 1, "max_force": 2, "target_speed": 3})",
          R"(target_speed: only a motor with a "target")");
}

TEST_CASE("a scene is saved and loaded alike under a locale with decimal commas") {
    struct Commas : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] std::string do_grouping() const override { return "\1"; }
    };
    const std::string expected = saved(complete());
    const std::locale before = std::locale::global(std::locale(std::locale(), new Commas));
    const std::string found = saved(complete());
    std::locale::global(before);
    CHECK(found == expected);
}

TEST_CASE("shapes with no name or the same name stay apart when saved") {
    const Scene scene = parsed(saved({.shapes = {{"", Sphere{1}}, {"sphere 0", Sphere{2}}, {"sphere 0", Sphere{3}}},
                                      .bodies = {{.shape = 2}, {.shape = 1}, {.shape = 0}}}));
    for (int k = 0; k < 3; ++k)
        CHECK(std::get<Sphere>(scene.shapes.at(scene.bodies[k].shape).geometry).radius == 3 - k);
}

TEST_CASE("a scene that cannot be saved leaves the old file whole") {
    const Workspace folder;
    Scene scene = complete();
    save_scene(folder.path("scene.json"), scene);
    scene.bodies[2].def.position.y = std::nan("");
    CHECK_THROWS_WITH(save_scene(folder.path("scene.json"), scene),
                      says("bodies[2]: cannot be saved: a number is NaN"));
    CHECK(folder.read("scene.json") == saved(complete()));
}

TEST_CASE("a scene saved as it stands keeps its poses and its joints' zeros") {
    Run run(complete());
    Run again(as_it_stands(run.step(10)));
    REQUIRE(again.bodies.size() == run.bodies.size());
    for (std::size_t k = 0; k < run.bodies.size(); ++k) {
        CHECK(distance(again.world.position(again.bodies[k]), run.world.position(run.bodies[k])) < 1e-6);
        CHECK(distance(again.world.velocity(again.bodies[k]), run.world.velocity(run.bodies[k])) < 1e-6);
    }
    CHECK(run.travel("crank") > 1);
    for (const std::size_t k : {0, 1, 2, 5, 6, 7}) {
        CHECK_THAT(again.world.joint_state(again.joints[k]).position,
                   near(run.world.joint_state(run.joints[k]).position, 1e-4));
    }
}

TEST_CASE("a hinge that has made whole turns is as far from its limit after saving") {
    Run run(complete());
    const double left = 70 - run.step(100).travel("crank");
    REQUIRE(left < 70 - 2 * kPi);
    const Run again(as_it_stands(run));
    CHECK_THAT(std::get<HingeJoint>(again.scene.joints[1].def).limits->upper - again.travel("crank"), near(left, 1e-3));
}

TEST_CASE("a scene saved as it stands loses what was removed and gains what was added") {
    Run run(complete());
    run.world.remove_body(run.body("a"));
    run.world.add_body({.shape = run.world.add_shape(Sphere{7}, {.friction = 0.2}), .position = {0, 50, 0}});
    const Scene scene = as_it_stands(run);
    REQUIRE(scene.bodies.size() == run.bodies.size());
    CHECK(std::get<Sphere>(scene.shapes.at(scene.bodies.back().shape).geometry).radius == 7);
    CHECK(scene.bodies.back().material.friction == 0.2);
    REQUIRE(scene.joints.size() == run.joints.size() - 1);
    CHECK(scene.joints[0].body_b == 1U);
    CHECK((scene.joints[2].first == 0 && scene.joints[2].second == 1));
    CHECK_THROWS_WITH(updated_scene(run.scene, run.world, run.bodies, {}), says("joints: 0 handles were given"));
}

TEST_CASE("compounds nest in a file as deeply as in the API and no further") {
    CHECK_NOTHROW(Run(parsed(saved(parsed(nested(32))))));
    CHECK_THROWS_WITH(parsed(nested(33)), says("compounds nest at most 32 deep"));
    CHECK_THROWS_WITH(parsed(nested(10'000)), says("nested more than 128 deep"));
    CHECK_THROWS_WITH(parsed(chained(10'000, 1)), says("shapes.33.children[0].shape: compounds nest at most 32 deep"));
}

TEST_CASE("a small file whose shapes multiply is refused") {
    CHECK_THROWS_WITH(parsed(chained(30, 700)), says("the shapes come to more than"));
}

TEST_CASE("a bad reference in a scene is refused with its place") {
    const std::string text = contents(io_fixture("version_1_complete.json"));
    const auto check = [&](const std::string& from, const std::string& to, const std::string& fault) {
        CHECK_THROWS_WITH(Run(parsed(replaced(text, from, to))), says(fault));
    };
    check(R"(["crank", 2])", R"(["crnak", 2])", R"(joints[3].joints[0]: no earlier joint named "crnak"; did you mean)");
    check(R"(["crank", 2])", "[1, 4]", "joints[3].joints[1]: no earlier joint 4");
    check(R"(["crank", 2])", "[0, 1]", "joints[3]: first: must be a hinge");
    check(R"([{"shape": "cube"}])", R"([{"shape": "mallet"}])", "none may hold itself");
    check("wedge.obj", "lost.obj", "shapes.wedge.file: " + io_fixture("lost.obj").string() + ": cannot be read");
    check(R"("scale": 0.5)", R"("scale": 0)", "shapes.wedge: scale: ");
    check(R"("user_data": 7)", R"("user_data": 9007199254740993)", "a string of digits");
    check(R"("mass": 3)", R"("mass": -3)", R"(bodies[0] ("a"): mass: )");
}
