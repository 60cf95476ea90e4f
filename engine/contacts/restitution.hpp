#pragma once

#include "contacts/contact.hpp"
#include "contacts/contact_history.hpp"
#include "dynamics/substep.hpp"
#include "narrow_phase/moving_pair.hpp"

namespace cairn {

/// Aims the points of a solved contact that were hit in this step at their rebound speed. Says whether any was.
///
/// Under an acceleration a, the substeps keep (u + a·h/2)² + 2·a·gap constant, where u is the speed of approach. The
/// rebound is worked out from that, so a restitution of 1 neither gains nor loses energy, wherever in the step the hit
/// was.
template <class Real>
CAIRN_KERNEL bool aim_bounce(const StepView<Real>& view, int index, Substep<Real> substep) {
    const Problem<Real>& problem = view.problem;
    const Block block = problem.graph.blocks[index];
    const int manifold = problem.graph.source[index] - view.setting->joints;
    const MovingPair<Real> pair{view, view.pairs.keys[view.manifolds.header[manifold].pair]};
    const Real restitution = PairMaterial<Real>(pair.shape_a(), pair.shape_b()).restitution;
    if (restitution == 0) return false;

    const ContactHistory<Real> history(view, block);
    const Real dt = view.time_step();
    bool any = false;
    for (int k = 0; k < block.leading; ++k) {
        Row<Real> row = problem.rows.load(block.row(k));
        const auto [first_speed, closed, last_gap, fall] = history.of(row);
        const Real approach = fma(fall, substep.h / 2, first_speed);
        const Real speed = sqrt(greater(fma(2 * fall, closed, square(approach)), Real(0)));
        const Real least = fma(Real(kLeastBounceSteps) * dt, abs(fall), Real(kSleepSpeed));
        if (last_gap > pair.slop() / 4 || approach <= 0 || speed < least) continue;

        // The sweeps take `rhs` as a speed at which the gap has been closing all along, so the gap makes up for it.
        const Real rebound = fma(restitution, speed, fall * substep.h / 2);
        row.rhs = fma(row.ad, rebound, row.rhs);
        row.gap = fma(row.ad, fma(rebound, dt, -pair.slop()), row.gap);
        problem.rows.store(block.row(k), row);
        any = true;
    }
    return any;
}

}  // namespace cairn
