// The rules of sleep. An island sleeps once all its bodies have been at rest for a while, and wakes when any is
// disturbed. The stages that find motion and islands apply these rules within passes of their own.
#pragma once

#include "state/bodies.hpp"
#include "state/constants.hpp"
#include "state/islands.hpp"
#include "state/step.hpp"

namespace cairn::sleep {

/// For an edit between steps. Any number of threads may wake a body at once.
CAIRN_KERNEL void wake(SleepState& state) {
    atomic_store(state.slow_time, 0.0F);
    if (atomic_load(state.status) == kAsleep) atomic_store(state.status, kWoken);
}

/// Whether a body can't disturb its neighbours: it is asleep, or it is fixed and neither it nor its surface moves.
template <class Real>
CAIRN_KERNEL bool is_still(const ConstBodies<Real>& bodies, int body, const Spatial<Real>& velocity) {
    if (bodies.placement[body].is_dynamic()) return bodies.sleep[body].status == kAsleep;
    return !is_moving(velocity) && length_squared(bodies.surface_velocity[body].xyz()) == 0;
}

/// How long a body has been slow, at the start of a step. If something that it touched has been taken away, it starts
/// again from zero, so that it does not sleep on in the air.
CAIRN_KERNEL float still_time_of(const SleepState& state, bool lost_contact) {
    return lost_contact ? 0 : state.slow_time;
}

template <class Real>
CAIRN_KERNEL bool keeps_island_awake(float slow_time, const StepSettings<Real>& settings) {
    return slow_time < float(kSleepTime) || !settings.allows_sleep;
}

/// However slowly it falls, an island that nothing holds up is not at rest.
CAIRN_KERNEL bool is_falling(const Island& island) {
    return (island.flags & (kSupported | kHasWeight)) == kHasWeight;
}

/// Whether only the restless bodies of an awake island, and their neighbours, need to be solved.
CAIRN_KERNEL bool rests_in_part(const Island& island) {
    return island.bodies > kLeastPartedIsland && island.restless <= island.bodies / kFewRestless &&
           (island.flags & kHardHit) == 0 && !is_falling(island);
}

}  // namespace cairn::sleep
