// All that the kernels of a step can see. Every pointer is to device memory.
#pragma once

#include "broad_phase/pairs.hpp"
#include "islands/islands.hpp"
#include "joints/joints.hpp"
#include "lcp/problem.hpp"
#include "narrow_phase/manifolds.hpp"
#include "shapes/collider_view.hpp"
#include "world/bodies.hpp"

namespace cairn {

/// What the host tells a step.
template <class Real>
struct StepSetting {
    Real time_step;
    int substeps;  // or 0, for each island's own
    int sleep;
    int wake_all;
    int worlds, bodies, joints;
    std::array<int, kTreeKinds> leaves, new_leaves;

    friend bool operator==(const StepSetting&, const StepSetting&) = default;
};

/// Capacities. None affects a result.
struct Room {
    int bodies, joints, pairs, manifolds, rows, groups;
};

/// The lengths of the lists that the next step reads.
struct ListCounts {
    int bodies, pairs, manifolds;
};

/// What a step tells the host. It starts as zeros.
struct StepCounts {
    int overflowed;  // the rest of the step did nothing, and no state has changed
    Room needed;
    ListCounts lists;
    std::array<TreeSurvey, kTreeKinds> trees;
    int searchers, found, contacts;
    IslandCounts islands;
    GraphCounts graph;
};

template <class Real>
struct StepView {
    StepSetting<Real>* setting;
    StepCounts* counts;
    ListCounts* old_counts;
    Room room;
    int largest_small_island;  // in bodies; a larger one is solved by the whole device

    Vector4<Real>* gravity;  // for each world; w is its length
    Shape<Real>* shapes;
    ColliderView<Real> colliders;
    Bodies<Real> bodies;
    Joints<Real> joints;
    // A step reads the old lists and writes the new, and the host then swaps them.
    Pairs<Real> pairs, old_pairs;
    Manifolds<Real> manifolds, old_manifolds;

    BroadPhase broad_phase;
    NarrowPhase narrow_phase;
    Islands islands;
    Problem<Real> problem;  // its constraints are the joints and then the manifolds

    [[nodiscard]] CAIRN_KERNEL Real time_step() const { return setting->time_step; }
    [[nodiscard]] CAIRN_KERNEL Vector4<Real> gravity_on(int body) const { return gravity[bodies.identity[body].world]; }
    /// The most that gravity can take a body from a straight path in this step.
    [[nodiscard]] CAIRN_KERNEL Real fall_in_step(int body) const { return gravity_on(body).w * square(time_step()); }

    /// Whether a list of this length fits. If not, the host will make room and do the step again.
    CAIRN_KERNEL bool fits(Team& team, int Room::*list, long long length) const {
        if (length <= room.*list) return true;
        team.once([&] {
            counts->overflowed = 1;
            counts->needed.*list = int(lesser<long long>(length, std::numeric_limits<int>::max()));
        });
        return false;
    }
};

}  // namespace cairn
