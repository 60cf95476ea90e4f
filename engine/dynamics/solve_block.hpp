#pragma once

#include "joints/joint_step.hpp"
#include "lcp/sor.hpp"

namespace cairn {

/// Solves a run of blocks of one colour on the CPU, several at once where they are alike.
template <class Real>
void solve_in_lanes(const StepView<Real>& view, const SweepSetting<Real>& setting, Range blocks);

/// SOR-LCP for the blocks of a world.
template <class Real, Blocks kBlocks = Blocks::Any>
struct SolveBlock {
    const StepView<Real>& view;
    const SweepSetting<Real>& setting;
    SorLcp<Real> sor{view.problem, setting};

    CAIRN_KERNEL void operator()(int i, Relay relay = {}) const {
        const Block block = view.problem.graph.blocks[i];
        const BlockSite<Real> site{view.problem, i, block, relay, view.problem.graph.turns[i]};
        const Mobility<Real> mobility = view.problem.mobility[i];
        if constexpr (kBlocks == Blocks::Contacts) return sor.template solve_contact<false>(site, mobility);
        const JointHeader header = view.has_joints() ? view.joints.blocks.header[i] : JointHeader{};
        if (!setting.includes(block)) return;
        if (block.has(kContact)) return sor.solve_contact(site, mobility);
        block.has(kWide) ? sor.solve_row_by_row(site, mobility) : solve_joint(site, mobility, header);
    }

    void in_lanes(Range blocks) const { solve_in_lanes(view, setting, blocks); }

    template <class Site, class T>
    CAIRN_KERNEL void solve_joint(const Site& site, const Mobility<T>& mobility, const JointHeader& header) const {
        with_known_form(header, [&](const JointHeader& form) CAIRN_INLINED {
            JointStep<Real, Site> step(view, setting, site, form, mobility);
            sor.solve(site, mobility, step);
        });
    }
};

}  // namespace cairn
