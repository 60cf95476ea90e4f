// Sends each block of a sweep to the code for its kind.
#pragma once

#include "lcp/sor.hpp"
#include "stages/joints/joint_step.hpp"
#include "stages/solve/solve.hpp"
#include "state/substep.hpp"

namespace cairn {

/// Solves a run of blocks of one colour on the CPU, several at once where they are alike.
template <class Real>
void solve_in_lanes(const SolveView<Real>& view, const SweepSettings<Real>& settings, Range blocks);

/// SOR-LCP for the blocks of a world.
template <class Real, ConstraintSet kSet = ConstraintSet::Any>
struct SolveBlock {
    const SolveView<Real>& view;
    const SweepSettings<Real>& settings;
    SorLcp<Real> sor{view.problem, settings};

    CAIRN_KERNEL void operator()(int i, Relay relay = {}) const {
        const Block block = view.problem.graph.blocks[i];
        const ScalarBlock<Real> access{view.problem, i, block, relay, view.problem.graph.tickets[i]};
        const Mobility<Real> mobility = view.problem.mobility[i];
        if constexpr (kSet == ConstraintSet::Contacts) {
            sor.template solve_contact<false>(access, mobility);
        } else if constexpr (kSet == ConstraintSet::ContactsAndBallJoints) {
            block.is_contact() ? sor.solve_contact(access, mobility) : solve_joint(access, mobility, ball_header());
        } else {
            // Loaded whatever the kind, so that it does not have to wait for the block.
            const JointHeader header = view.has_joints() ? view.joint_blocks.header[i] : JointHeader{};
            if (!settings.includes(block)) return;
            if (block.is_contact()) return sor.solve_contact(access, mobility);
            block.has(kWide) ? sor.solve_row_by_row(access, mobility) : solve_any_joint(access, mobility, header);
        }
    }

    void in_lanes(Range blocks) const { solve_in_lanes(view, settings, blocks); }

    /// The commonest joints get a header of constants, so that the compiler leaves no branches in their code.
    template <class BlockAccess, class T>
    CAIRN_KERNEL void solve_any_joint(const BlockAccess& access, const Mobility<T>& mobility,
                                      const JointHeader& header) const {
        if (header.kind == JointKind::Point) return solve_joint(access, mobility, ball_header());
        if (header.is_hinge()) return solve_joint(access, mobility, hinge_header(header.drive_rows_of(kTwist)));
        solve_joint(access, mobility, header);
    }

private:
    CAIRN_KERNEL static JointHeader ball_header() { return {kFixed, kFixed, JointKind::Point, kTranslations, 0, 0, 0, 0}; }

    CAIRN_KERNEL static JointHeader hinge_header(unsigned drive_rows) {
        return {
            kFixed, kFixed, JointKind::Frames, kTranslations | kSwings, 0, 0, drive_rows << int(kDriveRows) * kTwist, 0};
    }

    template <class BlockAccess, class T>
    CAIRN_KERNEL void solve_joint(const BlockAccess& access, const Mobility<T>& mobility, JointHeader header) const {
        JointStep<Real, BlockAccess> step(view, settings, access, header, mobility);
        sor.solve(access, mobility, step);
    }
};

}  // namespace cairn
