// Surfaces, fluids, vehicles and skeletons have the same bits however a world is run.
#include "car.hpp"
#include "figure.hpp"
#include "seeds.hpp"
#include "support/gpu.hpp"
#include "support/random.hpp"
#include "support/world.hpp"
#include "world/test_modes.hpp"

namespace cairn::test {
namespace {

/// A shore with cars, floaters, a one-way platform and a figure, which a seeded player changes now and then.
class Harbour {
public:
    Harbour(World& world, unsigned seed) : random_(seed), skeleton_(add_figure(world, {-10, 1.5, -12})) {
        rest_ = skeleton_.pose(world);
        HeightField shore{41, {}, 1, 1, {{}, {.friction = 0.2, .restitution = 0.3, .static_friction = 0.5, .id = 1}}};
        for (int i = 0; i < 41 * 41; ++i)
            shore.heights.push_back(std::min(0.3 * (25 - i % 41), 1.0) + random_.between(0, 0.02));
        for (int i = 0; i < 40 * 40; ++i)
            shore.cell_materials.push_back(i % 97 == 0 && i % 40 > 30 ? kHole : i / 3 % 2);
        world.add_body({.shape = world.add_shape(shore), .position = {-20, 0, -20}, .motion = Motion::Static});
        world.add_body({.shape = world.add_shape(Plane{}), .position = -6 * kY, .motion = Motion::Static});
        sea_ = world.add_body({.shape = world.add_shape(Box{{90, 5, 90}}),
                               .position = -5 * kY,
                               .motion = Motion::Kinematic,
                               .fluid = Fluid{}});
        world.add_body({.shape = world.add_shape(Box{{3, 0.1, 3}}),
                        .position = {12, 1, 0},
                        .motion = Motion::Static,
                        .one_way = kY});
        const std::vector<Geometry> shapes{Box{{0.5, 0.2, 0.4}}, Capsule{0.2, 0.4}, Cylinder{0.4, 0.15},
                                           Compound{{{Box{{0.3, 0.1, 0.3}}, -0.3 * kX}, {Sphere{0.15}, 0.2 * kX}}}};
        for (int i = 0; i < 24; ++i) {
            things_.push_back(world.add_body({.shape = world.add_shape(shapes[i % 4], {.rolling_resistance = 0.05}),
                                              .position = {10.0 + 2 * (i % 3), 0.2, 1.5 * i - 18},
                                              .density = random_.between(100, 1400),
                                              .linear_damping = 1}));
        }
        things_.push_back(world.add_body({.shape = world.add_shape(Box{{3, 0.05, 1.5}}), .position = {-10, 1.08, 0}}));
        for (int i = 0; i < 3; ++i) {
            things_.push_back(add_chassis(world, {-10, 1.7, 6.0 * i}));
            VehicleJoint car = car_on(things_.back());
            car.controls.brake = 1;
            cars_.push_back(world.add_joint(car));
        }
    }

    void play(World& world) {
        const int beat = ++steps_ % 40;
        skeleton_.drive(world, swung(rest_, std::abs(beat - 20) / 10.0 - 1), steps_ < 100 ? Effort{1, 3} : Effort{0, 0},
                        kTimeStep);
        if (steps_ > 300 && random_.below(25) == 0) edit(world);
        world.step(kTimeStep);
    }

private:
    void edit(World& world) {
        const BodyId thing = things_[random_.below(int(things_.size()))];
        const JointId car = cars_[random_.below(3)];
        switch (random_.below(6)) {
            case 0: return world.set_controls(car, {random_.between(-0.5, 0.5), 0, 0, random_.between(-1, 1)});
            case 1: return world.set_controls(car, {.brake = 1});
            case 2: return world.set_enabled(thing, !world.definition(thing).enabled);
            case 3: return world.apply_force({.body = thing, .linear = random_.vector(500), .wakes = false});
            case 4: return world.set_velocity(thing, {7 * kY});
            default: return world.move_kinematic(sea_, {{0, random_.between(-5.002, -5), 0}});
        }
    }

    TestRandom random_;
    Skeleton skeleton_;
    std::vector<Pose> rest_;
    BodyId sea_;
    std::vector<BodyId> things_;
    std::vector<JointId> cars_;
    int steps_ = 0;
};

void check_against_plain(DeviceKind device, const TestModes& modes) {
    const unsigned seed = GENERATE(range(0U, seeds(2)));
    WorldDef def{.device = DeviceKind::Cpu, .precision = each_precision(), .threads = 1, .tag = 1};
    World plain = TestModes{.least_sleepers_to_set_aside = 1 << 30, .lets_bodies_idle = false}.make_world(def);
    def.device = device;
    def.threads = 2;
    World other = modes.make_world(def);
    Harbour of_plain(plain, seed);
    Harbour of_other(other, seed);
    for (int step = 0; step < 900; ++step) {
        CAPTURE(seed, step);
        of_plain.play(plain);
        of_other.play(other);
        if (step % 10 == 0) REQUIRE(other.hash() == plain.hash());
        if (step % 230 == 50) other.restore(plain.save());
        REQUIRE(plain.events().frozen.empty());
    }
}

TEST_CASE("A harbour has the same bits in any order, with sleepers set aside, and after a restore", "[bits]") {
    check_against_plain(DeviceKind::Cpu, {.shuffle_seed = 3, .tight_lists = true, .least_sleepers_to_set_aside = 1});
}

TEST_CASE("GPU: a harbour has the CPU's bits", "[bits][gpu]") {
    if (skipped_without_gpu()) return;
    check_against_plain(DeviceKind::Cuda, {.least_sleepers_to_set_aside = 1});
}

TEST_CASE("A harbour in a batch has the bits that it has alone, and again after a reset", "[bits]") {
    const WorldDef def{.device = DeviceKind::Cpu, .threads = 1};
    const auto build = [](World& world) {
        const Harbour harbour(world, 1);
        world.set_controls(world.joints().back(), {.throttle = 0.3, .steering = 0.2});
    };
    World alone(def);
    build(alone);
    Batch copies(alone.save(), 2, def);
    Batch built(def);
    for (int i = 0; i < 2; ++i) built.add_world(build);
    for (int step = 0; step < 120; ++step) alone.step(kTimeStep);
    for (Batch* batch : {&copies, &built}) {
        for (int round = 0; round < 2; ++round) {
            for (int step = 0; step < 120; ++step) batch->step(kTimeStep);
            CHECK(batch->hashes()[1] == alone.hash());
            batch->reset(std::array{1});
        }
    }
}

}  // namespace
}  // namespace cairn::test
