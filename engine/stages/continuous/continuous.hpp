// Continuous collision has two parts. The narrow phase follows each fast pair along its predicted path, and gives it
// the contact of its first touch. This stage is the guard behind that: whatever the solver has done, the centre of each
// part of a body never crosses a wall. It is seldom needed, as when a hit sends a body off the path that was swept.
#pragma once

#include "state/views.hpp"

namespace cairn {

template <class Real>
struct ContinuousView : SolvedInputs<Real> {
    JoinedPairs<Access::Read> joined;
    BodyTrees<Access::Read> trees;
    const std::uint8_t* near_wall;  // for each body

    // Written, for each solved body.
    BodyPose<Real>* safe_pose;      // where it ends the step
    PackedSpatial<Real>* velocity;  // the solver's

    // Scratch: the same with only fixed bodies for walls.
    BodyPose<Real>* first_safe_pose;
};

/// Slides each body along any wall that it would cross. A body keeps its velocity, and the next step finds that
/// contact. If it presses on even then, it loses its speed into the wall.
template <class Real>
void keep_within_walls(Device& device, const ContinuousView<Real>& view);

}  // namespace cairn
