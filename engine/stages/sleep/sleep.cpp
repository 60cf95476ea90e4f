#include "stages/sleep/sleep.hpp"

#include "compute/launch.hpp"
#include "stages/sleep/rules.hpp"

namespace cairn {
namespace {

template <class Real>
struct UpdateSleep {
    SleepView<Real> view;

    CAIRN_KERNEL void operator()(int body) const {
        if (view.will_retry()) return;
        const SleepEvent event = update(body);
        const bool reports = event != SleepEvent::None && (view.bodies.placement[body].flags & kReportsSleep) != 0;
        view.events[body].sleep = reports ? event : SleepEvent::None;
    }

private:
    [[nodiscard]] CAIRN_KERNEL SleepEvent update(int body) const {
        if (view.motion.is(body, kInputNotFinite)) return SleepEvent::None;
        const SleepState before = view.sleep[body];
        if (view.was_solved(body)) {
            const float slow_time = sleep::still_time_of(before, view.lost_contact[body]) + float(view.time_step());
            view.sleep[body] = {was_slow(body) ? lesser(slow_time, float(kSleepTime)) : 0, kNotAsleep};
            return before.status != kNotAsleep ? SleepEvent::Woke : SleepEvent::None;
        }
        if (view.motion.is(body, kStill) || !view.bodies.placement[body].is_dynamic()) return SleepEvent::None;
        view.sleep[body].status = kAsleep;
        return before.status == kNotAsleep ? SleepEvent::FellAsleep : SleepEvent::None;
    }

    // Its change of pose counts too, since a body that is being pushed out of another has no velocity.
    [[nodiscard]] CAIRN_KERNEL bool was_slow(int body) const {
        const Placement<Real>& place = view.bodies.placement[body];
        const Real radius = view.shapes[place.shape].collider.outer_radius;
        const BodyMass<Real> mass = view.solved.mass[body];
        const auto at_fastest_point = [&](const Spatial<Real>& whitened) {
            const Spatial<Real> motion = mass.unwhiten(whitened);
            return fma(length(motion.angular), radius, length(motion.linear));
        };
        const Real speed = greater(at_fastest_point(view.solved.with_locks(body, unpack(view.solved.velocity[body]))),
                                   at_fastest_point(unpack(view.solved.delta_pose[body])) / view.time_step());
        return sleep::is_slow(speed, radius, place, *view.settings);
    }
};

}  // namespace

template <class Real>
void update_sleep(Device& device, const SleepView<Real>& view) {
    for_each(device, {&view.settings->bodies, view.capacities.bodies}, UpdateSleep<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(update_sleep, SleepView);

}  // namespace cairn
