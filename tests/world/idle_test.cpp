// A step visits only what moves, and that changes nothing that can be seen.
#include <cstdlib>
#include <deque>

#include "support/gpu.hpp"
#include "support/random.hpp"
#include "support/world.hpp"
#include "world/test_modes.hpp"

namespace cairn::test {
namespace {

constexpr Reports kReportsAll{true, true, true, true};

Vec3 on_grid(int i, int across, double height) {
    const int row = i / across;
    return {2.0 * (i % across), height, 2.0 * row};
}

TEST_CASE("A step does not visit static, sleeping or removed bodies, nor kinematic ones that stand", "[idle]") {
    TestWorld world;
    world.add_floor();
    const ShapeId box = world.add_shape(Box{{0.5, 0.5, 0.5}});
    std::vector<BodyId> doomed;
    for (int i = 0; i < 300; ++i) {
        world.add({.shape = box, .position = on_grid(i, 20, 0.5)});
        world.add(
            {.shape = box, .position = on_grid(i, 20, 5), .motion = i % 2 == 0 ? Motion::Static : Motion::Kinematic});
        doomed.push_back(world.add({.shape = box, .position = on_grid(i, 20, 100)}));
    }
    for (int i = 0; i < 7; ++i) world.add({.shape = box, .position = {-5, 0.5, 2.0 * i}, .can_sleep = false});
    world.step(kTimeStep);
    world.remove_bodies(doomed);
    world.run(1.5);
    CHECK(world.statistics().visited_bodies == 7);

    world.set_velocity(world.bodies()[4], {.linear = kY});  // a kinematic one
    world.run(0.2);
    CHECK(world.statistics().visited_bodies == 8);

    world.restore(world.save());
    world.step(kTimeStep);
    CHECK(world.statistics().visited_bodies == world.statistics().bodies);
}

constexpr int kStacks = 200;

/// Stacks of two boxes, which are left to fall asleep. Returns the upper boxes.
std::vector<BodyId> add_sleeping_stacks(TestWorld& world, bool are_hinged) {
    const ShapeId box = world.add_shape(Box{{0.5, 0.5, 0.5}});
    std::vector<BodyId> tops;
    for (int i = 0; i < kStacks; ++i) {
        const BodyId bottom = world.add({.shape = box, .position = on_grid(i, 20, 0.5)});
        tops.push_back(world.add({.shape = box, .position = on_grid(i, 20, 1.5)}));
        if (are_hinged) world.add_joint(HingeJoint{bottom, tops.back(), on_grid(i, 20, 1.5)});
    }
    world.run(1.5);
    return tops;
}

TEST_CASE("A step does not visit sleepers that have joints, nor the fixed bodies that those hang from", "[idle]") {
    TestWorld world;
    world.add_floor();
    const ShapeId panel = world.add_shape(Box{{0.4, 1, 0.05}});
    std::vector<BodyId> frames, doors;
    for (int i = 0; i < 100; ++i) {
        const Vec3 at = on_grid(i, 20, 6);
        frames.push_back(
            world.add({.shape = panel, .position = at, .motion = i % 2 == 0 ? Motion::Static : Motion::Kinematic}));
        doors.push_back(world.add({.shape = panel, .position = at + 0.8 * kX}));
        world.add_joint(HingeJoint{frames.back(), doors.back(), at + 0.4 * kX, kY});
    }
    add_sleeping_stacks(world, true);
    CHECK(world.statistics().visited_bodies == 0);

    world.set_velocity(frames[1], {.linear = kY});
    world.run(0.5);
    CHECK(world.statistics().visited_bodies == 2);
    CHECK_THAT(world.position(doors[1]).y, near(6.5, 0.01));
}

TEST_CASE("Sleepers on a kinematic floor are not visited, and fall when it drops away", "[idle]") {
    TestWorld world;
    const BodyId floor = world.add(Box{{50, 1, 50}}, {.position = -kY, .motion = Motion::Kinematic});
    const std::vector<BodyId> tops = add_sleeping_stacks(world, false);
    CHECK(world.statistics().visited_bodies == 0);

    world.move_kinematic(floor, {-30 * kY, {}});
    world.run(0.5);
    // Half a second of free fall is 1.23 m.
    for (const BodyId top : tops) REQUIRE_THAT(world.position(top).y, near(1.5 - 1.23, 0.1));
}

TEST_CASE("Sleepers on a mesh report the same contacts whether or not they, or their neighbours, are set aside",
          "[idle]") {
    const auto forces_with = [](int least_sleepers) {
        World world = TestModes{.least_sleepers_to_set_aside = least_sleepers}.make_world(
            {.device = DeviceKind::Cpu, .threads = 1});
        const HeightField field{21, std::vector<double>(std::size_t{21} * 21), 0.4, 0.4};
        world.add_body({.shape = world.add_shape(field), .position = {-1, 0, -1}, .motion = Motion::Static});
        const ShapeId box = world.add_shape(Box{{0.5, 0.5, 0.5}});
        for (int i = 0; i < 9; ++i) world.add_body({.shape = box, .position = on_grid(i, 3, 0.5)});
        for (int step = 0; step < 90; ++step) {
            if (step == 85) world.wake(world.body_at(5));
            world.step(kTimeStep);
        }
        CHECK(world.statistics().visited_bodies == (least_sleepers == 1 ? 1 : 9));
        std::vector<double> forces;
        for (const Contact& contact : world.contacts()) forces.push_back(contact.normal_force);
        std::ranges::sort(forces);
        return forces;
    };
    const std::vector<double> expected = forces_with(1000);
    CHECK(expected.size() >= 9);
    CHECK(forces_with(1) == expected);
}

TEST_CASE("Waking a sleeper brings back only its island, and a save or a hash brings back none", "[idle]") {
    TestWorld world;
    world.add_floor();
    const std::vector<BodyId> tops = add_sleeping_stacks(world, GENERATE(false, true));
    const int pairs = world.statistics().pairs;
    const std::size_t contacts = world.contacts().size();
    Snapshot snapshot;
    world.wake(tops[7]);
    world.run(0.2, [&] {
        CHECK(world.statistics().visited_bodies == 2);
        CHECK(world.statistics().pairs == pairs);
        CHECK(world.contacts().size() == contacts);
        world.save(snapshot);
        static_cast<void>(world.hash());
    });

    const std::uint64_t saved = world.hash();
    world.restore(snapshot);
    CHECK(world.hash() == saved);
    world.run(3 * kTimeStep);
    CHECK(world.statistics().visited_bodies == 2);
}

/// A level of sleepers and scenery, in which a few things happen. Levels with the same seed get the same edits.
class Level {
public:
    World world;

