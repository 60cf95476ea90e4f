// How many substeps an island takes.
//
// Constraints are springs whose stiffness is tied to the substep, so with n substeps they give by 1/n² of their strain
// (see IslandEdge). To keep within an allowed strain therefore needs n² ≥ strain / allowed, and that ratio is the
// demand. The choice depends on the island alone, never on the device, a clock or another island.
#pragma once

#include "math/scalar.hpp"
#include "state/islands.hpp"

namespace cairn::substep_choice {

/// The strain allowed along a load's path to the ground, summed over the contacts that it passes through.
inline constexpr float kPathStrain = 0.01F;
/// The strain allowed in any one contact, and in any one joint.
inline constexpr float kContactStrain = 0.05F;
inline constexpr float kJointStrain = 0.008F;

/// A leeway is a factor on the allowed strain. An island with more than kFewBodies gets one that grows with the square
/// root of its count of bodies, and its demand rises more slowly. The strain of the worst constraint may get
/// kMostLeeway. That of the path is a mean over many constraints, and gets only kMostPathLeeway.
inline constexpr float kFewBodies = 32;
inline constexpr float kMostLeeway = 6;
inline constexpr float kMostPathLeeway = 3;

/// The impacts within a moving heap strain it far more than its weight does, but the motion hides that. Its leeway
/// reaches kAgitatedLeeway once it has kAgitatedShare fully agitated contacts for each body.
inline constexpr float kAgitatedLeeway = 16;
inline constexpr float kAgitatedShare = 0.25F;

/// An impact is over before more substeps could help. So a load multiplies the demand by at most kMostGrowth in a step.
/// A demand under kLeastDemand, which is half of what the lowest tier meets, grows as if it were that.
inline constexpr float kMostGrowth = 1.2F;
inline constexpr float kLeastDemand = 8;

/// Seconds. The demand fades over this time, and a large island's also rises over it.
inline constexpr float kMemory = 0.5F;

/// Stiffening a stretched chain adds energy. So the demand of an island with a heavy load on a joint changes by at most
/// this factor in a step, either way, and does not follow each swing.
inline constexpr float kLoadedChainChange = 1.01F;

/// A wedged body keeps its overlap however stiff its contacts are, and would call for more substeps without end. So
/// past this many, the strain allowed rises with their count. Islands with joints wedge far more often.
inline constexpr float kKnee = 24;
inline constexpr float kJointedKnee = 4;

/// The effective mass at the rim of a plate is this many times less than at its middle.
inline constexpr float kRimMobility = 4;

/// The peak load may be this many times the weight: a pendulum let go from the horizontal already pulls three times its
/// own.
inline constexpr float kDynamicLoadFactor = 3.5F;

/// An island drops a tier only once the one below would meet this many times its demand.
inline constexpr float kHysteresis = 1.3F;

/// An island's bodies times its substeps stay under this budget, but it may always take the tier kLeastCap.
inline constexpr int kBudget = 100'000;
inline constexpr int kLeastCap = 2;

// Sums over an island are in fixed point.
inline constexpr float kFixedPointOne = 1 << 20;
inline constexpr float kMostSummed = 1 << 19;

CAIRN_KERNEL Bits64 to_fixed_point(float value) {
    return Bits64(lesser(kMostSummed, greater(0.0F, value)) * kFixedPointOne);
}

/// The demand that a count of substeps meets.
CAIRN_KERNEL float met_by(const Island& island, float substeps) {
    return square(substeps) * greater(substeps / ((island.flags & kHasJoint) != 0 ? kJointedKnee : kKnee), 1.0F);
}

CAIRN_KERNEL int tier_for(const Island& island, float demand, int cap) {
    int tier = 0;
    while (tier < cap && met_by(island, float(substeps_of_tier(tier))) < demand) ++tier;
    return tier;
}

CAIRN_KERNEL float leeway_for_size(const Island& island) {
    return clamp(sqrt(float(island.bodies) / kFewBodies), 1.0F, kMostLeeway);
}

/// The demand of what the island carried in the last step.
CAIRN_KERNEL float demand_of_load(const Island& island) {
    const float for_size = leeway_for_size(island);
    const float agitated =
        lesser(float(island.agitation) / (kFullAgitation * kAgitatedShare * float(island.bodies)), 1.0F);
    const float for_agitation = fma(kAgitatedLeeway - 1, agitated, 1.0F);
    const float path_strain = float(island.weighted_strain) / greater(float(island.ground_force), kFixedPointOne);
    const float of_path = path_strain / (kPathStrain * lesser(for_size, kMostPathLeeway) * for_agitation);
    const float of_contacts = island.contacts.carried.value() / (kContactStrain * for_size * for_agitation);
    const float of_joints = island.joints.carried.value() / (kJointStrain * greater(for_size, for_agitation));
    return greater(of_path, greater(of_contacts, of_joints));
}

/// The demand that is expected from its bodies' weights. A chain must hold its load whatever it swings into, so a joint
/// has no leeway here.
CAIRN_KERNEL float demand_of_weights(const Island& island) {
    const float of_contacts = island.contacts.expected.value() / (kContactStrain * leeway_for_size(island));
    return met_by(island,
                  sqrt(kDynamicLoadFactor * greater(of_contacts, island.joints.expected.value() / kJointStrain)));
}

/// Sets the island's `demand` and `tier`.
CAIRN_KERNEL void choose(Island& island, float time_step) {
    const auto bodies = float(island.bodies);
    int cap = kTiers - 1;
    while (cap > kLeastCap && island.bodies > kBudget / substeps_of_tier(cap)) --cap;
    const float most = met_by(island, float(substeps_of_tier(cap)));

    const float before = float(island.old_demand) / (kFixedPointOne * bodies);
    const float wanted = lesser(most, greater(demand_of_load(island), demand_of_weights(island)));
    const float rising = (island.flags & kHasHub) != 0 ? 1 : kFewBodies / bodies;
    const float rate = lesser(greater(wanted > before ? rising : 0, time_step / kMemory), 1.0F);
    const bool loaded_chain =
        kDynamicLoadFactor * island.joints.expected.value() > kJointStrain * float(square(substeps_of_tier(0)));
    const float lowest = loaded_chain ? before / kLoadedChainChange : 0;
    const float highest = (loaded_chain ? kLoadedChainChange : kMostGrowth) * greater(before, kLeastDemand);
    island.demand = clamp(fma(wanted - before, rate, before), lowest, greater(highest, demand_of_weights(island)));
    island.tier = tier_for(island, island.demand, cap);
    if (island.old_tier > island.tier) island.tier = tier_for(island, island.demand * kHysteresis, cap);
}

}  // namespace cairn::substep_choice
