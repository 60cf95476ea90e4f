// What World promises its callers.
#include <limits>
#include <thread>

#include "support/world.hpp"
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kEndless = std::numeric_limits<double>::infinity();

/// `moments` are about x, y and z, which must be principal axes, for a mass of 1.
void check_mass(const Geometry& geometry, double volume, const Vec3& moments, const Vec3& centre = {}) {
    TestWorld world({}, Precision::Float);
    const MassProperties found = world.mass_properties(world.add(geometry, {.density = 730}));
    CHECK_THAT(found.mass / (730 * volume), near(1, 1e-12));
    CHECK(distance(found.centre, centre) < 1e-12);
    for (const Vec3& axis : {kX, kY, kZ}) {
        const Vec3 rate = unrotate(found.axes, axis);
        const Vec3 spin{found.inertia.x * rate.x, found.inertia.y * rate.y, found.inertia.z * rate.z};
        CHECK(distance(1 / found.mass * rotate(found.axes, spin), dot(moments, axis) * axis) < 1e-10);
    }
}

template <class Call>
void check_refused(const std::string& words, const Call& call) {
    CAPTURE(words);
    try {
        static_cast<void>(call());
        FAIL_CHECK("the call was accepted");
    } catch (const Error& error) {
        CHECK(error.kind() == Error::Kind::BadInput);
        CHECK_THAT(error.what(), says(words));
    }
}

/// Runs each batch backwards, on the calling thread and one that it starts.
class BackwardsScheduler : public Scheduler {
public:
    [[nodiscard]] int thread_count() const override { return 2; }

    void run(int count, const std::function<void(int)>& task) override {
        ++batches;
        const auto run_from = [&](int last) {
            for (int i = last; i >= 0; i -= 2) task(i);
        };
        const std::jthread other(run_from, count - 2);
        run_from(count - 1);
    }

    int batches = 0;
};

TEST_CASE("Each shape has the mass and centre and inertia of its solid", "[api]") {
    SECTION("sphere") {
        check_mass(Sphere{3}, 36 * kPi, {3.6, 3.6, 3.6});
    }
    SECTION("box") {
        check_mass(Box{{1, 2, 3}}, 48, {13.0 / 3, 10.0 / 3, 5.0 / 3});
    }
    SECTION("cylinder") {
        check_mass(Cylinder{2, 3}, 24 * kPi, {4, 2, 4});
    }
    // By integrating over discs.
    SECTION("capsule") {
        check_mass(Capsule{1, 2}, 16 * kPi / 3, {2.6625, 0.475, 2.6625});
    }
    SECTION("hull of a box") {
        check_mass(box_hull({3, 1, 2}, {5, -6, 7}), 48, {5.0 / 3, 13.0 / 3, 10.0 / 3}, {5, -6, 7});
    }
    // Across, a² / 20 + 3 h² / 80 for a side a and a height h. About its axis, a² / 10.
    SECTION("hull of a pyramid") {
        check_mass(Hull{{{1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}, {0, 4, 0}}}, 16.0 / 3, {0.8, 0.4, 0.8}, kY);
    }
}

TEST_CASE("A given mass takes the place of density and only dynamic bodies have one", "[api]") {
    TestWorld world;
    const MassProperties given = world.mass_properties(world.add(Sphere{2}, {.density = 5, .mass = 10}));
    CHECK(given.mass == 10);
    CHECK_THAT(given.inertia.y, near(16, 1e-12));
    CHECK(world.mass_properties(world.add(Box{}, {.motion = Motion::Static})).mass == 0);
    CHECK(world.mass_properties(world.add(Box{}, {.motion = Motion::Kinematic, .mass = 3})).mass == 0);
}

TEST_CASE("Reads see a queued body before the step that takes it to the device", "[api]") {
    TestWorld world(kWeightless);
    const double seconds = GENERATE(0.0, 0.1);
    world.add(Sphere{});
    world.run(seconds);
    REQUIRE(world.poses().size() == 1);
    const std::uint64_t hash = world.hash();
    // The centre of mass is away from the shape's origin, and the rotation has length 2.
    const BodyId body =
        world.add(box_hull({0.3, 0.1, 0.2}, {1, 2, 0}),
                  {.position = {7, 8, 9}, .rotation = {0, 1.2, 0, 1.6}, .velocity = kZ, .angular_velocity = 2 * kX});
    CHECK(world.contains(body));
    CHECK(world.hash() != hash);
    const BodyState state = world.state(body);
    CHECK(distance(state.position, {7, 8, 9}) < 1e-5);
    CHECK(distance(rotate(state.rotation, kX), {0.28, 0, -0.96}) < 1e-6);
    CHECK(state.velocity == kZ);
    CHECK(state.angular_velocity == 2 * kX);
    CHECK(world.states(world.bodies()).at(1) == state);
    REQUIRE(world.poses().size() == 2);
    CHECK_THAT(world.poses()[body.index].position[1], near(8, 1e-5));
}

