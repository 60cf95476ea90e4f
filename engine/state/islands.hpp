// Islands: the sets of dynamic bodies that contacts and joints connect. Each sleeps or picks its substeps as a whole.
#pragma once

#include <array>
#include <cstdint>

#include "compute/access.hpp"
#include "compute/intrinsics.hpp"
#include "compute/jobs.hpp"

namespace cairn {

/// An island takes one of these counts of substeps, or tiers: 4, 6, 8, 12, 16 and so on to 128.
inline constexpr int kTiers = 11;

CAIRN_KERNEL constexpr int substeps_of_tier(int tier) {
    return (tier % 2 == 0 ? 4 : 6) << tier / 2;
}

enum IslandFlag {
    kAwake = 1,
    kSupported = 2,     // it has a constraint with something that the solver can't move
    kHeldByStatic = 4,  // and that thing is static
    kHasHub = 8,
    kHasJoint = 16,
    kBounces = 32,
    kHasSleepingPairs = 64,  // some of its bodies' pairs have been set aside
};

inline constexpr int kFullAgitation = 64;

/// What an island needs to know of one of its contacts.
///
/// A strain is how far the constraint would give, as a share of its bodies' size, if a step were one substep. With n
/// substeps it gives 1/n² of that.
struct alignas(16) IslandEdge {
    float force;              // that a contact carried in the last step
    float strain;             // under what it carried then
    float expected_strain;    // from its bodies' weights alone
    std::uint16_t agitation;  // how fast a contact's bodies move against each other, from 0 to kFullAgitation
    std::uint16_t flags;      // kAwake if a moving kinematic body drives it, and kHeldByStatic
};

/// The same of a joint.
struct JointEdge {
    int body;  // a dynamic one, or kFixed if the joint is idle
    int flags;
    float strain;
    float expected_strain,
        strain_per_body;  // of a soft joint, under the weight of its heavier body, and of its lighter
    float demand;         // as in JointHistory
    float drive_force;    // the greatest that a drive applied in the last step; a torque counts as a force at its rim
};

struct WorstStrains {
    GreatestFloat carried, expected;
};

/// Kept at the index of its root body. Sums are in fixed point, so that their order does not matter.
struct alignas(16) Island {
    // Gathered from its bodies and constraints.
    int bodies, links;
    int flags;                    // of IslandFlag
    GreatestFloat largest_force;  // of a contact
    GreatestFloat drive_force, strain_per_body;
    GreatestFloat motion_demand;  // to follow the spin of its jointed bodies, and the swing of its springs
    WorstStrains contacts, joints;
    int agitation;           // summed
    int old_tier;            // the highest that any of its bodies took in the last step
    Bits64 weighted_strain;  // Σ force·strain over its contacts, with forces as shares of the largest
    Bits64 ground_force;     // Σ force over its contacts with the ground, likewise
    Bits64 old_demand;       // summed over its bodies

    // What it decides.
    int tier;
    float demand;
    int first;  // the offset of its bodies among its tier's `large_bodies` or `small_bodies`
};

/// What the engine adds to a solver's Group.
struct GroupPlan {
    int bodies, end;  // the length and the end of its run in `awake`
    int substeps;
    int bounces;  // whether any of its islands has kBounces
};

/// The awake islands of one tier. The large ones make one group, which many thread blocks or CPU threads share. The
/// small ones are packed into many groups, and one thread block or CPU thread solves each of those.
struct TierCounts {
    int large_bodies, small_bodies;
    int small_links;  // how many of the second are links of articulations
    int first_body;   // in `awake`
    int large_group, first_small_group;
    int group_bodies;  // in each small group
};

struct IslandCounts {
    std::array<TierCounts, kTiers> tiers;
    int were_awake, awake_bodies;  // in the last step, and in this one
    Jobs jobs;                     // the groups, of which the large ones are shared
};

template <Access kAccess>
struct IslandColumns {
    Column<IslandCounts, kAccess> counts;

    // For each body.
    Column<int, kAccess> root_of;
    Column<Island, kAccess> at_root;
    Column<int, kAccess> awake;  // the bodies to solve, by group

    // For each group.
    Column<GroupPlan, kAccess> plans;

    [[nodiscard]] CAIRN_KERNEL auto& of_body(int body) const { return at_root[root_of[body]]; }
};

using Islands = IslandColumns<Access::Write>;
using ConstIslands = IslandColumns<Access::Read>;

/// Small islands are packed into groups of at least about this many bodies.
inline constexpr int kLeastGroupBodies = 64;

CAIRN_KERNEL int most_groups(int bodies) {
    return bodies / kLeastGroupBodies + 2 * kTiers;
}

}  // namespace cairn
