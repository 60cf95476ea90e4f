// The pairs of sleeping bodies can be taken out of the lists that a step works through. That never changes a result: a
// step that finds a shelved body disturbed stops as if a list had overflowed, and is taken again with the pairs back.
#pragma once

#include "compute/device.hpp"
#include "world/step_view.hpp"

namespace cairn {

template <class Real>
struct Shelf {
    Pairs<Real> pairs;
    Manifolds<Real> manifolds;
    ListCounts* counts;  // its `bodies` are those that `first_of` covers
};

/// Each of these reads the old lists and writes the new, which the caller then swaps. This one needs an empty shelf,
/// and the islands of a step that has just ended.
template <class Real>
void shelve(Device& device, const StepView<Real>& view, const Shelf<Real>& shelf);
/// Leaves the bodies marked as shelved.
template <class Real>
void unshelve(Device& device, const StepView<Real>& view, const Shelf<Real>& shelf);

}  // namespace cairn