TEST_CASE("Poses follow each step", "[api]") {
    TestWorld world(kWeightless);
    world.add(Sphere{}, {.velocity = 3 * kX, .angular_velocity = kZ});
    CHECK(world.poses()[0].position[0] == 0);
    world.run(1);
    CHECK_THAT(world.poses()[0].position[0], near(3, 1e-4));
    CHECK_THAT(world.poses()[0].rotation[2], near(std::sin(0.5), 1e-4));
}

TEST_CASE("A refused call names the field and changes nothing", "[api]") {
    const Precision precision = each_precision();
    TestWorld world({}, precision);
    TestWorld untouched({}, precision);
    const ShapeId mesh = world.add_shape(level_mesh({-5, 5}, {-5, 5}));
    const ShapeId cube = world.add_shape(Box{});
    world.add({.shape = mesh, .motion = Motion::Static});
    const BodyId body = world.add({.shape = cube, .position = kY});
    untouched.add_static(level_mesh({-5, 5}, {-5, 5}));
    untouched.add(Box{}, {.position = kY});

    const std::vector<std::pair<std::string, Geometry>> geometries{{"radius", Sphere{-1}},
                                                                   {"half_extents.y", Box{{1, 0, 1}}},
                                                                   {"half_height", Cylinder{1, kNan}},
                                                                   {"radius", Capsule{kEndless, 1}},
                                                                   {"points", Hull{}},
                                                                   {"points", Hull{{kX, 2 * kX, 3 * kX}}},
                                                                   {"points[1]", Hull{{kX, {0, kNan, 0}, kZ}}},
                                                                   {"triangles", Mesh{{kX, kY, kZ}, {{0, 1, 3}}}}};
    for (const auto& bad : geometries) check_refused(bad.first, [&] { return world.add_shape(bad.second); });

    const std::vector<std::pair<std::string, Material>> materials{{"friction", {.friction = -0.1}},
                                                                  {"restitution", {.restitution = 1.5}},
                                                                  {"rolling_resistance", {.rolling_resistance = kNan}}};
    for (const auto& bad : materials) {
        check_refused(bad.first, [&] { return world.add_shape(Box{}, bad.second); });
        check_refused(bad.first, [&] { return world.add_shape(cube, bad.second); });
    }

    const std::vector<std::pair<std::string, BodyDef>> bodies{
        {"shape", {.shape = mesh}},
        {"position", {.shape = cube, .position = {0, kNan, 0}}},
        {"rotation", {.shape = cube, .rotation = {0, 0, 0, 0}}},
        {"density", {.shape = cube, .density = 0}},
        {"density", {.shape = cube, .density = kNan, .mass = 1}},
        {"mass", {.shape = cube, .mass = -2}},
        {"mass", {.shape = cube, .motion = Motion::Static, .mass = kNan}},
        {"velocity", {.shape = cube, .motion = Motion::Static, .velocity = kX}},
        {"angular_velocity", {.shape = cube, .angular_velocity = {kEndless, 0, 0}}},
        {"linear_damping", {.shape = cube, .linear_damping = -1}},
        {"angular_damping", {.shape = cube, .angular_damping = kNan}},
        {"surface_velocity", {.shape = cube, .surface_velocity = {0, 0, kNan}}}};
    for (const auto& bad : bodies) check_refused(bad.first, [&] { return world.add_body(bad.second); });

    const std::vector<std::pair<std::string, JointDef>> joints{
        {"at least one body", BallJoint{}},
        {"to itself", FixedJoint{.body_a = body, .body_b = body}},
        {"anchor", BallJoint{.body_b = body, .anchor = {kNan, 0, 0}}},
        {"axis", HingeJoint{.body_b = body, .axis = {}}},
        {"limits", SliderJoint{.body_b = body, .limits = Limits{1, -1}}},
        {"motor.target", HingeJoint{.body_b = body, .motor = Motor{.target = kNan}}},
        {"motor.speed", HingeJoint{.body_b = body, .motor = Motor{.speed = kNan, .target = 0}}},
        {"motor.max_force", SliderJoint{.body_b = body, .motor = Motor{.max_force = -1}}}};
    for (const auto& bad : joints) check_refused(bad.first, [&] { return world.add_joint(bad.second); });
    check_refused("pose_a.position", [&] {
        return world.add_joint(BallJoint{.body_b = body}, {.pose_a = Pose{{kNan, 0, 0}}});
    });
    check_refused("region.low", [&] { return debug_lines(world, {.region = Extent{{kNan, 0, 0}, {}}}); });
    check_refused("device", [] { return World({.device = DeviceKind(9)}); });

    check_refused("gravity", [&] { world.set_settings({.gravity = {0, kNan, 0}}); });
    for (const int substeps : {-1, 1025})
        check_refused("substeps", [&] { world.set_settings({.gravity = kX, .substeps = substeps}); });
    for (const double time_step : {1e-12, -0.01, kNan, kEndless})
        check_refused("time_step", [&] { world.step(time_step); });

    CHECK(world.settings().gravity == untouched.settings().gravity);
    world.run(0.5);
    untouched.run(0.5);
    CHECK(world.hash() == untouched.hash());
    CHECK(world.add_shape(Box{}).index == 2);
    CHECK(world.add_body({.shape = cube}).index == 2);
    CHECK(world.add_joint(BallJoint{.body_b = body}).index == 0);
}

