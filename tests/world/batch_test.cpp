#include "math/philox.hpp"
#include "scenes/library.hpp"
#include "support/gpu.hpp"
#include "support/world.hpp"
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

Scene jittered(Scene scene, int world) {
    for (std::uint32_t i = 0; i < scene.bodies.size(); ++i) {
        BodyDef& def = scene.bodies[i].def;
        if (def.motion == Motion::Dynamic) def.position = def.position + 0.01 * jitter(5, world, i);
    }
    return scene;
}

/// They overlap in space, and differ in gravity, sleep and what they use.
std::vector<Scene> unlike_scenes() {
    Scene on_the_moon = scenes::make("ragdoll");
    on_the_moon.gravity = {0, -1.62, 0};
    Scene breaking = scenes::make("wrecking_ball", 100);
    breaking.joints[2].options.break_force = 200;
    return {scenes::make("pile", 60),   mixed_scene(), jittered(scenes::make("ragdoll"), 1), on_the_moon, breaking,
            scenes::make("terrain", 30)};
}

Batch batch_of(const std::vector<Scene>& scenes, const WorldDef& def) {
    Batch batch(def);
    for (const Scene& scene : scenes) batch.add_world([&](World& world) { add_scene(world, scene); });
    return batch;
}

void run(World& world, int steps) {
    for (int i = 0; i < steps; ++i) world.step(kTimeStep);
}

std::uint64_t hash_alone(const Scene& scene, int steps, Precision precision = Precision::Float) {
    World world({.device = DeviceKind::Cpu, .precision = precision, .threads = 1});
    add_scene(world, scene);
    run(world, steps);
    return world.hash();
}

