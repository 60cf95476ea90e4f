#pragma once

#include "lcp/row_step.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// What follows from a group's count of substeps.
template <class Real>
struct Substep {
    int count;
    Real h;

    CAIRN_KERNEL static Substep of_group(const StepView<Real>& view, int group) {
        const int count = view.islands.plans[group].substeps;
        return {count, view.time_step() / Real(count)};
    }

    CAIRN_KERNEL static Substep of_block(const StepView<Real>& view, const Block& block) {
        return of_group(view, view.problem.graph.group_of[block.a == kFixed ? block.b : block.a]);
    }

    [[nodiscard]] CAIRN_KERNEL Softness<Real> contact() const { return softness(kContactFrequency, kContactDamping); }
    [[nodiscard]] CAIRN_KERNEL Softness<Real> ground() const { return softness(kFirmFrequency, kGroundDamping); }
    [[nodiscard]] CAIRN_KERNEL Softness<Real> joint() const { return softness(kFirmFrequency, kJointDamping); }

private:
    [[nodiscard]] CAIRN_KERNEL Softness<Real> softness(double frequency, double damping) const {
        const Softness<Real> per_substep = Softness<Real>::of(Real(frequency), Real(damping), 1);
        return {per_substep.rate / h, per_substep.compliance};
    }
};

/// Load::strain of a soft row, from the acceleration that its force alone would give it.
template <class Real>
CAIRN_KERNEL float strain_of(Real acceleration, bool firm, Real size, Real time_step) {
    return float(acceleration * square(time_step / Real(firm ? kFirmFrequency : kContactFrequency)) / size);
}

}  // namespace cairn
