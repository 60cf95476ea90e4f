// The stage that gives bodies their loads from fluids and wheels. See state/loads.hpp.
#pragma once

#include "state/loads.hpp"
#include "state/sleeping_pairs.hpp"
#include "state/views.hpp"

namespace cairn {

/// Its `bodies` have their own masses.
template <class Real>
struct LoadView : StepInputs<Real> {
    ConstPairs<Real> pairs;
    const Gravity<Real>* gravity;  // for each world
    SetAsideBodies<Access::Read> set_aside;

    // Written, for each body.
    BodyLoad<Real>* loads;
    InverseMass<Real>* loaded_inverse_mass;  // which the later stages take for the body's
    WheelLoads* wheel_loads;                 // cleared
    std::uint8_t* lost_contact;              // set for a sleeper that its fluids now treat differently
    Retry* retry;
};

template <class Real>
void load_bodies(Device& device, const LoadView<Real>& view);

template <class Real>
struct ImmersionView : StepInputs<Real> {
    const BodyLoad<Real>* loads;

    // Written.
    Immersion<Real>* immersion;
};

/// Keeps what fluids did to each body, once the step is sure to be taken.
template <class Real>
void keep_immersions(Device& device, const ImmersionView<Real>& view);

}  // namespace cairn
