// Edits that come from a batch's arrays by world. Each function launches one kernel, which passes over the worlds whose
// entry in `mask` is 0. A null mask stands for every world.
#pragma once

#include <cairn/batch_arrays.hpp>

#include "state/batch_layout.hpp"
#include "world/edits.hpp"

namespace cairn {

inline bool sets_drives(const BatchInputs& in) {
    return in.forces.size + in.targets.size + in.target_speeds.size + in.stiffness.size + in.damping.size +
               in.controls.size >
           0;
}

inline bool sets_overrides(const BatchInputs& in) {
    return in.masses.size + in.frictions.size > 0;
}

/// The world must be using kDrives and kBodyOverrides, if the inputs set those.
template <class Real>
void set_inputs(Device& device, const EditView<Real>& view, Gravity<Real>* gravity, const BatchView& batch,
                const BatchInputs& inputs, const std::uint8_t* mask);

/// The world must be using kBodyInputs, and the worlds that are reset must have all the joints that they were built
/// with.
template <class Real>
void reset_worlds(Device& device, const EditView<Real>& view, const Shapes<Real>& shapes, const BatchView& batch,
                  const BatchStates& states, const std::uint8_t* mask);

}  // namespace cairn
