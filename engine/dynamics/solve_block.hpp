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
        const ScalarBlock<Real> site{view.problem, i, block, relay, view.problem.graph.turns[i]};
        const Mobility<Real> mobility = view.problem.mobility[i];
        if constexpr (kBlocks == Blocks::Contacts) {
            sor.template solve_contact<false>(site, mobility);
        } else if constexpr (kBlocks == Blocks::ContactsAndPoints) {
            block.has(kContact) ? sor.solve_contact(site, mobility) : solve_joint(site, mobility, point_form());
        } else {
            const JointHeader header = view.has_joints() ? view.joints.blocks.header[i] : JointHeader{};
            if (!setting.includes(block)) return;
            if (block.has(kContact)) return sor.solve_contact(site, mobility);
            block.has(kWide) ? sor.solve_row_by_row(site, mobility) : solve_any_joint(site, mobility, header);
        }
    }

    void in_lanes(Range blocks) const { solve_in_lanes(view, setting, blocks); }

    /// The commonest forms get a header of constants, so that their code has no branches.
    template <class Site, class T>
    CAIRN_KERNEL void solve_any_joint(const Site& site, const Mobility<T>& mobility, const JointHeader& header) const {
        if (header.kind == JointKind::Point) return solve_joint(site, mobility, point_form());
        if (header.is_hinge()) return solve_joint(site, mobility, hinge_form(header.rows_of(kTwist)));
        solve_joint(site, mobility, header);
    }

private:
    CAIRN_KERNEL static JointHeader point_form() { return {kFixed, kFixed, JointKind::Point, kTravels, 0, 0, 0}; }

    CAIRN_KERNEL static JointHeader hinge_form(unsigned drive_rows) {
        return {kFixed, kFixed, JointKind::Frames, kTravels | kSwings, 0, 0, drive_rows << int(kDriveRows) * kTwist};
    }

    template <class Site, class T>
    CAIRN_KERNEL void solve_joint(const Site& site, const Mobility<T>& mobility, JointHeader header) const {
        JointStep<Real, Site> step(view, setting, site, header, mobility);
        sor.solve(site, mobility, step);
    }
};

}  // namespace cairn
