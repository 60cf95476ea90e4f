// Fills a batch's arrays by world. Each function launches one kernel.
#pragma once

#include <cairn/batch_arrays.hpp>

#include "compute/device.hpp"
#include "reports/state_view.hpp"
#include "state/batch_layout.hpp"

namespace cairn {

/// A force in fixed point. Whole numbers have the same sum in any order.
struct ForceSum {
    std::array<Bits64, 3> parts;
};

/// Adds the mean force of each of the view's contacts to the sums of its two bodies.
template <class Real>
void sum_contact_forces(Device& device, const StateView<Real>& view, ForceSum* sums);

/// Works out each body's mean acceleration in the step that has just ended, from its velocity at the start.
template <class Real>
void note_accelerations(Device& device, int bodies, Real time_step, const PackedSpatial<Real>* before,
                        const PackedSpatial<Real>* after, PackedSpatial<Real>* acceleration);

template <class Real>
struct ObservationView {
    StateView<Real> state;
    BatchView batch;
    const ForceSum* contact_forces;           // for each body, if they are asked for
    const PackedSpatial<Real>* acceleration;  // likewise
    BatchOutputs outputs;                     // written
};

template <class Real>
void observe(Device& device, const ObservationView<Real>& view);

}  // namespace cairn
