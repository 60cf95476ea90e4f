#pragma once

#include "lcp/scalar_block.hpp"

namespace cairn {

/// Keeps a row's λ within its bounds, which its friction index may scale.
template <class Real>
CAIRN_KERNEL Real project(const Rows<Real>& rows, const Block& block, int k, Real lambda) {
    if (k < block.leading) return lambda;
    const RowBounds<Real> bounds = rows.bounds[block.row(k)];
    const Real scale = bounds.friction_index < 0 ? Real(1) : abs(rows.lambda[block.row(bounds.friction_index)]);
    return clamp(lambda, bounds.lower * scale, bounds.upper * scale);
}

/// A block of any number of wide rows, which are read one at a time.
template <class Real>
struct RowByRowStep {
    const ScalarBlock<Real>& site;
    Aim<Real> aim;
    BlockImpulse<Real> sum{};

    CAIRN_KERNEL void solve(BodyPair<Real>& pair) {
        const Rows<Real>& rows = site.problem.rows;
        const Block& block = site.block;
        for (int k = 0; k < block.rows; ++k) {
            if (k + 1 < block.rows) rows.prefetch(block.row(k + 1));
            Row<Real> row = rows.load(block.row(k), true);
            aim(row, k >= block.leading && rows.bounds[block.row(k)].lower == 0);
            pair.push(row, project(rows, block, k, unclamped(row, row.speed(pair.a, pair.b))));
            site.set_lambda(k, row.lambda);
            sum.add(row);
        }
    }

    CAIRN_KERNEL void store() const {}
    [[nodiscard]] CAIRN_KERNEL BlockImpulse<Real> impulse() const { return sum; }
};

}  // namespace cairn