    Level(unsigned seed, const WorldDef& def, const TestModes& modes) : world(modes.make_world(def)), random_(seed) {
        world.add_body({.shape = world.add_shape(Plane{}), .motion = Motion::Static});
        for (int i = 0; i < kAcross * kAcross; ++i) {
            const int kind = random_.below(20);
            const Motion motion = kind < 11 ? Motion::Dynamic : kind < 13 ? Motion::Kinematic : Motion::Static;
            add({.position = on_grid(i, kAcross, 0.4), .motion = motion, .sensor = kind == 19});
            const BodyId below = bodies_.back();
            if (kind < 2 || kind == 11 || kind == 13) add({.position = on_grid(i, kAcross, 1.2)});
            if (kind == 12 || kind == 14 || kind == 19) add({.position = on_grid(i, kAcross, 1.6)});
            if (kind == 1 || kind == 12 || kind == 14 || kind == 19) hinge(below, bodies_.back());
        }
    }

    void edit() {
        const int place = random_.below(int(bodies_.size()));
        const BodyId body = bodies_[place];
        BodyDef def = world.definition(body);
        const Vec3 push = random_.vector(4);
        switch (random_.below(14)) {
            case 0: return add({.position = somewhere(), .velocity = 3 * push, .angular_damping = 5});
            case 1: return add({.position = somewhere(), .motion = Motion::Static, .sensor = push.x > 0});
            case 2: bodies_.erase(bodies_.begin() + place); return world.remove_body(body);
            case 3: return world.teleport(body, {somewhere(), {}});
            case 4:
                def.motion = def.motion == Motion::Dynamic || def.sensor ? Motion::Static : Motion::Dynamic;
                def.velocity = def.angular_velocity = {};
                return world.redefine(body, def);
            case 5:
                if (def.motion == Motion::Dynamic) world.apply_force({.body = body, .linear = 1e4 * push});
                return;
            case 6: return world.move_kinematic(door_, {world.position(door_) + (push.y > 0 ? 0.0 : 0.2) * push, {}});
            case 7: return world.teleport(door_, {somewhere(), {}});
            case 8: return set_moving(body, push);
            case 9: return set_moving(some_kinematic(), push);
            case 10: return hinge(body, bodies_[place == 0 ? 1 : place - 1]);
            case 11: return world.remove_joint(some_joint());
            case 12: return gear(some_joint(), some_joint());
            default: return world.set_velocity(door_, {.linear = {2 * push.x, 0, 2 * push.z}});
        }
    }

