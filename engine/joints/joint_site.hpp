#pragma once

#include "dynamics/substep.hpp"
#include "joints/drive_step.hpp"
#include "lcp/scalar_block.hpp"

namespace cairn {

/// A joint and its block, in a step.
template <class Real>
struct JointSite {
    const StepView<Real>& view;
    int index;  // of the block
    Substep<Real> substep;
    JointHeader header = view.joints.blocks.header[index];
    Block block = view.problem.graph.blocks[index];
    int joint = view.problem.graph.source[index];
    Mobility<Real> mobility = view.problem.mobility[index];

    [[nodiscard]] CAIRN_KERNEL Real& lambda(int k) const { return view.problem.rows.lambda[block.row(k)]; }

    /// Whether a coordinate has one row, and no drive.
    [[nodiscard]] CAIRN_KERNEL bool has_own_row(int k) const {
        return header.is_wide() ? k < block.rows : header.locks(k);
    }
    [[nodiscard]] CAIRN_KERNEL int own_row(int k) const { return header.is_wide() ? k : header.row_of(k); }

    /// Calls visit(coordinate, kind, row).
    template <class Visit>
    CAIRN_KERNEL void for_each_drive_row(const Visit& visit) const {
        int k = block.leading;
        for (unsigned left = header.drive_rows; left != 0; left &= left - 1)
            visit(lowest_bit(left) / kDriveRows, lowest_bit(left) % kDriveRows, k++);
    }

    [[nodiscard]] CAIRN_KERNEL Real net_impulse(int coordinate) const {
        return DriveStep<Real, ScalarBlock<Real>>::net_impulse({view.problem, index, block}, header, coordinate);
    }

    [[nodiscard]] CAIRN_KERNEL JointForces<Real> impulses() const {
        JointForces<Real> impulses;
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) impulses[k] = has_own_row(k) ? lambda(own_row(k)) : net_impulse(k);
        return impulses;
    }
};

}  // namespace cairn
