// The stage that casts the wheels of vehicles, and works out their forces. docs/vehicles.md has the model.
#pragma once

#include "state/loads.hpp"
#include "state/sleeping_pairs.hpp"
#include "state/views.hpp"

namespace cairn {

/// Its `bodies` have their own masses.
template <class Real>
struct VehicleView : StepInputs<Real> {
    ConstJoints<Real> joints;
    JoinedPairs<Access::Read> joined;
    BodyTrees<Access::Read> trees;
    SetAsideBodies<Access::Read> set_aside;

    // Written.
    WheelLoads* wheel_loads;     // for each body
    std::uint8_t* lost_contact;  // set for a sleeping chassis whose ground has changed
    VehicleScratch<Real> scratch;
    VehicleCounts* counts;
    Retry* retry;
};

/// A sleeping vehicle goes on giving the forces that it last gave, and is woken if its ground changes.
template <class Real>
void drive_vehicles(Device& device, const VehicleView<Real>& view);

template <class Real>
struct VehicleResultView : StepInputs<Real> {
    const int* awake;
    const VehicleMotion<Real>* next;
    const VehicleCounts* counts;

    // Written.
    VehicleMotion<Real>* vehicle_motion;
};

/// Keeps what drive_vehicles worked out, once the step is sure to be taken.
template <class Real>
void keep_vehicles(Device& device, const VehicleResultView<Real>& view);

}  // namespace cairn