TEST_CASE("Philox gives its published answers", "[batch]") {
    using Words = std::array<std::uint32_t, 4>;
    CHECK(philox({}, {}) == Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    CHECK(philox({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}) == Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
}

TEST_CASE("Each world of a batch has the bits that it has alone in any place", "[batch]") {
    const Precision precision = each_precision();
    std::vector<Scene> scenes = unlike_scenes();
    if (GENERATE(false, true)) std::ranges::reverse(scenes);
    Batch batch = batch_of(scenes, {.device = DeviceKind::Cpu, .precision = precision, .threads = 2});
    run(batch.all(), 120);
    const std::vector<std::uint64_t> hashes = batch.hashes();
    for (std::size_t i = 0; i < scenes.size(); ++i) CHECK(hashes[i] == hash_alone(scenes[i], 120, precision));
}

TEST_CASE("A world that is reset or added late starts afresh and disturbs no other", "[batch]") {
    const std::vector<Scene> scenes = unlike_scenes();
    Batch batch = batch_of(scenes, {.device = DeviceKind::Cpu, .threads = 1});
    run(batch.all(), 70);
    const JointId broken = batch.joints(4)[2];
    REQUIRE_FALSE(batch.all().contains(broken));
    const std::vector<std::uint8_t> flags{0, 1, 0, 0, 1};
    batch.reset(DeviceSpan<const std::uint8_t>{flags.data(), flags.size()});
    CHECK(batch.all().contains(broken));
    batch.add_world([&](World& world) { add_scene(world, scenes[3]); });
    run(batch.all(), 50);
    const std::vector<std::uint64_t> hashes = batch.hashes();
    for (const int i : {0, 2, 3, 5}) CHECK(hashes[i] == hash_alone(scenes[i], 120));
    for (const int i : {1, 4}) CHECK(hashes[i] == hash_alone(scenes[i], 50));
    CHECK(hashes[6] == hash_alone(scenes[3], 50));
}

TEST_CASE("A world that blows up is named and the rest go on", "[batch]") {
    const Scene scene = scenes::make("ragdoll");
    Batch batch = batch_of({scene, scene, scene}, {.device = DeviceKind::Cpu, .threads = 1});
    batch.all().apply_force({.body = batch.bodies(1).back(), .linear = {1e18, 0, 0}});
    run(batch.all(), 30);
    CHECK(batch.failed() == std::vector{1});
    CHECK(batch.hashes()[2] == hash_alone(scene, 30));
    batch.reset(std::vector{1});
    run(batch.all(), 10);
    CHECK(batch.failed().empty());
    CHECK(batch.hashes()[1] == hash_alone(scene, 10));
}

TEST_CASE("A builder that fails adds no world and bodies come only from builders", "[batch]") {
    Scene bad = scenes::make("ragdoll");
    const Scene good = bad;
    bad.bodies.back().def.density = -1;
    bad.bodies.back().def.mass.reset();
    Batch batch({.device = DeviceKind::Cpu, .threads = 1});
    CHECK_THROWS_WITH(batch.add_world([&](World& world) { add_scene(world, bad); }), says("density"));
    CHECK_THROWS_WITH(batch.all().add_body({.shape = batch.all().add_shape(Box{})}), says("add_world"));
    CHECK(batch.add_world([&](World& world) { add_scene(world, good); }) == 0);
    run(batch.all(), 20);
    CHECK(batch.hashes() == std::vector{hash_alone(good, 20)});
    const DeviceSpan<const std::array<float, 6>> velocities = batch.all().device_velocities();
    const BodyId body = batch.bodies(0).back();
    CHECK(velocities.data[body.index][1] == batch.all().velocity(body).y);
}

TEST_CASE("A reset brings back all that the builder did", "[batch]") {
    const auto build = [](World& world) {
        const ShapeId shape = world.add_shape(Box{{0.1, 0.2, 0.3}});
        const BodyId body = world.add_body({.shape = shape});
        const BodyId lift = world.add_body({.shape = shape, .position = 5 * kX, .motion = Motion::Kinematic});
        world.teleport(body, {kY, rotation_about(kZ, 0.3)});
        world.set_velocity(body, {kX, kY});
        world.apply_impulse({.body = body, .linear = kZ, .point = Vec3{}});
        world.apply_force({.body = body, .linear = 100 * kX});
        world.move_kinematic(lift, {6 * kX});
        const JointId rail = world.add_joint(CustomJoint{.body_b = body});
        world.set_rows(rail, std::array{CustomRow{.linear_b = kY, .speed = 1}});
        world.set_settings({.sleep = false});
    };
    Batch batch({.device = DeviceKind::Cpu, .threads = 1});
    batch.add_world(build);
    run(batch.all(), 20);
    const std::uint64_t first_time = batch.all().hash();
    batch.reset(std::array{0});
    run(batch.all(), 20);
    CHECK(batch.all().hash() == first_time);

    const BodyId body = batch.bodies(0)[0];
    batch.all().redefine(body, {.shape = batch.all().definition(body).shape});
    CHECK_FALSE(batch.all().definition(body).can_sleep);
}

TEST_CASE("The hash of a whole batch covers its last world, and a builder can't step or add a character", "[batch]") {
    Batch batch = batch_of({scenes::make("pile", 5), scenes::make("pile", 5)}, {.device = DeviceKind::Cpu});
    const std::uint64_t before = batch.all().hash();
    batch.all().set_velocity(batch.bodies(1).back(), {kX});
    CHECK(batch.all().hash() != before);
    CHECK_THROWS_WITH(batch.add_world([](World& world) { world.start_step(kTimeStep); }), says("within"));
    CHECK_THROWS_WITH(batch.add_world([](World& world) { Character(world, {}).remove(world); }), says("a character"));
}

TEST_CASE("The GPU gives 8192 jittered ragdolls the hashes of the CPU", "[batch][gpu]") {
    if (skipped_without_gpu()) return;
    std::vector<Scene> scenes = unlike_scenes();
    const Scene ragdoll = scenes::make("ragdoll");
    for (int i = 0; i < 8192; ++i) scenes.push_back(jittered(ragdoll, i));
    const auto hashes_on = [&](DeviceKind device) {
        Batch batch = batch_of(scenes, {.device = device});
        run(batch.all(), ragdoll.steps);
        return batch.hashes();
    };
    CHECK((hashes_on(DeviceKind::Cuda) == hashes_on(DeviceKind::Cpu)));
}

}  // namespace
}  // namespace cairn::test
