// The data of islands: the sets of dynamic bodies that contacts and joints connect.
#pragma once

#include <array>
#include <cstdint>

#include "compute/intrinsics.hpp"
#include "compute/jobs.hpp"

namespace cairn {

/// An island takes one of these counts of substeps: 4, 6, 8, 12, 16 and so on to 128.
inline constexpr int kTiers = 11;

CAIRN_KERNEL constexpr int substeps_of_tier(int tier) {
    return (tier % 2 == 0 ? 4 : 6) << tier / 2;
}

/// What a constraint carried in the last step.
struct Load {
    float force;
    /// How far it gives under that force, over the size of its bodies, if a step were one substep. With n substeps it
    /// gives 1/n² of that.
    float strain;
};

inline constexpr int kFullStir = 64;

/// What an island needs to know of a constraint.
struct alignas(16) Link {
    Load load;
    float expected_strain;  // from its bodies' weights alone
    std::uint16_t stir;     // how fast a contact's bodies move against each other, from 0 to kFullStir
    std::uint16_t flags;    // kAwake if something outside the island is driving it, and kRooted
};

enum IslandFlag {
    kAwake = 1,
    kGrounded = 2,  // held by something that the solver can't move
    kRooted = 4,    // held by something static
    kHasHub = 8,
    kHasJoint = 16,
    kBounces = 32,
    kHasShelved = 64,
};

struct WorstStrains {
    GreatestFloat carried, expected;
};

/// Kept at the index of its root body. Sums are of integers, so their order does not matter.
struct alignas(16) Island {
    int bodies;
    int flags;
    GreatestFloat largest_force;
    WorstStrains contacts, joints;
    int stir;
    int old_tier;
    Bits64 work, support, old_demand;
    // What it decides.
    int tier;
    float demand;
    int first;  // its first place among the bodies of its tier and size
};

/// The solver's Group, as the engine sees it.
struct GroupPlan {
    int bodies, end;  // of its run in `awake`
    int substeps;
    int bounces;
};

/// The awake islands of one tier. The large ones make one group, which many teams share. The small ones are
/// packed into many, which take a thread block or a CPU thread each.
struct TierCounts {
    int large_bodies, small_bodies;
    int first_body, large_group, first_small_group, group_bodies;
};

struct IslandCounts {
    std::array<TierCounts, kTiers> tiers;
    int were_awake, awake_bodies;
    Jobs jobs;  // the groups, of which the large ones are shared
};

/// How a device likes its work cut up. None of it affects a result.
struct Grouping {
    int teams;  // that can run at once
    /// An island is large if it is twice a team's share of the bodies, within these sizes.
    Range largest_small_island;
    int most_group_bodies;  // so that a small group's rows stay in cache through its substeps
};

struct Islands {
    // For each body.
    int* parent;
    int* island_of;
    int* last_island;  // as of the last step that was taken
    int* shelved;      // 0, or one more than the island that it was in when its pairs were shelved
    int* rank;         // within its island, in no particular order
    Island* islands;
    int* awake;  // the bodies to solve, by group
    // For each constraint.
    Link* links;
    // For each group.
    GroupPlan* plans;
};

/// Small islands are packed into groups of at least about this many bodies.
inline constexpr int kLeastGroupBodies = 64;

}  // namespace cairn
