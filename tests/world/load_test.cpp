// Tall, heavy and crowded things hold at the default settings.
#include "support/world.hpp"
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

/// Of cubes 0.8 m wide, on the floor at the origin. Returns the top one.
BodyId add_column(TestWorld& world, int count) {
    const ShapeId cube = world.add_shape(Box{{0.4, 0.4, 0.4}});
    for (int i = 0; i < count; ++i) world.add({.shape = cube, .position = {0.004 * (i % 3), 0.4 + 0.8 * i, 0}});
    return world.bodies().back();
}

/// Adds layers of cubes that stand apart, centred over `base`.
std::vector<BodyId> add_crates(TestWorld& world, const Vec3& base, std::array<int, 3> counts, double mass) {
    const ShapeId shape = world.add_shape(Box{{0.15, 0.15, 0.15}});
    std::vector<BodyId> crates;
    for (const double y : marks(0.15, 0.3, counts[1])) {
        for (const double x : marks(-0.18 * (counts[0] - 1), 0.36, counts[0])) {
            for (const double z : marks(-0.18 * (counts[2] - 1), 0.36, counts[2]))
                crates.push_back(world.add({.shape = shape, .position = base + Vec3{x, y, z}, .mass = mass}));
        }
    }
    return crates;
}

/// Links on ball joints, from the world's origin along `direction`, and then a ball.
struct Chain {
    static constexpr int kLinks = 15;
    static constexpr double kPitch = 0.3, kBallRadius = 0.4, kReach = kLinks * kPitch + kBallRadius;

    Chain(TestWorld& world, const Quat& rotation, double link_mass, BodyDef ball) {
        const Vec3 direction = rotate(rotation, kY);
        const ShapeId link = world.add_shape(Capsule{0.03, 0.11});
        BodyId last;
        for (int i = 0; i <= kLinks; ++i) {
            const Vec3 anchor = i * kPitch * direction;
            BodyDef def = ball;
            if (i < kLinks) def = {.shape = link, .mass = link_mass};
            if (i == kLinks) def.shape = world.add_shape(Sphere{kBallRadius});
            def.position = anchor + half_length(i) * direction;
            def.rotation = rotation;
            parts.push_back(world.add(def));
            world.add_joint(BallJoint{.body_a = last, .body_b = parts.back(), .anchor = anchor});
            last = parts.back();
        }
    }

    static double half_length(int part) { return part < kLinks ? kPitch / 2 : kBallRadius; }

    [[nodiscard]] double widest_gap(const World& world) const {
        double widest = 0;
        Vec3 end{};
        for (int i = 0; i <= kLinks; ++i) {
            const Vec3 half = rotate(world.rotation(parts[i]), half_length(i) * kY);
            widest = worse(widest, distance(world.position(parts[i]) - half, end));
            end = world.position(parts[i]) + half;
        }
        return widest;
    }

    std::vector<BodyId> parts;
};

TEST_CASE("A column of cubes stands awake", "[load]") {
    TestWorld world(kAwake);
    const int count = GENERATE(4, 13, 26, 33);
    CAPTURE(count);
    world.add_floor();
    add_column(world, count);
    world.run(10);
    CHECK(world.drift() < 0.05);
    CHECK(world.top_speed() < 0.02);
}

TEST_CASE("A tower stands as well beside a pile as alone and the pile does not pay for it", "[load]") {
    const Precision precision = each_precision();
    TestWorld alone(kAwake, precision);
    TestWorld beside(kAwake, precision);
    alone.add_floor();
    beside.add_floor();
    const BodyId lone_top = add_column(alone, 24);
    const BodyId top = add_column(beside, 24);
    const ShapeId lump = beside.add_shape(Box{{0.2, 0.15, 0.25}});
    for (int i = 0; i < 108; ++i) {
        const int layer = i / 36;
        const Vec3 at{10 + 0.7 * (i % 6) + 0.1 * layer, 0.5 + 0.7 * layer, 0.7 * (i / 6 % 6)};
        beside.add({.shape = lump, .position = at, .rotation = turn(heading(47 * i), 29 * i)});
    }
    alone.run(5);
    beside.run(5);
    CHECK(alone.drift() < 0.05);
    CHECK(distance(beside.position(top), alone.position(lone_top)) < 1e-3);

    const std::vector<SubstepGroup> groups = beside.statistics().substeps;
    REQUIRE(groups.size() >= 2);
    CHECK(groups.back().substeps == alone.statistics().substeps.at(0).substeps);
    CHECK(groups.back().bodies == 24);
    CHECK(groups.front().substeps == 4);
    CHECK(groups.front().bodies > 54);
}

TEST_CASE("Two light cubes carry one a thousand times as heavy", "[load]") {
    TestWorld world(kAwake);
    world.add_floor();
    for (const double y : {0.35, 1.05}) world.add(Box{{0.35, 0.35, 0.35}}, {.position = {0, y, 0}, .mass = 3});
    world.add(Box{{0.45, 0.45, 0.45}}, {.position = {0.02, 1.85, -0.01}, .mass = 3000});
    world.run(6);
    CHECK(world.drift() < 0.035);
    CHECK(world.top_speed() < 0.01);
}

