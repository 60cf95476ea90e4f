#include "bench/loading.hpp"

#include <cairn/cairn.hpp>
#include <cmath>
#include <numbers>

#include "bench/stopwatch.hpp"

namespace cairn::bench {
namespace {

constexpr double kLoadingStep = 1.0 / 60;

/// Hills with bumps on them, so that many edges are active.
HeightField bumpy_hills(int side) {
    HeightField field{.columns = side};
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column)
            field.heights.push_back(2 * std::sin(column * 0.11) * std::cos(row * 0.07) +
                                    0.15 * std::sin(column * 1.7 + row * 2.3));
    }
    return field;
}

Hull fine_cylinder(int points) {
    Hull hull;
    for (int i = 0; i < points; i += 2) {
        const double angle = 2 * std::numbers::pi * i / points;
        for (const double y : {-1.0, 1.0}) hull.points.push_back({std::cos(angle), y, std::sin(angle)});
    }
    return hull;
}

/// Adding includes a static body, and the step that sends the shape to the device.
ShapeId measure_shape(World& world, const std::string& name, const Geometry& geometry, const ReportTime& report) {
    std::optional<CookedShape> cooked;
    report("cooking " + name, milliseconds_of([&] { cooked = CookedShape::cook(geometry); }));
    ShapeId shape;
    report("adding it, and a step", milliseconds_of([&] {
               shape = world.add_shape(*cooked);
               world.add_body({.shape = shape, .motion = Motion::Static});
               world.step(kLoadingStep);
           }));
    return shape;
}

double time_patches(World& world, ShapeId shape, int side) {
    constexpr int kPatchSide = 8;
    HeightPatch patch{.columns = kPatchSide, .heights = std::vector<double>(kPatchSide * kPatchSide)};
    return mean_milliseconds(200, [&] {
        patch.column = (patch.column + 7) % (side - kPatchSide);
        patch.row = (patch.row + 13) % (side - kPatchSide);
        world.set_heights(shape, patch);
        world.step(kLoadingStep);
    });
}

void measure_height_field(World& world, int side, const ReportTime& report) {
    const std::string name = "a height field of " + std::to_string(side) + " by " + std::to_string(side);
    const ShapeId shape = measure_shape(world, name, bumpy_hills(side), report);
    report("changing 8 by 8 of its heights, and a step", time_patches(world, shape, side));
}

/// The field is added last, far below 50,000 weightless sleepers.
double time_patches_under_sleepers(WorldDef def) {
    constexpr int kSide = 257, kSleepersInRow = 250;
    def.settings = {.gravity = {}};
    World world(def);
    std::vector<BodyDef> defs(50'000, {.shape = world.add_shape(Sphere{0.2})});
    for (int i = 0; i < std::ssize(defs); ++i) {
        const int row = i / kSleepersInRow;
        defs[i].position = {double(i % kSleepersInRow), 20, double(row)};
    }
    world.add_bodies(defs);
    const ShapeId shape = world.add_shape(bumpy_hills(kSide));
    world.add_body({.shape = shape, .motion = Motion::Static});
    for (int i = 0; i < 60; ++i) world.step(kLoadingStep);
    return time_patches(world, shape, kSide);
}

}  // namespace

void measure_loading(const WorldDef& def, const ReportTime& report) {
    World world(def);
    world.add_body({.shape = world.add_shape(Box{}), .motion = Motion::Static});
    report("a step with nothing to do", mean_milliseconds(200, [&] { world.step(kLoadingStep); }));
    measure_shape(world, "a mesh of a million triangles", triangulate(bumpy_hills(708)), report);
    measure_shape(world, "a hull of 20,000 points on a cylinder", fine_cylinder(20'000), report);
    for (const int side : {257, 2049}) measure_height_field(world, side, report);
    report("the same on the smaller field, in a world of 50,000 sleepers", time_patches_under_sleepers(def));
}

}  // namespace cairn::bench
