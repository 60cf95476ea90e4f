// The checks of a vehicle. Each throws on bad input.
#pragma once

#include <cairn/vehicle.hpp>

namespace cairn {

/// All but its chassis and its directions.
void check_vehicle(const VehicleJoint& vehicle);
void check_controls(const VehicleControls& controls, const VehicleJoint& vehicle);

}  // namespace cairn
