// What follows from a group's count of substeps: their length, and how stiff each kind of constraint is.
#pragma once

#include "lcp/sweep_settings.hpp"
#include "state/constants.hpp"
#include "state/islands.hpp"
#include "state/step.hpp"

namespace cairn {

/// An island's count is for the stiffness step. A shorter step takes its share of those, so that substeps stay about as
/// long as they were: a warm start magnifies its errors whenever they lengthen.
template <class Real>
CAIRN_KERNEL int substeps_in_step(int chosen, const StepSettings<Real>& settings) {
    if (settings.substeps > 0) return settings.substeps;
    if (!(settings.time_step < settings.stiffness_step && settings.time_step > 0)) return chosen;
    const Real share = Real(chosen) * (settings.time_step / settings.stiffness_step);
    return greater(chosen - int(Real(chosen) - share + Real(1e-3)), 1);
}

template <class Real>
struct Substep {
    int count;
    Real h;           // seconds
    bool refreshes;   // the contacts are found again for each
    Real full_count;  // how many of them would fill the stiffness step
    Real tuning;      // the contacts' frequency, as a share of the most that `h` allows

    CAIRN_KERNEL static Substep of(const GroupPlan& plan, const StepSettings<Real>& settings) {
        const int count = substeps_in_step(plan.substeps, settings);
        const Real full_count = Real(count) * (settings.stiffness_step / settings.time_step);
        return {count, settings.time_step / Real(count), plan.refreshes != 0, full_count,
                Real(plan.substeps) / full_count};
    }

    [[nodiscard]] CAIRN_KERNEL Softness<Real> contact() const { return softness(kContactFrequency, kContactDamping); }
    [[nodiscard]] CAIRN_KERNEL Softness<Real> ground() const { return softness(kGroundFrequency, kGroundDamping); }

    /// The settings of a sweep that comes after the poses have been integrated over `taken` substeps.
    [[nodiscard]] CAIRN_KERNEL SweepSettings<Real> sweep(bool soft, int taken) const {
        return {.soft = soft,
                .leaves_open_gaps = !soft && (refreshes || taken == count),
                .sums_impulses = !soft,
                .only_selected = false,
                .substep = h,
                .inverse_substep = 1 / h,
                .elapsed = Real(taken) * h,
                .max_separation_speed = Real(kMaxSeparationSpeed),
                .contact = contact(),
                .ground = ground()};
    }

private:
    [[nodiscard]] CAIRN_KERNEL Softness<Real> softness(double frequency, double damping) const {
        const Softness<Real> per_substep = Softness<Real>::of(Real(frequency) * tuning, Real(damping), 1);
        return {per_substep.rate / h, per_substep.compliance};
    }
};

/// The least speed of a hit that bounces. Either body may be resting on something, so it goes by each one's own
/// gravity.
template <class Real>
CAIRN_KERNEL Real least_bounce_speed(const Vector3<Real>& gravity_a, const Vector3<Real>& gravity_b,
                                     const Vector3<Real>& normal, Real time_step) {
    return fma(Real(kLeastBounceSteps) * time_step, greater(abs(dot(gravity_a, normal)), abs(dot(gravity_b, normal))),
               Real(kSleepSpeed));
}

/// IslandEdge::strain of a contact, from the acceleration that its force alone would give it. A spring of frequency ω
/// gives a/ω² under that acceleration.
template <class Real>
CAIRN_KERNEL float strain_of(Real acceleration, bool on_ground, Real size, Real stiffness_step) {
    return float(acceleration * square(stiffness_step / Real(on_ground ? kGroundFrequency : kContactFrequency)) / size);
}

}  // namespace cairn
