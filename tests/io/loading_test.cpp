#include <sstream>

#include "io/files.hpp"

using namespace cairn;
using namespace cairn::test;

namespace {

const WorldDef kOneThread{.device = DeviceKind::Cpu, .threads = 1};

LoadedScene load(World& world, const std::string& text) {
    std::istringstream stream(text);
    return load_scene(world, stream, io_fixture("sample.json"));
}

const std::string kPendulum = R"({
    "gravity": [0, -5, 0],
    "shapes": {"ball": {"type": "sphere", "radius": 0.25}, "spare": {"type": "sphere", "radius": 3}},
    "bodies": [
        {"shape": "ball"},
        {"name": "bob", "shape": {"type": "sphere", "radius": 0.5}, "position": [2, 0, 0], "density": 700}],
    "joints": [
        {"type": "ball", "bodies": [null, 0]},
        {"name": "wrist", "type": "hinge", "bodies": [0, "bob"], "axis": [0, 0, 1], "break_force": 1e9}],
    "expect": {"max_joint_gap": 0.1}})";

}  // namespace

TEST_CASE("load_scene makes the world that read_scene and add_scene make") {
    const std::filesystem::path file = io_fixture("version_1_complete.json");
    Run run(read_scene(file));
    World world(kOneThread);
    const LoadedScene loaded = load_scene(world, file);
    CHECK(loaded.name == run.scene.name);
    CHECK(loaded.steps == run.scene.steps);
    CHECK(loaded.bodies == world.bodies());
    CHECK(loaded.joints == world.joints());
    for (int step = 0; step < 20; ++step) world.step(loaded.time_step);
    CHECK(world.hash() == run.step(20).world.hash());
}

TEST_CASE("load_scene gives the handles of what has a name") {
    World world(kOneThread);
    world.add_body({.shape = world.add_shape(Box{}), .position = {0, 9, 0}});
    const LoadedScene loaded = load(world, kPendulum);
    CHECK(loaded.name == "sample");
    CHECK(loaded.named_bodies == decltype(loaded.named_bodies){{"bob", loaded.bodies.at(1)}});
    CHECK(loaded.named_joints == decltype(loaded.named_joints){{"wrist", loaded.joints.at(1)}});
    CHECK(world.position(loaded.bodies[1]) == Vec3{2, 0, 0});
    CHECK(world.joint_state(loaded.joints[0]).anchor_a == Vec3{});
    CHECK(world.joint_state(loaded.joints[1]).anchor_a == Vec3{2, 0, 0});
}

TEST_CASE("load_scene names the place of a fault, however late, and leaves the world as it was") {
    const auto [from, to, place] = GENERATE(table<std::string, std::string, std::string>({
        {"0.25", "-1", "shapes.ball: radius"},
        {"0.5", "-1", "bodies[1].shape: radius"},
        {"700", "-1", R"(bodies[1] ("bob"): density)"},
        {"density", "densty", "bodies[1]: unknown key"},
        {"1e9", "-1", R"(joints[1] ("wrist"): break_force)"},
        {R"([0, "bob"])", R"([0, "rob"])", "joints[1].bodies[1]: no body"},
        {R"("radius": 3)", R"("radius": 0)", "shapes.spare: radius"},
        {"0.1}", "-1}", "expect.max_joint_gap: expected"},
        {"-5", "-1e30", "gravity"},
    }));
    World world(kOneThread);
    world.add_body({.shape = world.add_shape(Box{})});
    const std::vector<std::byte> before = world.save();
    const std::string text = replaced(kPendulum, from, to);
    CHECK_THROWS_WITH(load(world, text),
                      Catch::Matchers::StartsWith(io_fixture("sample.json").string() + ": " + place));
    CHECK(world.save() == before);
}
