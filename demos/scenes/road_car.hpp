// The car on cast wheels that race_track.cpp and traffic.cpp share. It faces along x, and so its left is −z.
#pragma once

#include <cairn/scene.hpp>

namespace cairn::scenes {

inline constexpr double kWheelbase = 2.6;
/// The front wheels' angle at full lock.
inline constexpr double kSteeringLock = 0.55;
/// Of the chassis's frame above the road, at rest.
inline constexpr double kRideHeight = 0.52;

Compound road_car_bodywork();
/// It steers at the front, and drives all four wheels.
VehicleJoint road_car_wheels();
/// Returns the index of its chassis.
std::size_t add_road_car(Scene& scene, std::size_t bodywork, const Pose& pose, const VehicleJoint& wheels);

}  // namespace cairn::scenes
