// What the parts of a pair decide between them: whether they collide, and whose friction holds.
#include "support/world.hpp"

namespace cairn::test {
namespace {

constexpr std::uint32_t kGhosts = 2;

/// Two cubes of 1 m, one on the other. The origin is at the centre of the upper one.
Compound two_cubes(const std::optional<CollisionFilter>& of_lower) {
    return {{{.geometry = Box{}}, {.geometry = Box{}, .position = {0, -1, 0}, .filter = of_lower}}};
}

TEST_CASE("A part passes through what its filter excludes, and the rest of its body does not", "[filters]") {
    const bool by_own_mask = GENERATE(true, false);
    const double speed = GENERATE(0, 60);
    TestWorld world;
    world.add(Box{{5, 0.05, 5}}, {.position = {0, -0.05, 0}, .motion = Motion::Static, .mask = ~kGhosts});
    const CollisionFilter ghost = by_own_mask ? CollisionFilter{.mask = 0} : CollisionFilter{.layers = kGhosts};
    const BodyId filtered = world.add(two_cubes(ghost), {.position = {0, 3, 0}, .velocity = {0, -speed, 0}});
    const BodyId plain = world.add(two_cubes({}), {.position = {3, 3, 0}, .velocity = {0, -speed, 0}});

    TestWorld restored({}, world.precision());
    restored.restore(world.save());
    restored.run(2);
    CHECK_THAT(restored.position(filtered).y, near(0.5, 0.01));
    CHECK_THAT(restored.position(plain).y, near(1.5, 0.01));
}

TEST_CASE("A fast body passes through a wall's part that excludes it, and stops at the next", "[filters]") {
    TestWorld world(kWeightless);
    const Box pane{{2, 2, 0.02}};
    const Compound veil{{{.geometry = pane}}};
    world.add_static(Compound{
        {{.geometry = veil, .filter = CollisionFilter{.mask = ~kGhosts}}, {.geometry = pane, .position = {0, 0, 3}}}});
    const BodyId ghost = world.add(Sphere{0.1}, {.position = {0, 0, -2}, .velocity = {0, 0, 80}, .layers = kGhosts});
    const BodyId solid = world.add(Sphere{0.1}, {.position = {1, 0, -2}, .velocity = {0, 0, 80}});
    world.run(0.2);
    CHECK_THAT(world.position(ghost).z, near(2.88, 0.02));
    CHECK_THAT(world.position(solid).z, near(-0.12, 0.02));
}

TEST_CASE("The friction with the higher priority holds alone", "[friction]") {
    const auto [of_floor, of_box, friction] =
        GENERATE(std::tuple{0, 0, 0.4}, std::tuple{1, 0, 0.2}, std::tuple{1, 2, 0.8}, std::tuple{3, 3, 0.4});
    TestWorld world(kAwake);
    world.add_floor({.friction = 0.2, .friction_priority = of_floor});
    const BodyId box = world.add(Box{{0.5, 0.1, 0.5}}, {.position = {0, 0.1, 0}, .velocity = {10, 0, 0}},
                                 {.friction = 0.8, .friction_priority = of_box});
    world.run(1);
    CHECK_THAT(world.velocity(box).x, near(10 - friction * kGravity, 0.05));
}

}  // namespace
}  // namespace cairn::test
