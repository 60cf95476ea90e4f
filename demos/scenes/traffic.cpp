// Any number of cars, each circling on a plot of its own, to time vehicles by. It needs no pilot.
#include <algorithm>

#include "scenes/parts.hpp"
#include "scenes/random.hpp"
#include "scenes/road_car.hpp"

namespace cairn::scenes {
namespace {

constexpr double kPlotWidth = 24;
constexpr double kSteering = 0.8;
/// Of the circle that this steering gives, in metres.
constexpr double kCircleRadius = 6;
/// Past this many along a side the cells grow, and the hills with them, which bounds the field's memory.
constexpr int kMostCells = 2048;

/// `column` and `row` count samples, and need not be whole.
double height_at(double column, double row) {
    return 0.4 * sine(0.3 * column) * sine(0.23 * row + 1);
}

}  // namespace

Scene traffic(int cars) {
    const Plots plots = lay_out_plots(cars, kPlotWidth, kPlotWidth);
    const double half_width = plots.floor_half_width;
    const int cells = std::min(nearest_count(half_width), kMostCells);
    const double spacing = 2 * half_width / cells;
    HeightField field{.columns = cells + 1, .spacing_x = spacing, .spacing_z = spacing};
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) field.heights.push_back(rounded(height_at(column, row), 5));
    }
    Scene scene = awake_scene(600);
    add_static_body(scene, add_shape(scene, "land", std::move(field)), {-half_width, 0, -half_width});

    // In first gear, the engine's speed limit holds a car to 5.5 m/s, at which its tyres barely slip.
    VehicleJoint wheels = road_car_wheels();
    wheels.drivetrain.max_speed = 200;
    wheels.controls = {.throttle = 0.5, .steering = kSteering, .gear = 1};
    const std::size_t bodywork = add_shape(scene, "car", road_car_bodywork());
    Random random(1);
    for (const Vec3& centre : plots.centres) {
        const Quat heading = rotation_about(kY, random.uniform(0, 2 * kPi));
        Vec3 place = centre + heading * Vec3{kWheelbase / 2, 0, kCircleRadius};
        place.y = height_at((place.x + half_width) / spacing, (place.z + half_width) / spacing) + kRideHeight + 0.1;
        add_road_car(scene, bodywork, {place, heading}, wheels);
    }
    return scene;
}

}  // namespace cairn::scenes
