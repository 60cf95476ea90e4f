#include "stages/sleep/sleep.hpp"

#include "compute/launch.hpp"
#include "stages/sleep/rest.hpp"
#include "stages/sleep/rules.hpp"

namespace cairn {
namespace {

template <class Real>
struct UpdateSleep {
    SleepView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        if (view.will_retry()) return;
        const int body = view.active.list[i];
        const SleepEvent event = update(body);
        const bool reports = event != SleepEvent::None && (view.bodies.placement[body].flags & kReportsSleep) != 0;
        view.events[i].sleep = reports ? event : SleepEvent::None;
    }

private:
    [[nodiscard]] CAIRN_KERNEL SleepEvent update(int body) const {
        if (view.motion.is(body, kInputNotFinite)) return SleepEvent::None;
        const SleepState before = view.sleep[body];
        if (view.was_solved(body)) {
            const float share = share_at_rest(body);
            const float slow_time =
                fma(share, float(view.time_step()), sleep::still_time_of(before, view.lost_contact[body]));
            view.sleep[body] = {share > 0 ? lesser(slow_time, float(kSleepTime)) : 0, kNotAsleep};
            return before.status != kNotAsleep ? SleepEvent::Woke : SleepEvent::None;
        }
        if (view.graph.group_of[body] != kNoGroup && is_unbalanced(body)) view.sleep[body].slow_time = 0;
        if (view.motion.is(body, kStill) || !view.bodies.placement[body].is_dynamic()) return SleepEvent::None;
        view.sleep[body].status = kAsleep;
        return before.status == kNotAsleep ? SleepEvent::FellAsleep : SleepEvent::None;
    }

    [[nodiscard]] CAIRN_KERNEL float share_at_rest(int body) const {
        const Placement<Real>& place = view.bodies.placement[body];
        if (!view.settings->allows_sleep || (place.flags & kStaysAwake) != 0) return 0;
        const Real radius = view.shapes[place.shape].collider.outer_radius;
        const BodyMass<Real> mass = view.solved.mass[body];
        const auto at_radius = [&](const Spatial<Real>& whitened, Real scale) {
            const Spatial<Real> motion = mass.unwhiten(view.solved.with_locks(body, whitened));
            return Spatial<float>{vector_cast<float>(motion.linear * scale),
                                  vector_cast<float>(motion.angular * (radius * scale))};
        };
        const Spatial<Real> moved{view.safe_pose[body].displacement, view.solved.delta_pose[body].angular.xyz()};
        const sleep::Movement movement{
            at_radius(moved, 1 / view.time_step()), sleep::speed_of(at_radius(unpack(view.solved.velocity[body]), 1)),
            float(radius), float(view.time_step()),
            view.islands.of_body(body).bodies > kLeastPartedIsland && view.graph.degree[body].all > 1};
        return movement.share_at_rest(view.rest[body]);
    }

    // Sweeps give a held body only the changes in its contacts' impulses.
    [[nodiscard]] CAIRN_KERNEL bool is_unbalanced(int body) const {
        const Real per_substep =
            Real(substeps_in_step(view.islands.plans[view.graph.group_of[body]].substeps, *view.settings)) /
            view.time_step();
        Vector3<float>& imbalance = view.rest[body].imbalance;
        imbalance += vector_cast<float>(
            (view.withheld_velocity[body].linear.xyz() + view.solved.velocity[body].linear.xyz()) * per_substep);
        return length(imbalance) >
               Real(kWakingImbalance) * greater(view.motion.gravity[body].magnitude, Real(kLeastWeight));
    }
};

}  // namespace

template <class Real>
void update_sleep(Device& device, const SleepView<Real>& view) {
    for_each(device, {&view.active.counts->listed, view.capacities.bodies}, UpdateSleep<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(update_sleep, SleepView);

}  // namespace cairn
