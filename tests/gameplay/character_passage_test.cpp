// What a character passes through: one-way platforms, fluids and disabled bodies.
#include "gameplay/walker.hpp"

namespace cairn::test {
namespace {

const Box kSlab{{2, 0.1, 2}};

/// The same slab, as one part or as several.
Geometry each_slab() {
    const Box half{{1, 0.1, 2}};
    return GENERATE_COPY(as<Geometry>{}, kSlab, triangulate(kSlab), Compound{{{half, -kX}, {half, kX}}});
}

BodyId add_platform(TestWorld& world, const Geometry& slab, const Vec3& top, Motion motion = Motion::Static) {
    return world.add(slab, {.position = top - 0.1 * kY, .motion = motion, .one_way = kY});
}

/// Jumps as high as `height` would be in the open, and returns how high it got.
double jump(Walker& walker, double height) {
    walker.stand(0.1);
    walker.step({.jump_speed = std::sqrt(2 * kGravity * height)});
    double highest = 0;
    walker.walk({}, 2, [&] {
        highest = std::max(highest, walker.position().y);
        REQUIRE_FALSE(walker.state().crushed);
    });
    return highest;
}

}  // namespace

TEST_CASE("A character jumps up through a one-way platform, and stands on it") {
    TestWorld world;
    world.add_floor();
    const BodyId platform = add_platform(world, each_slab(), 2.2 * kY);
    Walker walker(world);
    CHECK_THAT(jump(walker, 2.6), near(2.6, 0.02));
    CHECK(walker.state().ground == platform);
    CHECK(distance(walker.position(), 2.2 * kY) < 2e-3);
    CHECK(walker.walk(kX, 1) == 0);
    CHECK(distance(walker.position(), {1, 2.2, 0}) < 2e-3);
}

TEST_CASE("A character whose feet don't clear a one-way platform falls back through it") {
    TestWorld world;
    const BodyId floor = world.add_floor();
    add_platform(world, each_slab(), 2.2 * kY);
    Walker walker(world, {.position = 0.7 * kX});
    const double height = GENERATE(0.5, 1.5, 2.1);
    CHECK_THAT(jump(walker, height), near(height, 0.02));
    CHECK(walker.state().ground == floor);
    CHECK(distance(walker.position(), 0.7 * kX) < 2e-3);
}

TEST_CASE("A character walks through a one-way platform from the side") {
    TestWorld world;
    world.add_floor();
    add_platform(world, each_slab(), GENERATE(0.33, 1.0, 1.85) * kY);
    Walker walker(world, {.position = -3 * kX});
    walker.stand(0.1);
    walker.walk(3 * kX, 2, [&] {
        REQUIRE(walker.on_ground());
        REQUIRE(walker.position().y < 2e-3);
        REQUIRE_FALSE(walker.state().crushed);
    });
    CHECK(distance(walker.position(), 3 * kX) < 2e-3);
}

TEST_CASE("A character stands on one shelf of a one-way body while it is within the next") {
    TestWorld world;
    const BodyId shelves = add_platform(world, Compound{{{kSlab}, {kSlab, kY}}}, {});
    Walker walker(world);
    walker.stand(0.5);
    CHECK(walker.state().ground == shelves);
    CHECK(length(walker.position()) < 2e-3);
    jump(walker, 1.3);
    CHECK(distance(walker.position(), kY) < 2e-3);
}

TEST_CASE("A one-way wall's solid side turns with its body") {
    TestWorld world;
    world.add_floor();
    world.add(kSlab, {.rotation = turn(kZ, -90), .motion = Motion::Static, .one_way = 5 * kY});
    Walker walker(world, {.position = -2 * kX});
    walker.walk(2 * kX, 2);
    CHECK_THAT(walker.position().x, near(2, 2e-3));
    walker.walk(-2 * kX, 2);
    CHECK_THAT(walker.position().x, near(0.4, 2e-3));
}

TEST_CASE("A character stands up under a one-way platform") {
    TestWorld world;
    world.add_floor();
    add_platform(world, kSlab, 1.4 * kY);
    Walker walker(world, {.height = 1});
    walker.stand(0.1);
    CHECK(walker.set_height(world, 1.8));
}

TEST_CASE("A one-way platform that comes down passes through a character, and lifts it on the way back") {
    TestWorld world;
    world.add_floor();
    const BodyId lift = add_platform(world, kSlab, 2.5 * kY, Motion::Kinematic);
    Walker walker(world);
    world.set_velocity(lift, {-1.5 * kY});
    walker.walk({}, 2, [&] {
        REQUIRE_FALSE(walker.state().crushed);
        REQUIRE(length(walker.position()) < 2e-3);
    });
    world.set_velocity(lift, {1.5 * kY});
    walker.stand(1);
    CHECK(walker.state().ground == lift);
    CHECK(distance(walker.position(), kY) < 5e-3);
}

TEST_CASE("A one-way lift that carries a character into a ceiling drops it, and does not crush it") {
    TestWorld world;
    const BodyId floor = world.add_floor();
    world.add_static(Box{{3, 0.5, 3}}, 3.5 * kY);
    const BodyId lift = add_platform(world, kSlab, 0.5 * kY, Motion::Kinematic);
    Walker walker(world, {.position = 0.5 * kY});
    walker.stand(0.1);
    world.set_velocity(lift, {GENERATE(0.3, 2.0) * kY});
    walker.walk({}, 4, [&] {
        REQUIRE_FALSE(walker.state().crushed);
        REQUIRE(walker.position().y < 1.22);
    });
    CHECK(walker.state().ground == floor);
}

TEST_CASE("A character walks through fluids and disabled bodies") {
    TestWorld world;
    world.add_floor();
    const Motion motion = GENERATE(Motion::Static, Motion::Kinematic);
    world.add(Box{{1, 1, 1}}, {.motion = motion, .fluid = Fluid{}});
    world.add(Box{{1, 1, 1}}, {.position = kX, .motion = motion, .enabled = false});
    Walker walker(world, {.position = -3 * kX});
    walker.walk(3 * kX, 2, [&] {
        REQUIRE(walker.position().y < 2e-3);
        REQUIRE_FALSE(walker.state().crushed);
    });
    CHECK(distance(walker.position(), 3 * kX) < 2e-3);
}

TEST_CASE("A character whose ground is disabled can't jump, and falls by g t² / 2") {
    TestWorld world;
    const BodyId floor = world.add_floor();
    Walker walker(world);
    walker.stand(0.1);
    world.set_enabled(floor, false);
    walker.step({.jump_speed = 5});
    CHECK(walker.walk({}, 1 - kTimeStep) == 59);
    CHECK_THAT(walker.position().y, near(-kGravity / 2, 2e-3));
}

TEST_CASE("A character stays where it is while its own body is disabled") {
    TestWorld world;
    world.add_floor();
    Walker walker(world);
    walker.stand(0.1);
    world.set_enabled(walker.body(), false);
    walker.walk(kX, 1);
    CHECK(length(walker.position()) < 2e-3);
    world.set_enabled(walker.body(), true);
    CHECK(walker.walk(kX, 1) == 0);
    CHECK(distance(walker.position(), kX) < 2e-3);
}

}  // namespace cairn::test
