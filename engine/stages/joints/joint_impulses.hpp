// Converts the impulses of a joint's rows to impulses along its coordinates. A locked coordinate has one row, and a
// free one has up to four for its drive. Each row of a gear or a custom joint counts as a coordinate.
#pragma once

#include "state/joints.hpp"

namespace cairn {

/// A drive's impulse along its coordinate. `rows` has lambda(k), which is a scalar or a SIMD lane type.
template <class SomeRows>
CAIRN_KERNEL auto net_drive_impulse(const SomeRows& rows, const JointHeader& header, int coordinate) {
    using T = decltype(rows.lambda(0));
    const auto of = [&](int kind) {
        return header.has_row(coordinate, kind) ? rows.lambda(header.row_of(coordinate, kind)) : T(0);
    };
    return (of(kSpringRow) + of(kMotorRow)) + (of(kLowerRow) - of(kUpperRow));
}

/// Reads the impulses of one joint's block.
template <class Real>
struct JointImpulses {
    const JointHeader& header;
    const Block& block;
    const Real* lambdas;  // of all the stored rows

    [[nodiscard]] CAIRN_KERNEL Real lambda(int k) const { return lambdas[block.row(k)]; }

    /// Whether a coordinate has one row, and no drive.
    [[nodiscard]] CAIRN_KERNEL bool has_own_row(int k) const {
        return header.is_wide() ? k < block.rows : header.locks(k);
    }

    [[nodiscard]] CAIRN_KERNEL int own_row(int k) const { return header.is_wide() ? k : header.row_of(k); }

    /// Calls visit(coordinate, its DriveRow, the row in the block).
    template <class Visit>
    CAIRN_KERNEL void for_each_drive_row(const Visit& visit) const {
        int k = block.leading_rows;
        for (unsigned left = header.drive_rows; left != 0; left &= left - 1)
            visit(lowest_bit(left) / kDriveRows, lowest_bit(left) % kDriveRows, k++);
    }

    [[nodiscard]] CAIRN_KERNEL JointForces<Real> along_coordinates() const {
        JointForces<Real> impulses;
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k)
            impulses[k] = has_own_row(k) ? lambda(own_row(k)) : net_drive_impulse(*this, header, k);
        return impulses;
    }
};

template <class Real>
CAIRN_KERNEL JointForces<Real> scaled(JointForces<Real> forces, Real scale) {
    CAIRN_UNROLL
    for (Real& force : forces) force *= scale;
    return forces;
}

}  // namespace cairn
