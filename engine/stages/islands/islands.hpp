#pragma once

#include "state/sleeping_pairs.hpp"
#include "state/views.hpp"

namespace cairn {

/// How work is divided on a device. None of it affects a result.
struct Grouping {
    int teams;  // the workers that groups are shared among: thread blocks on CUDA, and tasks on the CPU
    /// An island is large if it has more than 2/teams of the awake bodies. That limit is clamped to this range.
    Range largest_small_island;
    int most_group_bodies;  // so that a small group's rows stay in cache through its substeps
    int most_group_links;   // likewise
};

/// What no other stage uses. For each body.
struct IslandScratch {
    int* parent;  // in the union–find
    int* rank;    // within its island, in no particular order
};

template <class Real>
struct IslandView : StepInputs<Real> {
    Grouping grouping;
    ConstGraph graph;
    const IslandEdge* edges;  // for each constraint
    const JointEdge* joint_edges;
    ConstFigures figures;
    const std::uint8_t* lost_contact;  // for each body
    SetAsideBodies<Access::Read> set_aside;

    // Written.
    Islands islands;
    int* group_of;     // the graph's
    int* group_count;  // the graph's
    IslandScratch scratch;
    Retry* retry;
};

/// Joins the bodies into islands. Each that is awake picks its count of substeps, and is put in a group.
template <class Real>
void find_islands(Device& device, const IslandView<Real>& view);

}  // namespace cairn
