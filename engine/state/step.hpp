// What the host tells a step, and how a step asks to be taken again.
#pragma once

#include <array>
#include <limits>

#include "compute/team.hpp"
#include "math/scalar.hpp"

namespace cairn {

/// A bit for each feature that a world has ever used. An unused feature costs neither time nor memory. The bits never
/// affect a result. Snapshots hold these values.
enum Feature {
    kRestitution = 1 << 0,
    kBodyInputs = 1 << 1,  // applied forces or kinematic targets
    kLockedTranslation = 1 << 2,
    kFilters = 1 << 3,      // layers, masks or sensors
    kTouchEvents = 1 << 4,  // contacts, hits or sensors
    kBodyEvents = 1 << 5,   // sleep or movement
    kDrives = 1 << 6,
    kWideRows = 1 << 7,  // gears or custom joints
    kBreakable = 1 << 8,
    kSurfaceVelocity = 1 << 9,
    kBodyOverrides = 1 << 11,  // masses or frictions from a batch's arrays
    kAccelerations = 1 << 12,  // a batch's accelerometers
    kChildFilters = 1 << 13,
    kOneWayBodies = 1 << 14,
    kFluids = 1 << 15,
    kVehicles = 1 << 16,
    kAims = 1 << 17,  // elliptical cones or orientation drives
    kLoads = kFluids | kVehicles,
    kAllFeatures = (1 << 18) - 1,  // bit 10 is set in some snapshots, and means nothing
};

/// Each body is a leaf of one of the broad phase's two trees. Dynamic bodies and sensors look for pairs, and are in the
/// first. Static and kinematic bodies can only be found, and are in the second.
enum TreeKind { kDynamicTree, kFixedTree, kTreeKinds };

/// How a tree's leaves differ from the bodies, apart from the boxes that a step moves.
enum LeafChange : int {
    kNoLeaves,
    kSomeLeaves,  // those of active bodies, which may have come or gone, or have had their boxes grown
    kAllLeaves,   // so the tree must be made again
};

template <class Real>
struct StepSettings {
    Real time_step;
    Real stiffness_step;  // the step for which contacts are as stiff as they are; see RecentSteps
    Real hit_speed;
    int features;
    int substeps;  // or 0, for each island to choose its own
    int allows_sleep;
    int worlds, bodies, joints;  // the slots of removed bodies and joints count too
    std::array<int, kTreeKinds> leaves;
    std::array<LeafChange, kTreeKinds> leaves_changed;

    [[nodiscard]] CAIRN_KERNEL bool uses(int feature) const { return (features & feature) != 0; }

    friend bool operator==(const StepSettings&, const StepSettings&) = default;
};

/// The lengths of a step's lists, which the next step reads.
struct ListCounts {
    int bodies, pairs, manifolds;
};

/// The lists whose lengths only a step can tell.
struct ListSizes {
    int pairs, manifolds, rows;
    int links = 0, loop_rows = 0, soft_joints = 0;

    friend bool operator==(const ListSizes&, const ListSizes&) = default;
};

/// How many of each thing the columns have room for. They size launches, and never affect a result.
struct Capacities : ListSizes {
    int bodies, joints;

    friend bool operator==(const Capacities&, const Capacities&) = default;
};

/// A stage that can't go on requests a retry. Later stages then do nothing, and the host puts the cause right and
/// launches the whole step again. So the stages up to the last one that can make a request leave the bodies' state
/// alone, and write new lists beside the old ones.
struct Retry {
    int requested;
    int needs_sleeping_pairs;  // a body that is set aside has been disturbed
    ListSizes needed;          // of the list that overflowed

    CAIRN_KERNEL void request_sleeping_pairs() {
        atomic_store(requested, 1);
        atomic_store(needs_sleeping_pairs, 1);
    }

    /// Whether a list of this length fits. If not, it requests a retry with more room.
    CAIRN_KERNEL bool fits(Team& team, const Capacities& capacities, int ListSizes::*list, long long length) {
        if (length <= capacities.*list) return true;
        team.once([&] {
            requested = 1;
            needed.*list = int(lesser<long long>(length, std::numeric_limits<int>::max()));
        });
        return false;
    }
};

}  // namespace cairn
