// How many substeps an island takes. Soft rows give under load by 1/n², so each measure of strain calls for some n²:
// its demand. The choice depends on the island alone, never on the device, a clock or another island.
#pragma once

#include "islands/islands.hpp"
#include "math/scalar.hpp"

namespace cairn::substep_choice {

/// The strain allowed along a load's way to the ground, summed over the contacts that it passes through.
inline constexpr float kPathStrain = 0.012F;
/// The strain allowed in any one contact, and in any one joint.
inline constexpr float kContactStrain = 0.01F;
inline constexpr float kJointStrain = 0.005F;
/// A larger island than this is allowed more strain, with the root of its size, and responds more slowly.
inline constexpr float kFewBodies = 32;
inline constexpr float kMostLeeway = 6;
/// Seconds. Demand fades over this time. A large island also takes this long to respond, so that the spikes of a
/// collapsing heap cost nothing.
inline constexpr float kMemory = 0.5F;
/// An island gives up a tier only once the one below would meet this many times its demand.
inline constexpr float kHysteresis = 1.3F;
/// Bodies times substeps stay under this, down to the substeps of kLeastCap.
inline constexpr int kBudget = 100'000;
inline constexpr int kLeastCap = 2;

inline constexpr float kFixedOne = 1 << 20;
inline constexpr float kMostSummed = 1 << 15;

CAIRN_KERNEL Bits64 to_fixed(float value) {
    return Bits64(lesser(kMostSummed, greater(0.0F, value)) * kFixedOne);
}

CAIRN_KERNEL int tier_for(float demand, int cap) {
    int tier = 0;
    while (tier < cap && float(square(substeps_of_tier(tier))) < demand) ++tier;
    return tier;
}

/// Sets the island's `demand` and `tier`.
CAIRN_KERNEL void choose(Island& island, float time_step) {
    const auto bodies = float(island.bodies);
    int cap = kTiers - 1;
    while (cap > kLeastCap && island.bodies > kBudget / substeps_of_tier(cap)) --cap;

    const float path_strain = float(island.work) / greater(float(island.support), kFixedOne);
    const float leeway = clamp(sqrt(bodies / kFewBodies), 1.0F, kMostLeeway);
    const float wanted = lesser(float(square(substeps_of_tier(cap))),
                                greater(path_strain / kPathStrain, island.worst_demand.value()) / leeway);
    const float before = float(island.old_demand) / (kFixedOne * bodies);
    const float slowest = time_step / kMemory;
    const float rate = lesser(wanted > before ? greater(kFewBodies / bodies, slowest) : slowest, 1.0F);
    island.demand = fma(wanted - before, rate, before);
    island.tier = tier_for(island.demand, cap);
    if (island.old_tier > island.tier) island.tier = tier_for(island.demand * kHysteresis, cap);
}

}  // namespace cairn::substep_choice
