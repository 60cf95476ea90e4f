// All that the kernels of a step can see. Every pointer is to device memory.
#pragma once

#include "broad_phase/pairs.hpp"
#include "islands/islands.hpp"
#include "joints/joints.hpp"
#include "lcp/problem.hpp"
#include "narrow_phase/manifolds.hpp"
#include "reports/reports.hpp"
#include "world/bodies.hpp"
#include "world/shapes.hpp"

namespace cairn {

/// What a world has ever used. Until it has, a feature costs neither time nor memory. None affects a result.
enum Feature {
    kRestitution = 1 << 0,
    kLoads = 1 << 1,
    kLockedTravel = 1 << 2,
    kFilters = 1 << 3,  // layers, masks or sensors
    kTouchReports = 1 << 4,
    kBodyReports = 1 << 5,
    kDrives = 1 << 6,
    kWideRows = 1 << 7,
    kBreakable = 1 << 8,
    kSurfaceVelocity = 1 << 9,
    kLargeJoints = 1 << 10,  // any but points
};

/// What a kernel may meet. The fewer kinds, the fewer registers it needs.
enum class Blocks { Contacts, ContactsAndPoints, Any };

/// What the host tells a step.
template <class Real>
struct StepSetting {
    Real time_step;
    Real hit_speed;
    int features;
    int substeps;  // or 0, for each island's own
    int sleep;
    int wake_all;
    int worlds, bodies, joints;
    std::array<int, kTreeKinds> leaves, new_leaves;

    friend bool operator==(const StepSetting&, const StepSetting&) = default;
};

/// Capacities. None affects a result.
struct Room {
    int bodies, joints, overlaps, pairs, manifolds, rows, groups;
};

/// The lengths of the lists that the next step reads.
struct ListCounts {
    int bodies, pairs, manifolds;
};

/// What a step tells the host. It starts as zeros.
struct StepCounts {
    int overflowed;  // the rest of the step did nothing
    int shelf_roused;
    Room needed;
    ListCounts lists;
    std::array<TreeSurvey, kTreeKinds> trees;
    int searchers, overlaps, found, costly_manifolds, contacts;
    IslandCounts islands;
    GraphCounts graph;
    ReportCounts reports;
};

template <class Real>
struct StepView {
    StepSetting<Real>* setting;
    StepCounts* counts;
    ListCounts* old_counts;
    int* uses_shelf;
    Room room;
    Grouping grouping;

    Vector4<Real>* gravity;  // for each world; w is its length
    Shapes<Real> shapes;
    Bodies<Real> bodies;
    Joints<Real> joints;
    // A step reads the old lists and writes the new, and the host then swaps them.
    Pairs<Real> pairs, old_pairs;
    Manifolds<Real> manifolds, old_manifolds;

    BroadPhase broad_phase;
    NarrowPhase narrow_phase;
    Islands islands;
    ReportLists reports;
    Problem<Real> problem;  // its constraints are the joints and then the manifolds

    [[nodiscard]] CAIRN_KERNEL Real time_step() const { return setting->time_step; }
    [[nodiscard]] CAIRN_KERNEL Vector4<Real> gravity_on(int body) const { return bodies.gravity[body]; }
    [[nodiscard]] CAIRN_KERNEL bool uses(Feature feature) const { return (setting->features & feature) != 0; }
    [[nodiscard]] CAIRN_KERNEL bool has_joints() const { return room.joints > 0; }
    /// The most that gravity can take a body from a straight path in this step.
    [[nodiscard]] CAIRN_KERNEL Real fall_in_step(int body) const { return gravity_on(body).w * square(time_step()); }

    [[nodiscard]] CAIRN_KERNEL bool is_shelved(int body) const { return *uses_shelf && islands.shelved[body] != 0; }

    CAIRN_KERNEL void rouse_shelf() const {
        atomic_store(counts->overflowed, 1);
        atomic_store(counts->shelf_roused, 1);
    }

    /// For two bodies of which the first searches.
    [[nodiscard]] CAIRN_KERNEL bool may_pair(int a, int b) const {
        if (setting->joints > 0 && joints.joined.holds(a, b)) return false;
        if (!uses(kFilters)) return true;
        const Identity of_a = bodies.identity[a];
        const Identity of_b = bodies.identity[b];
        if ((of_a.layers & of_b.mask) == 0 || (of_b.layers & of_a.mask) == 0) return false;
        const Placement<Real>& visitor = bodies.placement[bodies.placement[a].role == Role::Sensor ? b : a];
        return visitor.role == Role::Solid && visitor.motion != Motion::Static;
    }

    /// Once the substeps have been taken.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> travel_of(int body) const {
        if (problem.graph.group_of[body] != kNoGroup) return problem.bodies.travel[body].linear.xyz();
        return bodies.sweep[body].xyz() * time_step();
    }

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