    Vec3 somewhere() {
        return {random_.between(0, 2 * kAcross), random_.between(0.4, 2), random_.between(0, 2 * kAcross)};
    }
    [[nodiscard]] const std::vector<BodyId>& bodies() const { return bodies_; }
    [[nodiscard]] ShapeId shape() const { return shapes_[0]; }

private:
    static constexpr int kAcross = 20;

    void add(BodyDef def) {
        def.shape = shapes_[random_.below(2)];
        def.reports = kReportsAll;
        bodies_.push_back(world.add_body(def));
    }

    void hinge(BodyId a, BodyId b) {
        const bool is_swapped = random_.below(2) == 0;
        hinges_.push_back(world.add_joint(HingeJoint{.body_a = is_swapped ? b : a,
                                                     .body_b = is_swapped ? a : b,
                                                     .anchor = world.position(b),
                                                     .axis = kY,
                                                     .friction = 1e4}));
    }

    void gear(JointId first, JointId second) {
        if (first != second) world.add_joint(GearJoint{first, second});
    }

    // It moves for one step.
    void set_moving(BodyId body, const Vec3& push) {
        const Motion motion = world.definition(body).motion;
        if (motion == Motion::Kinematic) world.move_kinematic(body, {world.position(body) + 0.1 * push, {}});
        if (motion == Motion::Dynamic) world.set_velocity(body, {.linear = push});
    }

    BodyId some_kinematic() {
        for (;;) {
            const BodyId body = bodies_[random_.below(int(bodies_.size()))];
            if (world.definition(body).motion == Motion::Kinematic) return body;
        }
    }

    JointId some_joint() {
        std::erase_if(hinges_, [&](JointId joint) { return !world.contains(joint); });
        return hinges_[random_.below(int(hinges_.size()))];
    }

