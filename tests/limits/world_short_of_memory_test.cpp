// Every call of a World that may take memory, with each of its allocations failing in turn.
#include <cairn/scene.hpp>

#include "failing_game.hpp"
#include "support/gpu.hpp"
#include "world/test_modes.hpp"

namespace cairn::test {
namespace {

constexpr Reports kAllReports{.contacts = true, .hits = true, .sleep = true, .moves = true};

struct Game {
    World world;
    Snapshot snapshot{};
    std::vector<std::byte> bytes{};
    ShapeId shape{};
    std::array<BodyId, 3> bodies{};  // the latest first
    std::array<JointId, 2> joints{};
    std::optional<Character> player{};

    /// Its bytes hold every record and handle, but no island. A ray shows what the host's copies hold.
    [[nodiscard]] auto state() const {
        const std::optional<Hit> hit = world.cast_ray({{0, 9, 0}, -kY});
        std::vector<std::uint32_t> islands;
        for (const BodyId body : world.bodies()) islands.push_back(world.activity(body).island);
        return std::tuple(hit ? hit->distance : 0, islands, world.save(), player ? player->state() : CharacterState{});
    }

    template <class Id, std::size_t kCount>
    static double remember(std::array<Id, kCount>& latest, Id id) {
        std::shift_right(latest.begin(), latest.end(), 1);
        latest[0] = id;
        return id.index + 1000.0 * id.generation;
    }
};

using Move = Script<Game>::Move;
using Moves = std::vector<Move>;

Move act(const std::function<void(World&, Game&)>& action) {
    return [=](Game& game) { return action(game.world, game), 0; };
}

Move add_shape(const Geometry& geometry, const Material& material = {}) {
    return [=](Game& game) { return (game.shape = game.world.add_shape(geometry, material)).index; };
}

Move add_body(const BodyDef& def) {
    return [=](Game& game) {
        BodyDef shaped = def;
        shaped.shape = game.shape;
        return Game::remember(game.bodies, game.world.add_body(shaped));
    };
}

/// Of the latest body to the ground, or between the latest two joints.
Move add_joint(JointDef def, const JointOptions& options = {}) {
    return [def = std::move(def), options](Game& game) mutable {
        std::visit(
            [&](auto& typed) {
                if constexpr (requires { typed.body_b; }) {
                    typed.body_b = game.bodies[0];
                } else if constexpr (requires { typed.chassis; }) {
                    typed.chassis = game.bodies[0];
                } else {
                    std::tie(typed.first, typed.second) = std::tuple_cat(game.joints);
                }
            },
            def);
        return Game::remember(game.joints, game.world.add_joint(def, options));
    };
}

double step(Game& game) {
    return game.world.step(0.1), 0;
}

double events(Game& game) {
    const Events& events = game.world.events();
    double count = 0;
    for (const std::size_t size : {events.contacts_begun.size(), events.hits.size(), events.fell_asleep.size(),
                                   events.moved.size(), events.joints_broken.size(), events.frozen.size()})
        count = 100 * count + double(size);
    return count;
}

/// Afterwards, the first change to each page of records takes memory.
double save(Game& game) {
    return game.world.save(game.snapshot), 0;
}

Moves floor_and_crates() {
    return {add_shape(Box{{20, 1, 20}}), add_body({.position = -kY, .motion = Motion::Static}),
            add_shape(Box{{0.5, 0.5, 0.5}}), add_body({.position = 0.5 * kY}), add_body({.position = 1.5 * kY})};
}

/// Crates fall asleep and their pairs are set aside. Then one is hit, a joint breaks and a body is frozen.
Moves steps() {
    Moves moves(10, step);
    moves.insert(moves.end(),
                 {add_shape(Compound{{{Sphere{0.3}, -0.3 * kX}, {Cylinder{0.3, 0.3}, 0.3 * kX}}}, {.restitution = 0.5}),
                  add_body({.position = 2.5 * kY, .velocity = -3 * kY, .reports = kAllReports}), step, events,
                  add_body({.position = {5, 2, 0}}), add_joint(HingeJoint{.anchor = {5, 3, 0}}, {.break_force = 1}),
                  save, step, events, add_body({.position = {1e9 - 1, 0, 0}, .velocity = 100 * kX, .centre = 0.1 * kY}),
                  add_joint(SliderJoint{.anchor = {1e9 - 1, 0, 0}}), save, act([](World& world, Game& game) {
                      world.start_step(0.1);
                      static_cast<void>(world.contains(game.joints[0]));
                      world.wait();
                  }),
                  events, act([](World& world, Game&) { world.set_settings({.gravity = -kY, .profile = true}); }), step,
                  [](Game& game) { return game.world.statistics().stages.size(); }});
    return moves;
}

Moves body_edits() {
    const Move add_three = [](Game& game) {
        const std::array<BodyDef, 3> defs{{{.shape = game.shape, .position = {3, 1, 0}, .centre = 0.1 * kX},
                                           {.shape = game.shape, .position = {5, 1, 0}},
                                           {.shape = game.shape, .position = {7, 1, 0}, .centre = 0.1 * kZ}}};
        std::ranges::copy(game.world.add_bodies(defs), game.bodies.begin());
        return game.bodies[2].index;
    };
    const auto pushes = [](const Game& game) {
        return std::array<Push, 3>{{{game.bodies[0], kX}, {game.bodies[0], kY}, {game.bodies[1], kZ, {}, kY}}};
    };
    const std::array<Pose, 3> poses{{{{3, 2, 1}}, {{5, 2, 1}}, {{7, 2, 1}}}};
    return {add_three,
            step,
            act([=](World& world, Game& game) { world.apply_force(pushes(game)); }),
            act([=](World& world, Game& game) { world.apply_impulse(pushes(game)); }),
            [](Game& game) {
                return game.world.cast_ray({{0, 9, 0}, -kY}).value().distance;
            },
            act([=](World& world, Game& game) { world.teleport(game.bodies, poses); }),
            act([](World& world, Game& game) { world.set_velocity(game.bodies, std::array<Velocity, 3>{}); }),
            act([](World& world, Game& game) { world.wake(game.bodies); }),
            save,
            act([](World& world, Game& game) { world.remove_shape(game.shape); }),
            add_shape(Hull{{{}, kX, kY, kZ}}),
            act([](World& world, Game& game) {
                std::array<BodyDef, 3> defs{};
                for (int i = 0; i < 3; ++i) {
                    defs[i] = world.definition(game.bodies[i]);
                    defs[i].shape = game.shape;
                    if (i > 0) defs[i].motion = Motion::Kinematic;
                }
                world.redefine(game.bodies, defs);
            }),
            act([=](World& world, Game& game) {
                world.move_kinematic(std::span(game.bodies).last(2), std::span(poses).first(2));
            }),
            step,
            save,
            act([](World& world, Game& game) { world.remove_bodies(game.bodies); }),
            step,
            save,
            [](Game& game) { return (game.shape = game.world.add_shape(game.shape, {.friction = 0})).index; },
            add_three,
            step};
}

Moves joint_edits() {
    const std::array<CustomRow, 2> rows{{{.linear_b = kX}, {.linear_b = kZ}}};
    return {add_body({.position = {5, 2, 0}}),
            add_joint(HingeJoint{.anchor = {5, 3, 0}, .motor = Motor{1, {}, 10}}),
            add_body({.position = {7, 2, 0}}),
            add_joint(SliderJoint{.anchor = {7, 3, 0}}),
            save,
            act([](World& world, Game& game) {
                world.set_limits(game.joints[0], Limits{-1, 1});
            }),
            act([](World& world, Game& game) {
                world.set_motor(game.joints[1], Motor{2, {}, 10});
            }),
            act([](World& world, Game& game) {
                world.set_spring(game.joints[1], Spring{100, 1});
            }),
            act([](World& world, Game& game) { world.set_joint_armature(game.joints[1], 0.5); }),
            act([](World& world, Game& game) { world.set_joint_friction(game.joints[1], 1); }),
            act([](World& world, Game& game) { world.set_joint_max_speed(game.joints[1], 20); }),
            act([](World& world, Game& game) { world.set_joint_force(game.joints[1], 2); }),
            act([](World& world, Game& game) { world.set_joint_damping(game.joints[1], 2); }),
            add_joint(GearJoint{}),
            add_joint(CustomJoint{.rows = {rows[0]}}),
            step,
            save,
            act([=](World& world, Game& game) { world.set_rows(game.joints[0], rows); }),
            step,
            [](Game& game) { return game.world.row_forces(game.joints[0])[1]; },
            [](Game& game) { return game.world.joint_state(game.joints[1]).force.y; },
            [](Game& game) { return game.world.joints().size(); },
            save,
            act([](World& world, Game& game) { world.remove_joint(game.joints[0]); }),
            act([](World& world, Game& game) { world.remove_body(game.bodies[1]); }),  // its hinge, and so the gear
            step};
}

Moves reads() {
    return {
        add_shape(Mesh{{{}, kZ, kX}, {{0, 1, 2}}}),
        add_body({.position = 4 * kX, .motion = Motion::Static}),
        add_shape(Sphere{1}),
        step,
        [](Game& game) { return game.world.states(game.bodies)[1].position.y; },
        [](Game& game) { return game.world.activity(game.bodies[1]).island; },
        [](Game& game) { return game.world.bodies().size(); },
        [](Game& game) { return game.world.contacts().size(); },
        [](Game& game) { return game.world.poses()[1].position[1]; },
        [](Game& game) { return game.world.device_velocities().size; },
        [](Game& game) { return game.world.hash() >> 16; },
        [](Game& game) {
            return game.world.cast_ray_all({{0, 9, 0}, -kY}).size();
        },
        [](Game& game) { return game.world.overlap(game.shape, {}).size(); },
        [](Game& game) { return game.world.closest_point(9 * kY, 20).value().distance; },
        [](Game& game) {
            return game.world.cast_shape({game.shape, {9 * kY}, -kY}).value().distance;
        },
        [](Game& game) {
            const std::array<PackedRay, 1> rays{{{.origin = {0, 9, 0}, .direction = {0, -1, 0}}}};
            std::array<PackedHit, 1> hits{};
            return game.world.cast_rays(rays, hits), hits[0].distance;
        },
        [](Game& game) { return debug_lines(game.world, {.bounds = true, .contacts = true, .joints = true}).size(); },
        step};
}

/// A crate lies on a height field of two tiles, which is dug under it.
Moves levels() {
    const HeightField field{40, std::vector<double>(120)};
    const auto dig = [](double height) {
        const HeightPatch patch{32, 1, 2, {height, height}};
        return act([=](World& world, Game& game) { world.set_heights(game.shape, patch); });
    };
    const Geometry mesh = Mesh{{{}, kZ, kX}, {{0, 1, 2}}};
    return {add_body({.position = {32.5, 5.5, 1}}),
            act([=](World& world, Game&) { world.add_shape(CookedShape::cook(mesh)); }),
            add_shape(field),
            add_body({.position = 5 * kY, .motion = Motion::Static}),
            step,
            save,
            dig(-0.2),
            step,
            dig(0.1),
            [](Game& game) { return std::get<HeightField>(game.world.geometry(game.shape)).heights[72]; },
            step,
            act([](World& world, Game& game) { world.restore(game.snapshot); }),
            step};
}

/// A cart with one wheel is driven into water, and an arm is aimed and switched off.
Moves vehicles_and_water() {
    return {add_body({.position = {5, 0.5, 0}, .motion = Motion::Static, .fluid = Fluid{}}),
            add_body({.position = {5, 1, 0}, .one_way = kY}),
            add_joint(VehicleJoint{.wheels = {{.position = -0.5 * kY, .drive = 1}}}),
            act([](World& world, Game& game) { world.set_controls(game.joints[0], {.throttle = 0.1}); }),
            step,
            [](Game& game) { return game.world.vehicle_state(game.joints[0]).wheels[0].spin; },
            add_joint(BallJoint{.anchor = {5, 2, 0}, .cone = 1, .side_cone = 0.5}),
            act([](World& world, Game& game) { world.set_drive(game.joints[0], OrientationDrive{}); }),
            step,
            act([](World& world, Game& game) { world.set_enabled(game.bodies[0], false); }),
            add_shape(HeightField{2, {0, 0, 0, 0}, 1, 1, {{.id = 1}}, {0}}),
            step};
}

/// Each state has other shapes and another gravity, and edits wait when it is replaced.
Moves rollbacks() {
    const Move restore = act([](World& world, Game& game) { world.restore(game.snapshot); });
    return {step,
            save,
            add_shape(Hull{{{}, kX, kY, kZ}}, {.restitution = 0.5}),
            add_body({.position = {5, 2, 0}}),
            add_joint(HingeJoint{.anchor = {5, 3, 0}, .limits = Limits{-1, 1}}),
            act([](World& world, Game&) { world.set_settings({.gravity = -kY}); }),
            step,
            [](Game& game) { return (game.bytes = game.world.save()).size(); },
            add_body({.position = {7, 2, 0}}),
            restore,
            step,
            act([](World& world, Game& game) { world.restore(game.bytes); }),
            step,
            save,
            step,
            restore,
            step};
}

/// These make several edits in one call. The character stands on one crate and pushes another.
Moves scene_and_character() {
    const Scene scene{.gravity = -5 * kY,
                      .shapes = {{"raft", Box{{2, 0.2, 2}}}, {"crate", Box{{0.3, 0.3, 0.3}}}},
                      .bodies = {{.def = {.position = {6, 0.2, 0}}},
                                 {.shape = 1, .material = {.friction = 0.1}, .def = {.position = {6.62, 0.7, 0}}},
                                 {.shape = 1, .def = {.position = {0, 5, 5}}}},
                      .joints = {{.body_b = 2, .def = BallJoint{.anchor = {0, 6, 5}}}}};
    const Move walk = [](Game& game) {
        return game.player->move(game.world, {.velocity = kX}, 0.1), game.player->position().x;
    };
    return {save,
            [=](Game& game) { return add_scene(game.world, scene).back().index; },
            act([](World& world, Game& game) {
                game.player = Character(world, {.position = {6, 0.4, 0}});
            }),
            walk,
            step,
            walk,
            save,
            [](Game& game) { return game.player->set_height(game.world, 2); },
            step,
            save,
            act([](World& world, Game& game) { game.player->remove(world); }),
            step};
}

Script<Game> script_of(const Moves& moves, DeviceKind device, bool tight_lists) {
    const WorldDef def{.device = device, .threads = 1, .log = [](LogLevel, std::string_view) {}};
    // Every world starts from these, so that all have the same handles.
    const auto start = [=, empty = World(def).save()] {
        Game game{TestModes{.tight_lists = tight_lists, .least_sleepers_to_set_aside = 1}.make_world(def)};
        game.world.restore(empty);
        return game;
    };
    Script<Game> script{start, floor_and_crates()};
    script.moves.insert(script.moves.end(), moves.begin(), moves.end());
    return script;
}

void check_on_cpu(const Moves& moves) {
    const bool tight_lists = GENERATE(false, true);
    CHECK(script_of(moves, DeviceKind::Cpu, tight_lists).fail_each_allocation(each_shortage()) > 50);
}

TEST_CASE("A step that lacks memory is not taken, or else loses none of its events", "[memory]") {
    check_on_cpu(steps());
}

TEST_CASE("Cooking a shape or changing its heights without the memory changes nothing", "[memory]") {
    check_on_cpu(levels());
}

TEST_CASE("An edit of bodies that lacks memory changes nothing and can be made again", "[memory]") {
    check_on_cpu(body_edits());
}

TEST_CASE("An edit of joints that lacks memory changes nothing and can be made again", "[memory]") {
    check_on_cpu(joint_edits());
}

TEST_CASE("An edit of a vehicle or a fluid that lacks memory changes nothing and can be made again", "[memory]") {
    check_on_cpu(vehicles_and_water());
}

TEST_CASE("A read that lacks memory can be made again", "[memory]") {
    check_on_cpu(reads());
}

TEST_CASE("A save or a restore that lacks memory changes nothing and can be made again", "[memory]") {
    check_on_cpu(rollbacks());
}

TEST_CASE("A scene or a character that lacks memory changes nothing and can try again", "[memory]") {
    check_on_cpu(scene_and_character());
}

TEST_CASE("GPU: a step that lacks the host's memory is not taken, or else loses none of its events", "[memory]") {
    if (skipped_without_gpu()) return;
    CHECK(script_of(steps(), DeviceKind::Cuda, false).fail_each_allocation({heap::Use::Other, true, true}) > 50);
}

TEST_CASE("A step that fails leaves nothing behind when the next one goes another way", "[memory]") {
    const auto play = [](heap::Failure* failure) {
        World world = TestModes{.tight_lists = true}.make_world({.device = DeviceKind::Cpu, .threads = 1});
        const ShapeId ball = world.add_shape(Sphere{0.1});
        const BodyId bat = world.add_body({.shape = ball, .motion = Motion::Kinematic, .velocity = -6 * kX});
        for (int i = 0; i < 3; ++i) world.add_body({.shape = ball, .position = (0.6 + 0.2 * i) * kX});
        world.step(0.1);
        world.set_velocity(bat, {20 * kX});
        if (failure != nullptr) CHECK_THROWS_AS(failure->watch([&] { world.step(0.1); }), Error);
        world.set_velocity(bat, {-6 * kX});
        const BodyId target = world.add_body({.shape = ball, .position = -1.2 * kX});
        world.step(0.1);
        CHECK(world.velocity(target).x < -1);
        return world.hash();
    };
    heap::Failure failure(heap::Use::Buffer, 0);
    CHECK(play(&failure) == play(nullptr));
}

TEST_CASE("A snapshot keeps what it held when a save lacks memory", "[memory]") {
    const heap::Use use = GENERATE(heap::Use::Buffer, heap::Use::Other);
    for (long number = 0;; ++number) {
        TestWorld world({}, Precision::Float);
        world.add(Sphere{0.1});
        Snapshot snapshot;
        world.save(snapshot);
        const std::vector<std::byte> held = world.save();
        for (int i = 1; i < 200; ++i) world.add(Sphere{0.1}, {.position = i * kX});
        try {
            heap::Failure(use, number).watch([&] { world.save(snapshot); });
            CHECK(number > 1);
            return;
        } catch (const Error&) {
            world.restore(snapshot);
            REQUIRE(world.save() == held);
        }
    }
}

TEST_CASE("A world that lacks memory for a record says how large it is", "[memory]") {
    TestWorld world({}, Precision::Float);
    for (int i = 0; i < 3; ++i) world.add(Sphere{0.1}, {.position = i * kX});
    const auto list = [&] { return world.World::bodies(); };
    CHECK_THROWS_WITH(heap::Failure(heap::Use::Other, 0).watch(list),
                      says("3 bodies, 0 joints and 3 shapes") && says("bytes"));
}

}  // namespace
}  // namespace cairn::test
