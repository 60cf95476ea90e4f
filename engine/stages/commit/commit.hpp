#pragma once

#include "state/events.hpp"
#include "state/sleeping_pairs.hpp"
#include "state/views.hpp"

namespace cairn {

template <class Real>
struct CommitView : SolvedInputs<Real> {
    bool lets_bodies_idle;
    SetAsideBodies<Access::Read> set_aside;

    // For each body.
    const std::uint8_t *box_moved, *near_wall;
    const Bounds* new_box;
    const BodyPose<Real>* safe_pose;

    // Written, for each body.
    Placement<Real>* placement;  // its position and rotation
    PackedSpatial<Real>* velocity;
    BodyInput<Real>* input;
    SubstepHistory* substeps;
    float *turning_time, *swerve, *part_slack;
    Bounds* box;
    int* last_island;            // the root of its island
    std::uint8_t* motion_flags;  // kWasIdle, for the steps to come
    BodyEvents* events;          // their `motion`, by place in the list of active bodies

    // Written.
    BodySet<Access::Write> still_active, moved;  // their bits
    ListCounts* old_list_counts;                 // for the next step
    EventCounts* event_counts;                   // of bodies
};

/// Writes the bodies' new state. A body that has left the world's range, or whose motion is not finite, keeps its pose
/// and is reported as frozen, and the host then makes it static. A body that needs no more steps goes idle.
template <class Real>
void commit(Device& device, const CommitView<Real>& view);

}  // namespace cairn