    TestRandom random_;
    std::array<ShapeId, 2> shapes_{world.add_shape(Box{{0.8, 0.4, 0.8}}), world.add_shape(Box{{0.4, 0.4, 0.95}})};
    BodyId door_ = world.add_body({.shape = shapes_[0], .position = {-3, 1, 0}, .motion = Motion::Kinematic});
    std::vector<BodyId> bodies_;
    std::vector<JointId> hinges_;
};

std::vector<unsigned> events_of(const World& world) {
    const Events& events = world.events();
    std::vector<unsigned> numbers;
    for (const auto* bodies : {&events.fell_asleep, &events.woke, &events.moved}) {
        numbers.push_back(unsigned(bodies->size()));
        for (const BodyId body : *bodies) numbers.push_back(body.index);
    }
    for (const std::size_t count : {events.contacts_begun.size(), events.contacts_ended.size(), events.hits.size(),
                                    events.sensors_entered.size(), events.sensors_left.size()})
        numbers.push_back(unsigned(count));
    return numbers;
}

// Each body's state, and what an overlap at it finds.
std::vector<double> readings_of(const World& world, const Level& level) {
    std::vector<double> numbers;
    for (const BodyId body : level.bodies()) {
        const BodyState state = world.state(body);
        numbers.insert(numbers.end(), {state.position.x, state.position.y, state.velocity.z});
        for (const Hit& hit : world.overlap(level.shape(), {state.position, {}}))
            numbers.insert(numbers.end(), {double(hit.body.index), hit.distance});
    }
    return numbers;
}

int level_count() {
    const char* given = std::getenv("CAIRN_RANDOM_GAMES");
    return given != nullptr ? std::stoi(given) : 3;
}

// Readings are compared with those of a world that has just been restored, and so has no old trees or copies.
void check_against_visiting_all(DeviceKind device, unsigned shuffle_seed) {
    const int seed = GENERATE(range(0, level_count()));
    CAPTURE(seed);
    const WorldDef on_cpu{.device = DeviceKind::Cpu,
                          .precision = seed % 3 == 2 ? Precision::Double : Precision::Float,
                          .threads = 1,
                          .tag = 1};
    WorldDef def = on_cpu;
    def.device = device;
    Level plain(seed, on_cpu, {.least_sleepers_to_set_aside = 1'000'000, .lets_bodies_idle = false});
    Level level(seed, def, {.shuffle_seed = seed % 2 * shuffle_seed, .least_sleepers_to_set_aside = 1});
    World restored(on_cpu);
    TestRandom random(seed);
    int sparse_steps = 0;
    for (int step = 0; step < 600; ++step) {
        CAPTURE(step);
        if (step > 40 && random.below(12) == 0) {
            plain.edit();
            level.edit();
        }
        plain.world.step(kTimeStep);
        level.world.step(kTimeStep);
        sparse_steps += int(level.world.statistics().visited_bodies < 50);
        REQUIRE(events_of(level.world) == events_of(plain.world));
        REQUIRE(level.world.statistics().pairs == plain.world.statistics().pairs);
        if (random.below(3) == 0) REQUIRE(level.world.cast_ray({{1, 9, 1}}));
        if (random.below(25) != 0) continue;
        REQUIRE(level.world.hash() == plain.world.hash());
        REQUIRE(level.world.contacts().size() == plain.world.contacts().size());
        restored.restore(level.world.save());
        REQUIRE(restored.hash() == plain.world.hash());
        restored.restore(plain.world.save());
        REQUIRE(readings_of(level.world, level) == readings_of(restored, level));
    }
    CHECK(level.world.hash() == plain.world.hash());
    restored.restore(level.world.save());
    restored.step(kTimeStep);
    plain.world.step(kTimeStep);
    CHECK(restored.hash() == plain.world.hash());
    CHECK(sparse_steps > 30);
}

TEST_CASE("Leaving idle bodies out changes no state, event or query", "[idle]") {
    check_against_visiting_all(DeviceKind::Cpu, 5);
}

TEST_CASE("GPU: leaving idle bodies out changes no state, event or query", "[idle][gpu]") {
    if (skipped_without_gpu()) return;
    check_against_visiting_all(DeviceKind::Cuda, 0);
}

// Bodies come and go in every step, so the trees have stray and vacant leaves. A world that has just been restored
// sorts its trees afresh.
void check_against_sorted_trees(DeviceKind device) {
    const WorldDef on_cpu{.device = DeviceKind::Cpu, .threads = 1, .tag = 1};
    WorldDef def = on_cpu;
    def.device = device;
    Level level(1, def, {.least_sleepers_to_set_aside = 1});
    World restored(on_cpu);
    std::deque<BodyId> passing;
    for (int step = 0; step < 200; ++step) {
        CAPTURE(step);
        if (step >= 60) {
            const Motion motion = step % 3 == 0 ? Motion::Dynamic : Motion::Static;
            passing.push_back(
                level.world.add_body({.shape = level.shape(), .position = level.somewhere(), .motion = motion}));
            restored.restore(level.world.save());
            restored.step(kTimeStep);
        }
        level.world.step(kTimeStep);
        if (step < 60) continue;
        REQUIRE(level.world.statistics().pairs == restored.statistics().pairs);
        REQUIRE(level.world.hash() == restored.hash());
        if (passing.size() < 5) continue;
        level.world.remove_body(passing.front());
        passing.pop_front();
    }
}

TEST_CASE("Bodies that come and go between two sorts of the trees find the pairs that a sort would", "[idle]") {
    check_against_sorted_trees(DeviceKind::Cpu);
}

TEST_CASE("GPU: bodies that come and go between two sorts of the trees find the same pairs", "[idle][gpu]") {
    if (skipped_without_gpu()) return;
    check_against_sorted_trees(DeviceKind::Cuda);
}

}  // namespace
}  // namespace cairn::test
