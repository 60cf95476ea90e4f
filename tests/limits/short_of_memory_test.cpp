// What is built around a World, with each of its allocations failing in turn.
#include <cairn/import.hpp>
#include <cairn/lcp_solver.hpp>
#include <cairn/mesh_file.hpp>
#include <cairn/scene_file.hpp>

#include "failing_game.hpp"

namespace cairn::test {
namespace {

/// For calls that keep nothing.
struct Nothing {
    [[nodiscard]] static int state() { return 0; }
};

long fail_each_allocation(const std::function<double()>& call, const Shortage& shortage) {
    return Script<Nothing>{[] { return Nothing{}; }, {[&](Nothing&) { return call(); }}}.fail_each_allocation(shortage);
}

struct BatchGame {
    Batch batch{{.device = DeviceKind::Cpu, .threads = 1}};

    [[nodiscard]] auto state() const {
        return std::tuple(batch.hashes(), batch.failed(), batch.all().bodies().size(), batch.all().joints().size());
    }
};

TEST_CASE("A batch that lacks memory adds no part of a world, and resets none", "[memory]") {
    const Scene scene{
        .sleep = false,
        .shapes = {{"ball", Sphere{0.5}}},
        .bodies = {{.def = {.centre = 0.1 * kX}}, {.def = {.position = {1e9 - 1, 0, 0}, .velocity = 100 * kX}}},
        .joints = {{.body_b = 0, .def = HingeJoint{.anchor = kY}, .options = {.break_force = 1}},
                   {.body_b = 0, .def = CustomJoint{.rows = {{.linear_b = kZ}}}}}};
    const std::function<void(World&)> build = [&](World& world) {
        add_scene(world, scene);
        static_cast<void>(world.poses());  // which sends the bodies to the device
        world.add_body({.shape = world.add_shape(Box{}), .position = 5 * kZ});
    };
    const auto add_world = [&](BatchGame& game) { return game.batch.add_world(build); };
    const auto step = [](BatchGame& game) { return game.batch.all().step(0.1), 0; };
    const Script<BatchGame> script{
        [] { return BatchGame{}; },
        {add_world, add_world, step, [](BatchGame& game) { return game.batch.failed().size(); },
         [](BatchGame& game) { return game.batch.bodies(1).size(); },
         [](BatchGame& game) {
             return game.batch.reset(std::array{1, 0}), 0;
         },
         add_world, step}};
    CHECK(script.fail_each_allocation(each_shortage()) > 50);
}

TEST_CASE("Copies of a snapshot that lack memory are not made, and none is reset", "[memory]") {
    const WorldDef def{.device = DeviceKind::Cpu, .threads = 1};
    World original(def);
    original.add_body({.shape = original.add_shape(Plane{}), .motion = Motion::Static});
    const BodyId ball = original.add_body({.shape = original.add_shape(Sphere{0.5}), .position = 0.5 * kY});
    original.step(0.1);
    original.add_joint(HingeJoint{.body_b = ball, .anchor = kX + kY}, {.break_force = 1});
    const std::vector<std::byte> snapshot = original.save();
    const auto step = [](BatchGame& game) { return game.batch.all().step(0.1), 0; };
    const auto copy = [&](BatchGame& game) { return game.batch = Batch(snapshot, 2, def), 0; };
    const auto reset = [](BatchGame& game) { return game.batch.reset(std::array{1}), 0; };
    const Script<BatchGame> script{[] { return BatchGame{}; }, {copy, step, reset, step}};
    CHECK(script.fail_each_allocation(each_shortage()) > 50);
}

TEST_CASE("A batch's arrays and its restore change nothing if they lack memory", "[memory]") {
    const std::function<void(World&)> build = [](World& world) {
        world.add_joint(
            HingeJoint{.body_b = world.add_body({.shape = world.add_shape(Box{})}), .anchor = kX, .axis = kZ});
    };
    Batch saved({.device = DeviceKind::Cpu, .threads = 1});
    saved.add_world(build);
    saved.add_world(build);
    const std::vector<std::byte> bytes = saved.save();
    const std::array<float, 6> numbers{1, 2, 3, 4, 5, 6};
    const DeviceSpan<const float> two{numbers.data(), 2};
    const auto observe = [](BatchGame& game) {
        std::array<float, 6> forces{}, accelerations{};
        game.batch.observe({.contact_forces = {forces.data(), 6}, .accelerations = {accelerations.data(), 6}});
        return accelerations[0];
    };
    const auto step = [](BatchGame& game) { return game.batch.step(0.1), 0; };
    const Script<BatchGame> script{
        [] { return BatchGame{}; },
        {[&](BatchGame& game) { return game.batch.restore(bytes), 0; },
         [](BatchGame& game) { return game.batch.add_accelerometer({}); },
         [&](BatchGame& game) {
             return game.batch.set({.forces = two, .masses = two, .gravity = {numbers.data(), 6}}), 0;
         },
         step, observe, [&](BatchGame& game) { return game.batch.reset({}, {.joint_positions = two}), 0; },
         [](BatchGame& game) { return game.batch.save().size(); }, step}};
    CHECK(script.fail_each_allocation(each_shortage()) > 50);
}

TEST_CASE("A world that can't be made says so and leaks nothing", "[memory]") {
    const auto make = [] { return World({.device = DeviceKind::Cpu, .threads = 3}).in_batch(); };
    CHECK(fail_each_allocation(make, each_shortage()) > 1);
}

TEST_CASE("A FixedStep that lacks memory reports each step that it took", "[memory]") {
    for (long number = 0;; ++number) {
        TestWorld world({.gravity = {}}, Precision::Float);
        const BodyId ball = world.add(Sphere{1}, {.velocity = kX, .reports = {.moves = true}});
        FixedStep clock({.time_step = 0.1});
        double moves = 0;
        const FixedStep::Callback count = [&](double) { moves += double(world.events().moved.size()); };
        heap::Failure failure(heap::Use::Other, number, true);
        try {
            failure.watch([&] { return clock.advance(world, 0.2, {}, count); });
        } catch (const Error&) {
            clock.advance(world, 0.1, {}, count);
        }
        REQUIRE_THAT(world.position(ball).x, near(0.1 * moves, 1e-6));
        if (!failure.happened()) return;
    }
}

TEST_CASE("An LcpSolver that lacks memory can be asked again", "[memory]") {
    struct SolverGame {
        std::optional<LcpSolver<float>> solver;
        std::array<LcpBody, 1> bodies{};
        LcpResult result{};

        [[nodiscard]] double state() const { return bodies[0].position.x; }
    };
    const std::array<LcpRow, 1> rows{{{.body_a = 0, .linear_a = kX, .rhs = 2}}};
    const Script<SolverGame> script{
        [] { return SolverGame{}; },
        {[](SolverGame& game) {
             return game.solver.emplace(LcpSolverDef{DeviceKind::Cpu, 1}), 0;
         },
         [&](SolverGame& game) { return (game.result = game.solver->solve(game.bodies, rows)).lambda[0]; },
         [](SolverGame& game) { return game.solver->integrate(game.bodies, game.result.velocity_changes, 1), 0; }}};
    CHECK(script.fail_each_allocation(each_shortage()) > 10);
}

TEST_CASE("A scene file that lacks memory to load adds nothing", "[memory]") {
    struct LoadingGame {
        World world{{.device = DeviceKind::Cpu, .threads = 1}};

        [[nodiscard]] auto state() const { return std::pair(world.hash(), world.joints().size()); }
    };
    const std::filesystem::path file = CAIRN_SOURCE_DIR "/tests/tools/fixtures/version_1.json";
    const auto load = [&](LoadingGame& game) { return load_scene(game.world, file).bodies.size(); };
    const Script<LoadingGame> script{[] { return LoadingGame{}; }, {load, load}};
    CHECK(script.fail_each_allocation({heap::Use::Other, false, false}) > 50);
}

TEST_CASE("A reader that lacks memory says so, and does not blame the file", "[memory]") {
    const std::filesystem::path tests = CAIRN_SOURCE_DIR "/tests";
    const std::filesystem::path scene = tests / "io/fixtures/version_1_complete.json";
    const std::filesystem::path robot = tests / "io/fixtures/wedge.urdf";
    const std::filesystem::path model = tests / "io/fixtures/crate.gltf";
    const std::filesystem::path mesh = tests / "fuzz/seeds/concave.obj";
    const Shortage shortage{heap::Use::Other, false, false};
    CHECK(fail_each_allocation([&] { return read_scene(scene).bodies.size(); }, shortage) > 10);
    CHECK(fail_each_allocation([&] { return import_gltf(model).scene.bodies.size(); }, shortage) > 10);
    CHECK(fail_each_allocation([&] { return read_mesh(mesh).triangles.size(); }, shortage) > 10);
    if (CAIRN_READS_URDF)
        CHECK(fail_each_allocation([&] { return import_urdf(robot).warnings.size(); }, shortage) > 10);
    CHECK_THROWS_WITH(heap::Failure(heap::Use::Other, 0).watch([&] { return read_mesh(mesh); }),
                      says("a file of " + std::to_string(file_size(mesh)) + " bytes"));
}

}  // namespace
}  // namespace cairn::test
