// How many substeps an island takes. Soft rows give under load by 1/n², so each measure of strain calls for some n²:
// its demand. The choice depends on the island alone, never on the device, a clock or another island.
#pragma once

#include "islands/islands.hpp"
#include "math/scalar.hpp"

namespace cairn::substep_choice {

/// The strain allowed along a load's way to the ground, summed over the contacts that it passes through.
inline constexpr float kPathStrain = 0.01F;
/// The strain allowed in any one contact, and in any one joint.
inline constexpr float kContactStrain = 0.05F;
inline constexpr float kJointStrain = 0.008F;
/// A larger island than this is allowed more strain, with the root of its size, and responds more slowly. The worst of
/// many constraints is allowed more than a path, which is a mean.
inline constexpr float kFewBodies = 32;
inline constexpr float kMostLeeway = 6;
inline constexpr float kMostPathLeeway = 3;
/// The blows within a moving heap strain it far more than its weight does, but the motion hides that. It is allowed
/// this many times the strain once it has this many fully stirred contacts for each body.
inline constexpr float kStirredLeeway = 16;
inline constexpr float kStirredShare = 0.25F;
/// A blow is over before more substeps could help. So a load multiplies demand by at most this much in a step, from a
/// start of half of what the lowest tier meets.
inline constexpr float kMostGrowth = 1.2F;
inline constexpr float kLeastDemand = 8;
/// Seconds. Demand fades over this time. A large island also takes this long to respond.
inline constexpr float kMemory = 0.5F;
/// Stiffening a stretched chain adds energy. So the demand of an island with a heavy load on a joint changes by at most
/// this factor in a step, either way, and does not follow each swing.
inline constexpr float kLoadedChainChange = 1.01F;
/// A wedged body keeps its overlap however stiff its contacts are, and would call for more substeps without end. So
/// past this many, the strain allowed rises with their count. Joints wedge far more often.
inline constexpr float kKnee = 24;
inline constexpr float kJointedKnee = 4;
/// The give of a contact with a hub comes from splitting its mass, not from a deep heap, so it forgoes a path's leeway.
inline constexpr float kHubStrain = kMostPathLeeway;
/// A push at the rim of a plate meets this many times less mass than one at its middle.
inline constexpr float kRimMobility = 4;
/// A load may come to this many times the weight that foretold it: a swing from level alone triples it.
inline constexpr float kForetoldExcess = 3.5F;
/// An island gives up a tier only once the one below would meet this many times its demand.
inline constexpr float kHysteresis = 1.3F;
/// Bodies times substeps stay under this, down to the substeps of kLeastCap.
inline constexpr int kBudget = 100'000;
inline constexpr int kLeastCap = 2;

inline constexpr float kFixedOne = 1 << 20;
inline constexpr float kMostSummed = 1 << 19;

CAIRN_KERNEL Bits64 to_fixed(float value) {
    return Bits64(lesser(kMostSummed, greater(0.0F, value)) * kFixedOne);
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
    const float stirred = lesser(float(island.stir) / (kFullStir * kStirredShare * float(island.bodies)), 1.0F);
    const float for_stir = fma(kStirredLeeway - 1, stirred, 1.0F);
    const float path_strain = float(island.work) / greater(float(island.support), kFixedOne);
    const float of_path = path_strain / (kPathStrain * lesser(for_size, kMostPathLeeway) * for_stir);
    const float of_contacts = island.contacts.carried.value() / (kContactStrain * for_size * for_stir);
    const float of_joints = island.joints.carried.value() / (kJointStrain * greater(for_size, for_stir));
    return greater(of_path, greater(of_contacts, of_joints));
}

/// The demand that its bodies' weights foretell. A chain must hold its load whatever it swings into, so a joint has
/// no leeway here.
CAIRN_KERNEL float demand_of_weights(const Island& island) {
    const float of_contacts = island.contacts.expected.value() / (kContactStrain * leeway_for_size(island));
    return met_by(island, sqrt(kForetoldExcess * greater(of_contacts, island.joints.expected.value() / kJointStrain)));
}

/// Sets the island's `demand` and `tier`.
CAIRN_KERNEL void choose(Island& island, float time_step) {
    const auto bodies = float(island.bodies);
    int cap = kTiers - 1;
    while (cap > kLeastCap && island.bodies > kBudget / substeps_of_tier(cap)) --cap;
    const float most = met_by(island, float(substeps_of_tier(cap)));

    const float before = float(island.old_demand) / (kFixedOne * bodies);
    const float wanted = lesser(most, greater(demand_of_load(island), demand_of_weights(island)));
    const float rising = (island.flags & kHasHub) != 0 ? 1 : kFewBodies / bodies;
    const float rate = lesser(greater(wanted > before ? rising : 0, time_step / kMemory), 1.0F);
    const bool loaded_chain =
        kForetoldExcess * island.joints.expected.value() > kJointStrain * float(square(substeps_of_tier(0)));
    const float lowest = loaded_chain ? before / kLoadedChainChange : 0;
    const float highest = (loaded_chain ? kLoadedChainChange : kMostGrowth) * greater(before, kLeastDemand);
    island.demand = clamp(fma(wanted - before, rate, before), lowest, greater(highest, demand_of_weights(island)));
    island.tier = tier_for(island, island.demand, cap);
    if (island.old_tier > island.tier) island.tier = tier_for(island, island.demand * kHysteresis, cap);
}

}  // namespace cairn::substep_choice