TEST_CASE("Default and foreign handles are refused", "[api]") {
    TestWorld world({}, Precision::Float);
    TestWorld other({}, Precision::Float);
    const BodyId own = world.add(Box{});
    CHECK(world.contains(world.add_joint(BallJoint{.body_b = own})));
    const ShapeId foreign_shape = other.add_shape(Box{});
    const BodyId foreign_body = other.add({.shape = foreign_shape});
    CHECK_FALSE(world.contains(other.add_joint(BallJoint{.body_b = foreign_body})));
    CHECK_FALSE(world.contains(JointId{}));
    for (const ShapeId shape : {ShapeId{}, foreign_shape}) {
        CHECK_FALSE(world.contains(shape));
        check_refused("shape: the handle", [&] { return world.add_body({.shape = shape}); });
        check_refused("original: the handle", [&] { return world.add_shape(shape, {}); });
    }
    for (const BodyId body : {BodyId{}, foreign_body, BodyId{own.index + 1, own.generation}}) {
        CHECK_FALSE(world.contains(body));
        check_refused("body: the handle", [&] { return world.state(body); });
        check_refused("body: the handle", [&] { return world.mass_properties(body); });
        check_refused("bodies[1]", [&] { return world.states(std::vector{own, body}); });
    }
    check_refused("body_a", [&] { return world.add_joint(BallJoint{.body_a = foreign_body, .body_b = own}); });
}

TEST_CASE("Handles stay good when their world is moved", "[api]") {
    World first({.device = DeviceKind::Cpu, .threads = 1});
    const BodyId body = first.add_body({.shape = first.add_shape(Sphere{})});
    World second = std::move(first);
    second.step(0.01);
    CHECK_THAT(second.velocity(body).y, near(-kGravity / 100, 1e-6));
    // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that is what is tested.
    check_refused("moved from", [&] { return first.settings(); });
    check_refused("moved from", [&] { return first.device(); });
    check_refused("moved from", [&] { first.step(0.01); });
    // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}

TEST_CASE("Adding many bodies adds all of them in order or none", "[api]") {
    TestWorld world;
    const ShapeId ball = world.add_shape(Sphere{});
    std::vector<BodyDef> defs;
    for (const double x : marks(0, 2, 5)) defs.push_back({.shape = ball, .position = x * kX});
    defs[3].mass = 0;
    check_refused("defs[3]", [&] { return world.add_bodies(defs); });
    CHECK(world.poses().empty());
    defs[3].mass = 1;
    const std::vector<BodyId> bodies = world.add_bodies(defs);
    REQUIRE(bodies.size() == 5);
    for (std::size_t i = 0; i < 5; ++i) {
        CHECK(bodies[i].index == i);
        CHECK(world.position(bodies[i]) == defs[i].position);
    }
    world.step(kTimeStep);
    CHECK(world.statistics().bodies == 5);
}

TEST_CASE("A caller's scheduler is used and gives the same bits as one thread", "[api]") {
    const Precision precision = each_precision();
    const auto hash_with = [&](Scheduler* scheduler) {
        World world({.device = DeviceKind::Cpu, .precision = precision, .threads = 1, .scheduler = scheduler});
        world.add_body({.shape = world.add_shape(Box{{50, 1, 50}}), .position = -1 * kY, .motion = Motion::Static});
        const ShapeId cube = world.add_shape(Box{});
        for (int i = 0; i < 1200; ++i) {
            const int layer = i / 400;
            const Vec3 at{1.0 * (i % 20) + 0.3 * layer, 0.5 + layer, 1.0 * (i / 20 % 20)};
            world.add_body({.shape = cube, .position = at});
        }
        for (int i = 0; i < 3; ++i) world.step(kTimeStep);
        return world.hash();
    };
    BackwardsScheduler scheduler;
    CHECK(hash_with(&scheduler) == hash_with(nullptr));
    CHECK(scheduler.batches > 0);
}

}  // namespace
}  // namespace cairn::test