TEST_CASE("A chain holds a wrecking ball through its swing", "[load]") {
    TestWorld world;
    const double mass = GENERATE(150, 1800);
    CAPTURE(mass);
    const Chain chain(world, turn(kZ, -90), 2, {.mass = mass});
    double gap = 0, fastest = 0;
    world.run(4, [&] {
        gap = worse(gap, chain.widest_gap(world));
        fastest = worse(fastest, world.speed(chain.parts.back()));
    });
    CHECK(gap < 0.02);
    // As a rigid pendulum of a ball and a rod.
    const double rod = 2 * Chain::kLinks, span = Chain::kLinks * Chain::kPitch, reach = Chain::kReach;
    const double inertia = mass * (reach * reach + 0.4 * 0.16) + rod * span * span / 3;
    const double speed = reach * std::sqrt(2 * kGravity * (mass * reach + rod * span / 2) / inertia);
    CHECK_THAT(fastest, near(speed, speed / 50));
}

TEST_CASE("A hanging chain stretches by under a hundredth with a thousand times a link's mass on it", "[load]") {
    TestWorld world(kAwake);
    const Chain chain(world, turn(kZ, 180), 0.25, {.mass = 250, .linear_damping = 2.5});
    world.run(6);
    CHECK(world.drift() < Chain::kReach / 100);
    CHECK(world.top_speed() < 0.01);
}

TEST_CASE("A light tray carries four hundred cubes as a hub", "[load]") {
    TestWorld world(kAwake);
    world.add_floor();
    world.add(Box{{4.7, 0.08, 3.1}}, {.position = {0, 0.08, 0}, .mass = 12});
    add_crates(world, {0, 0.16, 0}, {25, 1, 16}, 2);
    world.run(2);
    CHECK(world.statistics().hubs == 1);
    CHECK(world.drift() < 0.01);
    CHECK(world.top_speed() < 0.01);
}

TEST_CASE("A truck on driven wheels carries two hundred crates", "[load]") {
    TestWorld world;
    constexpr double kRadius = 0.4, kTorque = 220, kSpeed = 2, kSeconds = 3;
    world.add_floor({.friction = 1});
    const BodyId bed = world.add(Box{{2.1, 0.1, 1.7}}, {.position = {0, 0.7, 0}, .mass = 900});
    for (const double x : {-1.5, 1.5}) {
        for (const double z : {-1.9, 1.9}) {
            const Vec3 hub{x, kRadius, z};
            const BodyId wheel =
                world.add(Cylinder{kRadius, 0.12}, {.position = hub, .rotation = turn(kX, 90), .mass = 50});
            world.add_joint(HingeJoint{.body_a = bed,
                                       .body_b = wheel,
                                       .anchor = hub,
                                       .axis = kZ,
                                       .motor = Motor{.speed = -kSpeed / kRadius, .max_force = kTorque}});
        }
    }
    const std::vector<BodyId> crates = add_crates(world, {0, 0.8, 0}, {10, 2, 8}, 5);
    const std::vector<BodyId> top_layer = add_crates(world, {0, 1.4, 0}, {10, 1, 4}, 5);
    REQUIRE(crates.size() + top_layer.size() == 200);
    const std::vector<BodyState> before = world.states(world.bodies());
    world.run(kSeconds);

    // A rolling disc counts for one and a half times its mass.
    const double acceleration = 4 * kTorque / kRadius / (900 + 200 * 5 + 4 * 1.5 * 50);
    const Vec3 travel = world.position(bed) - 0.7 * kY;
    CHECK(distance(travel, (kSpeed * kSeconds - kSpeed * kSpeed / (2 * acceleration)) * kX) < 0.08);
    CHECK(distance(world.velocity(bed), kSpeed * kX) < 0.03);
    double shift = 0;
    for (const BodyId body : std::span(world.bodies()).last(200))
        shift = worse(shift, distance(world.position(body), before[body.index].position + travel));
    CHECK(shift < 0.03);
}

TEST_CASE("A stack rests under forty times the Earth's gravity", "[load]") {
    TestWorld world({.gravity = {0, -40 * kGravity, 0}, .sleep = false});
    world.add_floor();
    add_column(world, 4);
    world.run(4);
    CHECK(world.drift() < 0.02);
    CHECK(world.top_speed() < 0.005);
}

TEST_CASE("A fixed count of substeps is obeyed and shown whatever the load", "[load]") {
    const int substeps = GENERATE(1, 7, 50);
    CAPTURE(substeps);
    TestWorld world({.substeps = substeps, .sleep = false});
    world.add_floor();
    add_column(world, 12);
    const BodyId ball = world.add(Sphere{0.2}, {.position = {20, 30, 0}});
    world.run(0.5);
    const std::vector<SubstepGroup> groups = world.statistics().substeps;
    REQUIRE(groups.size() == 1);
    CHECK(groups[0].substeps == substeps);
    CHECK(groups[0].bodies == 13);
    // n steps of semi-implicit Euler fall g t² (1 + 1/n) / 2.
    CHECK_THAT(30 - world.position(ball).y, near(kGravity * 0.125 * (1 + 1.0 / (30 * substeps)), 1e-4));
}

}  // namespace
}  // namespace cairn::test
