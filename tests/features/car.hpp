#pragma once

#include <cairn/world.hpp>

namespace cairn::test {

inline constexpr double kCarMass = 1400, kWheelbase = 2.7, kTrack = 1.6;

/// Front left, front right, rear left, rear right. It steers at the front, and drives and parks at the back.
inline VehicleJoint car_on(BodyId chassis) {
    VehicleJoint car{.chassis = chassis};
    for (const double x : {kWheelbase / 2, -kWheelbase / 2}) {
        for (const double z : {-kTrack / 2, kTrack / 2}) {
            car.wheels.push_back({.position = {x, 0, z},
                                  .max_steer = x > 0 ? 0.6 : 0,
                                  .drive = x > 0 ? 0.0 : 1.0,
                                  .handbrake_torque = x > 0 ? 0.0 : 4000.0});
        }
    }
    return car;
}

/// It stands with its centre 0.52 m up.
inline BodyId add_chassis(World& world, const Vec3& position = {0, 0.52, 0}, const Vec3& velocity = {}) {
    return world.add_body(
        {.shape = world.add_shape(Box{{2, 0.25, 0.85}}), .position = position, .mass = kCarMass, .velocity = velocity});
}

}  // namespace cairn::test
