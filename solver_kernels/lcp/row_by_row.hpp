#pragma once

#include "lcp/scalar_block.hpp"

namespace cairn {

/// Clamps a row's λ to its bounds. If it has a friction index, they are multiplied by |λ| of the row with that index.
template <class Real>
CAIRN_KERNEL Real project(const Rows<Real>& rows, const Block& block, int k, Real lambda) {
    if (k < block.leading_rows) return lambda;
    const RowBounds<Real> bounds = rows.bounds[block.row(k)];
    const Real scale = bounds.friction_index < 0 ? Real(1) : abs(rows.lambda[block.row(bounds.friction_index)]);
    return clamp(lambda, bounds.lower * scale, bounds.upper * scale);
}

/// One sweep's work on a block of any number of wide rows, which are loaded and solved one at a time: the rows
/// that LcpSolver is given for one pair of bodies.
template <class Real>
struct RowByRowStep {
    const ScalarBlock<Real>& access;
    BlockImpulse<Real> sum{};

    CAIRN_KERNEL void solve(BodyPair<Real>& pair) {
        const Rows<Real>& rows = access.problem.rows;
        const Block& block = access.block;
        for (int k = 0; k < block.rows; ++k) {
            if (k + 1 < block.rows) rows.prefetch(block.row(k + 1));
            Row<Real> row = rows.load(block.row(k), true);
            pair.apply_impulse(row, project(rows, block, k, unclamped(row, row.speed(pair.a, pair.b))));
            access.set_lambda(k, row.lambda);
            sum.add(row);
        }
    }

    CAIRN_KERNEL void store() const {}
    [[nodiscard]] CAIRN_KERNEL BlockImpulse<Real> impulse() const { return sum; }
};

}  // namespace cairn
