#pragma once

#include "state/events.hpp"
#include "state/views.hpp"

namespace cairn {

template <class Real>
struct CommitView : SolvedInputs<Real> {
    // For each body.
    const std::uint8_t* box_moved;
    const Bounds* new_box;
    const BodyPose<Real>* safe_pose;

    // Written, for each body.
    Placement<Real>* placement;  // its position and rotation
    PackedSpatial<Real>* velocity;
    BodyInput<Real>* input;
    SubstepHistory* substeps;
    Bounds* box;
    int* last_island;    // the root of its island
    BodyEvents* events;  // their `motion`

    // Written.
    ListCounts* old_list_counts;  // for the next step
    EventCounts* event_counts;    // of frozen bodies
};

/// Writes the bodies' new state. A body that has left the world's range, or whose motion is not finite, keeps its pose
/// and is reported as frozen, and the host then makes it static.
template <class Real>
void commit(Device& device, const CommitView<Real>& view);

}  // namespace cairn
