// What follows from a group's count of substeps: their length, and how stiff each kind of constraint is.
#pragma once

#include "lcp/sweep_settings.hpp"
#include "state/constants.hpp"
#include "state/islands.hpp"

namespace cairn {

template <class Real>
struct Substep {
    int count;
    Real h;  // seconds

    CAIRN_KERNEL static Substep of(const GroupPlan& plan, Real time_step) {
        return {plan.substeps, time_step / Real(plan.substeps)};
    }

    [[nodiscard]] CAIRN_KERNEL Softness<Real> contact() const { return softness(kContactFrequency, kContactDamping); }
    [[nodiscard]] CAIRN_KERNEL Softness<Real> ground() const { return softness(kGroundFrequency, kGroundDamping); }

    /// The settings of a sweep that comes after the poses have been integrated over `taken` substeps.
    [[nodiscard]] CAIRN_KERNEL SweepSettings<Real> sweep(bool soft, int taken, bool only_selected = false) const {
        return {soft,      taken == count, only_selected, h, 1 / h, Real(taken) * h, Real(kMaxSeparationSpeed),
                contact(), ground()};
    }

private:
    [[nodiscard]] CAIRN_KERNEL Softness<Real> softness(double frequency, double damping) const {
        const Softness<Real> per_substep = Softness<Real>::of(Real(frequency), Real(damping), 1);
        return {per_substep.rate / h, per_substep.compliance};
    }
};

/// IslandEdge::strain of a contact, from the acceleration that its force alone would give it. A spring of frequency ω
/// gives a/ω² under that acceleration.
template <class Real>
CAIRN_KERNEL float strain_of(Real acceleration, bool on_ground, Real size, Real time_step) {
    return float(acceleration * square(time_step / Real(on_ground ? kGroundFrequency : kContactFrequency)) / size);
}

}  // namespace cairn
