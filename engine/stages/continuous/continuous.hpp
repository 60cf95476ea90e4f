// Continuous collision has two parts. The narrow phase follows each fast pair along its predicted path, and gives it
// the contact of its first touch. This stage is for a body that a hit within the step has sent off that path.
#pragma once

#include "state/views.hpp"

namespace cairn {

template <class Real>
struct ContinuousView : SolvedInputs<Real> {
    JoinedPairs<Access::Read> joined;
    BodyTrees<Access::Read> trees;

    // Written, for each solved body: its displacement, cut short where it would tunnel.
    Vector4<Real>* safe_displacement;
};

/// For each body that was deflected, or that spins fast while it has constraints, casts a ball that fits inside it
/// along its real path, and stops the body short of whatever the ball meets. The body keeps its velocity, and the next
/// step finds that contact.
template <class Real>
void stop_deflected_bodies(Device& device, const ContinuousView<Real>& view);

}  // namespace cairn
