// Snapshots, and the frame loop.
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <future>

#include "helpers.hpp"
#include "support/gpu.hpp"
#include "support/random.hpp"

namespace cairn::test {
namespace {

/// A stack of two crates of 1 kg on a mesh, and a ball that a motor turns at 2 rad/s.
void build_yard(World& world) {
    const ShapeId crate = world.add_shape(Box{});
    world.add_body({.shape = world.add_shape(grid_mesh(2)), .motion = Motion::Static});
    world.add_body({.shape = crate, .position = 0.5 * kY, .mass = 1, .reports = {.contacts = true}, .user_data = 77});
    world.add_body({.shape = crate, .position = 1.5 * kY, .mass = 1});
    const BodyId ball = world.add_body({.shape = world.add_shape(Sphere{}), .position = 5 * kX, .mass = 1});
    world.add_joint(HingeJoint{{}, ball, 5 * kX, kY, {}, Motor{.speed = 2, .max_force = 9}}, {.break_force = 1e3});
}

std::uint64_t hash_after(World& world, int steps) {
    for (int i = 0; i < steps; ++i) world.step(kTimeStep);
    return world.hash();
}

TEST_CASE("A restore brings back what was removed and takes away what was added", "[rollback]") {
    TestWorld world;
    const bool as_bytes = GENERATE(false, true);
    build_yard(world);
    world.run(GENERATE(0, 0.2, 2));
    const BodyId crate = world.body_at(1);
    const ShapeId shape = world.definition(crate).shape;
    world.apply_force({world.body_at(3), {}, 99 * kY});
    Snapshot snapshot;
    world.save(snapshot);
    const std::vector<std::byte> bytes = world.save();
    const std::uint64_t saved = world.hash();
    const std::uint64_t later = hash_after(world, 20);

    world.remove_shape(shape);
    world.remove_bodies(world.World::bodies());
    world.set_settings({.gravity = kX, .substeps = 2});
    world.step(kTimeStep);
    const BodyId added = world.add(dumbbell(), {.locked_travel = {.x = true}, .sensor = true}, {.restitution = 1});
    world.add_joint(CustomJoint{{}, added, {{.linear_b = kY}}});
    world.run(0.1);
    world.teleport(added, {});

    as_bytes ? world.restore(bytes) : world.restore(snapshot);
    CHECK((world.contains(shape) && !world.contains(added)));
    CHECK(world.user_data(crate) == 77);
    CHECK(world.settings().substeps == 0);
    CHECK(world.cast_ray({9 * kY}).value().body == world.body_at(2));
    CHECK(world.hash() == saved);
    CHECK(hash_after(world, 20) == later);
}

TEST_CASE("Bytes that are cut short or altered or of another precision are refused and change nothing", "[rollback]") {
    TestWorld world;
    build_yard(world);
    world.run(0.1);
    std::vector<std::byte> bytes = world.save();
    const std::uint64_t hash = hash_after(world, 1);
    for (std::size_t i = 0; i < bytes.size(); i += 1 + i / 16) {
        CHECK_THROWS_WITH(world.restore(std::span(bytes).first(i)), says("snapshot"));
        bytes[i] ^= std::byte{4};
        CHECK_THROWS_WITH(world.restore(bytes), says("snapshot"));
        bytes[i] ^= std::byte{4};
    }
    CHECK(precision_of(bytes) == world.precision());
    TestWorld other({}, world.precision() == Precision::Float ? Precision::Double : Precision::Float);
    CHECK_THROWS_WITH(other.restore(bytes), says("precision"));
    Snapshot snapshot;
    CHECK_THROWS_WITH(world.restore(snapshot), says("empty"));
    other.save(snapshot);
    CHECK_THROWS_WITH(world.restore(snapshot), says("another world"));
    CHECK(world.hash() == hash);
}

TEST_CASE("The same state makes the same bytes after a restore into a new world", "[rollback]") {
    TestWorld world;
    if (GENERATE(false, true)) build_yard(world);
    world.run(0.5);
    TestWorld other({}, world.precision());
    other.restore(world.save());
    CHECK((other.save() == world.save()));
    CHECK(hash_after(other, 5) == hash_after(world, 5));
    CHECK((other.save() == world.save()));
}

TEST_CASE("A world that restores another process's bytes refuses the handles of this process's worlds", "[rollback]") {
    // A forked process starts with all that this one could count worlds with.
    const auto ball_in = [](World& world) { return world.add_body({.shape = world.add_shape(Sphere{1})}); };
    const WorldDef def{.device = DeviceKind::Cpu, .threads = 1};
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    const pid_t child = fork();
    if (child == 0) {
        World saved(def);
        ball_in(saved);
        const std::vector<std::byte> bytes = saved.save();
        _exit(int(write(ends[1], bytes.data(), bytes.size()) != std::ssize(bytes)));
    }
    close(ends[1]);
    std::vector<std::byte> bytes;
    for (std::byte next{}; read(ends[0], &next, 1) == 1;) bytes.push_back(next);
    close(ends[0]);
    REQUIRE(waitpid(child, nullptr, 0) == child);

    World neighbour(def);
    const BodyId foreign = ball_in(neighbour);
    World restored(def);
    restored.restore(bytes);
    CHECK_THROWS_WITH(restored.remove_body(foreign), says("not one of this world's"));
    CHECK_THROWS_WITH(neighbour.remove_body(restored.body_at(0)), says("not one of this world's"));
    CHECK(restored.bodies().size() == 1);
}

TEST_CASE("Worlds that are given one tag have the same handles and the same bytes", "[rollback]") {
    const WorldDef def{.device = DeviceKind::Cpu, .threads = 1, .tag = 7};
    std::array worlds{World(def), World(def)};
    for (World& world : worlds) CHECK(world.add_body({.shape = world.add_shape(Box{})}) == BodyId{0, 1, 7});
    CHECK((worlds[0].save() == worlds[1].save()));
}

std::filesystem::path fixture(Precision precision) {
    return CAIRN_SOURCE_DIR "/tests/gameplay_api/version_1_" + std::string(name_of(precision)) + ".snapshot";
}

// Hidden, since it is run once for each version of the format. The variable guards against a filter that matches it.
TEST_CASE("Write the snapshots that later releases must open", "[.]") {
    REQUIRE(std::getenv("CAIRN_REWRITE_GOLDEN") != nullptr);
    TestWorld world;
    build_yard(world);
    world.run(2);
    const std::vector<std::byte> bytes = world.save();
    std::ofstream(fixture(world.precision()), std::ios::binary)
        .write(reinterpret_cast<const char*>(bytes.data()), std::streamsize(bytes.size()));
}

TEST_CASE("A snapshot of version 1 opens and goes on", "[rollback]") {
    TestWorld world;
    std::ifstream file(fixture(world.precision()), std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    world.restore(std::as_bytes(std::span(bytes)));
    const BodyId crate = world.body_at(1);
    CHECK(world.user_data(crate) == 77);
    CHECK(world.activity(crate).asleep);
    CHECK_THAT(world.contacts(world.body_at(2)).at(0).normal_force, near(kGravity, 0.05));
    world.wake(crate);
    world.run(1, [&] { CHECK(world.events().contacts_begun.empty()); });
    CHECK(distance(world.position(world.body_at(2)), 1.5 * kY) < 0.005);
    CHECK_THAT(world.joint_state(world.joints().at(0)).position, near(6, 0.05));
}

// Six crates of 1 kg slept in slots 1 to 6, with a joint in slot 1. Those in slots 4 and 2 had been removed, and the
// one in slot 5 was removed after the last step.
TEST_CASE("A snapshot of version 3 opens with its contacts, and gives out the handles that were next", "[rollback]") {
    TestWorld world({}, Precision::Float);
    std::ifstream file(CAIRN_SOURCE_DIR "/tests/gameplay_api/version_3.snapshot", std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    world.restore(std::as_bytes(std::span(bytes)));
    if (GENERATE(false, true)) world.restore(world.save());
    CHECK(world.World::bodies() == std::vector<BodyId>{{0, 1, 3}, {1, 1, 3}, {3, 1, 3}, {6, 1, 3}});
    CHECK(world.joints() == std::vector<JointId>{{1, 1, 3}});
    const BodyId crate = world.body_at(1);
    CHECK(world.activity(crate).asleep);
    CHECK_THAT(world.contacts(crate).at(0).normal_force, near(kGravity, 0.05));
    const BodyDef def{.shape = world.definition(crate).shape, .position = 9 * kY};
    CHECK(world.add_bodies(std::vector(3, def)) == std::vector<BodyId>{{4, 3, 3}, {2, 3, 3}, {7, 1, 3}});
    world.step(kTimeStep);
    CHECK(world.events().contacts_ended.size() == 1);
}

/// Balls that hang far above the yard, each on a joint with a motor.
std::vector<BodyId> add_mobiles(World& world, int count) {
    const ShapeId ball = world.definition(world.body_at(3)).shape;
    std::vector<BodyId> balls;
    for (int i = 0; i < count; ++i) {
        const Vec3 at{3.0 * i, 50, 0};
        balls.push_back(world.add_body({.shape = ball, .position = at}));
        world.add_joint(HingeJoint{{}, balls.back(), at, kY, {}, Motor{.speed = 1, .max_force = 9}});
    }
    return balls;
}

void shuffle(std::vector<BodyId>& bodies) {
    TestRandom random(1);
    for (int i = 1; i < std::ssize(bodies); ++i) std::swap(bodies[i], bodies[random.below(i + 1)]);
}

TEST_CASE("Removed bodies and their joints take next to no room in a snapshot", "[rollback]") {
    const bool in_order = GENERATE(true, false);
    const auto size_after_removing = [&, precision = each_precision()](int count) {
        TestWorld world({}, precision);
        build_yard(world);
        std::vector<BodyId> doomed = add_mobiles(world, count + 1);
        doomed.pop_back();
        if (!in_order) shuffle(doomed);
        world.step(kTimeStep);
        world.remove_bodies(doomed);
        world.step(kTimeStep);
        return world.save().size();
    };
    // In any other order, each body's place and each joint's among the free slots must be kept.
    CHECK(size_after_removing(5000) <= size_after_removing(2) + (in_order ? 16 : 2 * 3 * 5000));
}

void check_restore_after_removals(DeviceKind device) {
    const WorldDef def{.device = device, .precision = each_precision(), .threads = 1};
    const bool as_bytes = GENERATE(true, false);
    World world(def);
    build_yard(world);
    std::vector<BodyId> doomed = add_mobiles(world, 300);
    shuffle(doomed);
    doomed.resize(250);
    world.step(kTimeStep);
    world.remove_bodies(std::span(doomed).first(240));
    hash_after(world, 2);
    world.remove_bodies(std::span(doomed).last(10));
    const std::vector<std::byte> bytes = world.save();
    Snapshot snapshot;
    world.save(snapshot);

    const auto play_on = [](World& any) {
        const std::vector<BodyId> added = add_mobiles(any, 100);
        const std::uint64_t hash = hash_after(any, 2);
        // This joint has no drive until it is in a slot whose last joint had one.
        const JointId joint = any.add_joint(HingeJoint{{}, any.body_at(2), 1.5 * kY, kY});
        any.set_limits(joint, Limits{-1, 1});
        return std::tuple(added, joint, hash, hash_after(any, 5));
    };
    const auto expected = play_on(world);
    as_bytes ? world.restore(bytes) : world.restore(snapshot);
    CHECK((world.save() == bytes));
    CHECK(std::ranges::none_of(doomed, [&](BodyId body) { return world.contains(body); }));
    CHECK(world.overlap(world.definition(world.body_at(3)).shape, {{3.0 * (doomed[0].index - 4), 50, 0}, {}}).empty());
    CHECK((play_on(world) == expected));

    World other(def);
    other.restore(bytes);
    CHECK((play_on(other) == expected));
}

TEST_CASE("After many removals, a restored world gives out the same handles and has the same bits", "[rollback]") {
    check_restore_after_removals(DeviceKind::Cpu);
}

TEST_CASE("GPU: after many removals, a restored world has the same handles and bits", "[rollback][gpu]") {
    if (skipped_without_gpu()) return;
    check_restore_after_removals(DeviceKind::Cuda);
}

TEST_CASE("Any call after start_step sees the step done", "[loop]") {
    TestWorld world;
    const BodyId body = world.add(Box{});
    const JointId joint = world.add_joint(FixedJoint{{}, body}, {.break_force = 1});
    world.start_step(kTimeStep);
    CHECK(!world.contains(joint));
    world.start_step(kTimeStep);
    world.start_step(kTimeStep);
    CHECK_THAT(world.velocity(body).y, near(-3 * kGravity * kTimeStep, 1e-3));  // it fell in all three
    world.wait();
    CHECK_THROWS_WITH(world.start_step(-1), says("time_step"));
    world.start_step(kTimeStep);
}

TEST_CASE("Worlds on separate threads have the bits of one alone", "[loop]") {
    const auto play = [precision = each_precision()] {
        World world({.device = DeviceKind::Cpu, .precision = precision, .threads = 2});
        build_yard(world);
        return hash_after(world, 100);
    };
    std::array others{std::async(std::launch::async, play), std::async(std::launch::async, play)};
    const std::uint64_t own = play();
    for (auto& other : others) CHECK(other.get() == own);
}

/// The distances that each kind of query finds from above the yard. Its filter reads the world too.
std::vector<double> survey(const World& world, ShapeId probe) {
    const Filter filter{.accept = [&](BodyId body) { return world.user_data(body) == 0; }};
    std::vector<double> distances;
    for (int i = 0; i < 20; ++i) {
        const Vec3 from{0.3 * i - 0.5, 3, 0.1};
        std::vector<Hit> hits = world.overlap(probe, {from}, filter, 3);
        for (const std::optional<Hit>& hit :
             {world.cast_ray({from}, filter), world.cast_shape({probe, {from}}), world.closest_point(from, 9)}) {
            if (hit) hits.push_back(*hit);
        }
        for (const Hit& hit : hits) distances.push_back(hit.distance + world.state(hit.body).velocity.y);
    }
    return distances;
}

void check_queries_on_threads(DeviceKind device) {
    World world({.device = device, .precision = each_precision(), .threads = 2});
    World alone({.device = DeviceKind::Cpu, .precision = world.precision(), .threads = 1});
    build_yard(world);
    const ShapeId probe = world.add_shape(Sphere{0.2});
    for (int round = 0; round < 8; ++round) {
        round % 2 == 0 ? world.step(kTimeStep) : world.start_step(kTimeStep);
        if (round % 4 == 0) world.add_body({.shape = probe, .position = {1.0 + round / 2.0, 1, 0}});
        std::array<std::future<std::vector<double>>, 4> threads;
        for (auto& thread : threads) thread = std::async(std::launch::async, survey, std::cref(world), probe);
        for (const auto& thread : threads) thread.wait();
        alone.restore(world.save());
        const std::vector<double> expected = survey(alone, probe);
        CHECK(expected.size() > 40);
        for (auto& thread : threads) CHECK(thread.get() == expected);
    }
}

TEST_CASE("Queries on many threads at once find what one thread does", "[loop]") {
    check_queries_on_threads(DeviceKind::Cpu);
}

TEST_CASE("GPU: queries on many threads at once find what one thread does", "[loop][gpu]") {
    if (skipped_without_gpu()) return;
    check_queries_on_threads(DeviceKind::Cuda);
}

TEST_CASE("A paused game's steps and rays do nothing", "[loop]") {
    TestWorld world;
    build_yard(world);
    world.step(kTimeStep);
    REQUIRE(!world.events().contacts_begun.empty());
    world.apply_force({world.body_at(2), 99 * kY});
    const std::vector<std::byte> before = world.save();
    GENERATE(false, true) ? world.step(0) : world.start_step(0);
    CHECK(world.events().contacts_begun.empty());
    CHECK((world.save() == before));

    const Ray still{.origin = 0.5 * kY, .direction = {}};
    CHECK(!world.cast_ray(still));
    CHECK(!world.cast_ray_any(still));
    CHECK(world.cast_ray_all(still).empty());
    CHECK(!world.cast_shape({world.definition(world.body_at(1)).shape, {0.5 * kY}, {}}));
}

TEST_CASE("What was rolled back leaves no trace in the saved bytes") {
    World world({.device = DeviceKind::Cpu, .threads = 1});
    const BodyId body = world.add_body({.shape = world.add_shape(Box{})});
    world.add_joint(BallJoint{.body_b = body});
    world.step(1.0 / 60);
    const std::vector<std::byte> before = world.save();
    world.apply_force({.body = body, .linear = {1, 0, 0}});
    world.add_joint(HingeJoint{.body_b = body, .motor = Motor{.speed = 1}});
    world.step(1.0 / 60);
    world.restore(before);
    CHECK((world.save() == before));
}

TEST_CASE("Arrays on the device push and drive and draw and cast as the host's calls do", "[loop]") {
    TestWorld world(kWeightless);
    const BodyId pushed = world.add(Sphere{}, {.mass = 10});
    const BodyId driven = world.add(Sphere{}, {.position = 5 * kX, .mass = 10});
    const JointId hinge = world.add_joint(HingeJoint{{}, driven, 5 * kX, kY, {}, Motor{.max_force = 1e3}});
    const std::array<float, 6> force{600, 0, 0, 0, 0, 120};
    const float goal = 3;
    world.apply_force({pushed, 600 * kX});
    world.apply_force({&force, 1});
    world.apply_force({pushed, 600 * kX});
    world.set_motor_goals({&goal, 1});
    world.set_limits(hinge, Limits{-9, 9});
    world.run(0.5);
    CHECK(distance(world.velocity(pushed), 3 * kX) < 1e-4);
    CHECK(distance(world.angular_velocity(pushed), 2 * kZ) < 1e-4);
    CHECK_THAT(world.joint_state(hinge).speed, near(3, 1e-3));
    CHECK(world.stream() == nullptr);
    REQUIRE(world.device_poses().size == 2);
    CHECK(world.device_poses().data[1].position[0] == 5);
    const PackedRay ray{{5, 2, 0}};
    PackedHit hit;
    world.cast_rays(DeviceSpan<const PackedRay>{&ray, 1}, DeviceSpan<PackedHit>{&hit, 1});
    CHECK_THAT(hit.distance, near(1.5, 1e-5));
    CHECK_THROWS_WITH(world.set_motor_goals({&goal, 2}), says("at most 1"));
}

}  // namespace
}  // namespace cairn::test
