// Solves one contact in a sweep.
#pragma once

#include "lcp/sor.hpp"
#include "stages/articulations/link_block.hpp"
#include "stages/solve/solve.hpp"
#include "state/substep.hpp"

namespace cairn {

/// Solves a run of blocks of one colour on the CPU, several at once where they are alike.
template <class Real>
void solve_in_lanes(const SolveView<Real>& view, const SweepSettings<Real>& settings, Range blocks);

/// SOR-LCP for the blocks of a world.
template <class Real, ConstraintSet kSet>
struct SolveBlock {
    const SolveView<Real>& view;
    const SweepSettings<Real>& settings;
    SorLcp<Real> sor{view.problem, settings};

    CAIRN_KERNEL void operator()(int i, Relay relay = {}) const {
        const Block block = view.problem.graph.blocks[i];
        const ScalarBlock<Real> access{view.problem, i, block, relay, view.problem.graph.tickets[i]};
        const Mobility<Real> mobility = view.problem.mobility[i];
        if (!settings.includes(block)) return;
        if (kSet == ConstraintSet::Contacts || !block.has(kOnLink))
            return sor.template solve_contact<false>(access, mobility);
        const LinkBlock<Real> on_link(access, view, settings);
        ContactStep<LinkBlock<Real>, true> step(on_link);
        sor.solve_contact(on_link, on_link.mobility(), step);
    }

    void in_lanes(Range blocks) const { solve_in_lanes(view, settings, blocks); }
};

}  // namespace cairn
