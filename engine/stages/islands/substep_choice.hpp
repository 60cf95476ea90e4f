// How many substeps an island takes.
//
// Constraints are springs whose stiffness is tied to the substep, so with n substeps they give by 1/n² of their strain
// (see IslandEdge). To keep within an allowed strain therefore needs n² ≥ strain / allowed, and that ratio is the
// demand. The choice depends on the island alone, never on the device, a clock or another island.
#pragma once

#include "math/scalar.hpp"
#include "state/islands.hpp"

namespace cairn::substep_choice {

/// Seconds. A step is cut into substeps that are no longer than this, or else into 4.
inline constexpr float kLongestSubstep = 0.00501F;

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

/// An impact is over before more substeps could help. So under a load the demand grows by at most this share of itself
/// in each substep of the lowest tier. A demand under half of what that tier meets grows as if it were that.
inline constexpr float kMostGrowth = 0.05F;

/// Seconds. The demand fades over this time, and a large island's also rises over it.
inline constexpr float kMemory = 0.5F;
/// Stiffening a stretched joint adds energy, and a chain that whips once will do so again. So the demand of an island
/// that has soft joints, or has joints and no contacts, does not fade between swings.
inline constexpr float kJointMemory = 10;

/// A wedged body keeps its overlap however stiff its contacts are, and would call for more substeps without end. So
/// past this many, the strain allowed rises with their count. Islands with joints wedge far more often.
inline constexpr float kKnee = 24;
inline constexpr float kJointedKnee = 4;

/// Radians. A jointed body turns by no more in a substep, or its joints could not follow it.
inline constexpr float kMostTurn = 0.5F;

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

CAIRN_KERNEL int lowest_tier(float time_step) {
    int tier = kLowestTier;
    while (tier < 0 && time_step > kLongestSubstep * float(substeps_of_tier(tier))) ++tier;
    return tier;
}

CAIRN_KERNEL int tier_for(const Island& island, float demand, Range tiers) {
    int tier = tiers.begin;
    while (tier + 1 < tiers.end && met_by(island, float(substeps_of_tier(tier))) < demand) ++tier;
    return tier;
}

CAIRN_KERNEL float leeway_for_size(const Island& island) {
    return clamp(sqrt(float(island.bodies) / kFewBodies), 1.0F, kMostLeeway);
}

CAIRN_KERNEL float leeway_for_agitation(const Island& island) {
    const float agitated =
        lesser(float(island.agitation) / (kFullAgitation * kAgitatedShare * float(island.bodies)), 1.0F);
    return fma(kAgitatedLeeway - 1, agitated, 1.0F);
}

/// The demand of what the island's contacts carried in the last step.
CAIRN_KERNEL float demand_of_load(const Island& island, float for_agitation) {
    const float for_size = leeway_for_size(island);
    const float path_strain = float(island.weighted_strain) / greater(float(island.ground_force), kFixedPointOne);
    const float of_path = path_strain / (kPathStrain * lesser(for_size, kMostPathLeeway) * for_agitation);
    const float of_contacts = island.contacts.carried.value() / (kContactStrain * for_size * for_agitation);
    return greater(of_path, of_contacts);
}

/// The demand of the strain of its joints. Few are wedged, so their knee is the usual one.
CAIRN_KERNEL float demand_of_joints(const Island& island) {
    const float substeps = sqrt(island.joints.carried.value() / (kJointStrain * leeway_for_size(island)));
    return met_by(island, lesser(substeps, sqrt(kKnee * substeps)));
}

/// The demand that is expected from its bodies' weights. A soft joint must hold a heavy body whatever that swings into,
/// so it has no leeway there. In a net or a wall, it carries a path of about the square root of the bodies.
CAIRN_KERNEL float demand_of_weights(const Island& island) {
    const float of_contacts = island.contacts.expected.value() / (kContactStrain * leeway_for_size(island));
    const float of_path =
        island.strain_per_body.value() * sqrt(float(island.bodies)) / lesser(leeway_for_size(island), kMostPathLeeway);
    const float of_joints = greater(island.joints.expected.value(), of_path) / kJointStrain;
    return met_by(island, sqrt(kDynamicLoadFactor * greater(of_contacts, of_joints)));
}

/// The square of the count of substeps for a jointed body that turns by this many radians in a step.
CAIRN_KERNEL float demand_of_turn(float turn) {
    return lesser(square(turn / kMostTurn), kMostSummed);
}

/// What can't wait for the demand to grow. A load that a drive applies is no impact, and no wedge either. But a
/// figure that is loose and holds nothing, such as a walker, has only itself to press against. While it is in motion,
/// its loads are impacts after all.
CAIRN_KERNEL float demand_at_once(const Island& island) {
    const float of_drives =
        lesser(island.drive_force.value() / greater(island.largest_force.value(), kTiny<float>), 1.0F);
    const bool is_loose = island.links == island.bodies && (island.flags & kAnchored) == 0;
    const float of_load = demand_of_load(island, is_loose ? leeway_for_agitation(island) : 1);
    return met_by(island, sqrt(greater(of_drives * of_load, island.motion_demand.value())));
}

/// Sets the island's `demand` and `tier`.
CAIRN_KERNEL void choose(Island& island, float time_step, float stiffness_step) {
    const auto bodies = float(island.bodies);
    int cap = kHighestTier;
    while (cap > kLeastCap && island.bodies > kBudget / substeps_of_tier(cap)) --cap;
    const float most = met_by(island, float(substeps_of_tier(cap)));

    const float before = float(island.old_demand) / (kFixedPointOne * bodies);
    const float of_weights = demand_of_weights(island);
    const float at_once = lesser(most, demand_at_once(island));
    const float wanted = lesser(
        most,
        greater(greater(demand_of_load(island, leeway_for_agitation(island)), demand_of_joints(island)), of_weights));
    const float rising = (island.flags & kHasHub) != 0 ? 1 : kFewBodies / bodies;
    const bool swings =
        island.joints.expected.value() > 0 || ((island.flags & kHasJoint) != 0 && island.largest_force.value() == 0);
    const float memory = wanted < before && swings ? kJointMemory : kMemory;
    const float rate = lesser(greater(wanted > before ? rising : 0, time_step / memory), 1.0F);
    const Range tiers{lowest_tier(stiffness_step), cap + 1};
    const auto fewest = float(substeps_of_tier(tiers.begin));
    const float highest = greater(fma(kMostGrowth, fewest, 1.0F) * greater(before, square(fewest) / 2), of_weights);
    island.demand = greater(clamp(fma(wanted - before, rate, before), 0.0F, highest), at_once);
    island.tier = tier_for(island, island.demand, tiers);
    if (island.old_tier + kLowestTier > island.tier) island.tier = tier_for(island, island.demand * kHysteresis, tiers);
}

}  // namespace cairn::substep_choice
