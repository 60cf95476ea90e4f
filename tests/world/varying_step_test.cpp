// A step's length may change from one step to the next.
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

BodyId add_stack(TestWorld& world, int cubes, double top_density = 1000) {
    world.add_floor();
    for (int i = 0; i < cubes; ++i) {
        const Vec3 position{0.02 * std::sin(2 * i), 0.5 + i, 0.02 * std::cos(3 * i)};
        world.add(Box{}, {.position = position, .density = i + 1 == cubes ? top_density : 1000});
    }
    return world.bodies().back();
}

TEST_CASE("A stack stays still as a game goes into slow motion", "[steps]") {
    TestWorld world(kAwake);
    const double time_step = GENERATE(1.0 / 240, 1.0 / 1000);
    const BodyId top = add_stack(world, 10);
    world.run(3);
    double fastest = 0;
    world.run(
        5, [&] { fastest = worse(fastest, world.speed(top)); }, time_step);
    CHECK(fastest < 0.1);
    CHECK(world.position(top).y < 9.5);
    CHECK(world.activity(top).substeps <= 4);
}

TEST_CASE("A stack stands and sleeps under steps of varying length", "[steps]") {
    TestWorld world;
    std::vector<double> hitching(40, 1.0 / 144);
    hitching.back() = 1.0 / 30;
    const std::vector<double> steps =
        GENERATE_COPY(std::vector{1.0 / 60, 1.0 / 240}, std::vector{1.0 / 60, 1.0 / 60, 0.001},
                      std::vector{0.004, 0.016, 0.009, 0.005, 0.013}, hitching);
    const bool is_tall = GENERATE(false, true);
    CAPTURE(steps.size(), is_tall);
    const BodyId top = is_tall ? add_stack(world, 10) : add_stack(world, 2, 1e5);
    double time = 0;
    for (std::size_t i = 0; time < 8; ++i) {
        world.step(steps[i % steps.size()]);
        time += steps[i % steps.size()];
    }
    CHECK(world.activity(top).asleep);
    CHECK(world.drift() < 0.04);
}

TEST_CASE("A restored world remembers how long its recent steps were", "[steps]") {
    TestWorld world(kAwake);
    add_stack(world, 3);
    world.run(0.5);
    TestWorld restored({}, world.precision());
    restored.restore(world.save());
    for (TestWorld* each : {&world, &restored})
        each->run(
            3, [] {}, 0.005);
    CHECK(restored.hash() == world.hash());
}

}  // namespace
}  // namespace cairn::test
