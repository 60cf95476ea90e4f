#include <deque>

#include "heap.hpp"
#include "support/random.hpp"
#include "support/world.hpp"

namespace cairn::test {
namespace {

TEST_CASE("Memory stays flat over 100000 steps in which shapes and bodies and joints come and go", "[memory][long]") {
    World world({.device = DeviceKind::Cpu, .threads = 1});
    world.add_body({.shape = world.add_shape(Plane{}), .motion = Motion::Static});
    TestRandom random(1);
    std::deque<BodyId> bodies;
    Snapshot snapshot;
    const auto add_body = [&] {
        const double size = random.between(0.2, 0.4);
        const std::array<Geometry, 4> geometries{
            Sphere{size}, Box{{size, size, size}}, Hull{{{}, size * kX, size * kY, size * kZ}},
            Compound{{{Sphere{size}, -size * kX}, {Capsule{size, size}, size * kX}}}};
        const ShapeId shape = world.add_shape(geometries[random.below(4)]);
        const Vec3 place = random.vector() + 1.5 * kY;
        const BodyId body = world.add_body(
            {.shape = shape, .position = place, .reports = {.contacts = true, .hits = true, .moves = true}});
        world.remove_shape(shape);
        if (!bodies.empty() && random.below(3) == 0)
            world.add_joint(BallJoint{body, bodies.back(), place}, {.break_force = 2e4});
        bodies.push_back(body);
    };
    const auto peak_over = [&](int steps) {
        heap::take_peak();
        for (int i = 0; i < steps; ++i) {
            if (i % 4 == 0) add_body();
            for (; bodies.size() > 8; bodies.pop_front()) world.remove_body(bodies.front());
            if (i % 100 == 0) world.save(snapshot);
            if (i % 1000 == 0) world.restore(snapshot);
            world.step(kTimeStep);
            static_cast<void>(world.cast_ray({9 * kY, -kY}));
        }
        return heap::take_peak();
    };
    const std::size_t early = peak_over(20000);
    const std::size_t late = peak_over(80000);
    // 20,000 bodies came and went in between, so this is four bytes for each.
    CHECK(late < early + 80000);
    CHECK(world.statistics().bodies == 9);
}

}  // namespace
}  // namespace cairn::test
