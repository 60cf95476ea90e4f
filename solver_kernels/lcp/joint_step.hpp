#pragma once

#include <array>

#include "lcp/row_step.hpp"
#include "lcp/strided_reduction.hpp"

namespace cairn {

/// The rows of a joint in registers, as ContactStep has those of a contact. It holds the common ones: a few slim rows
/// with fixed bounds.
template <class Real>
class JointStep {
public:
    CAIRN_KERNEL static bool holds(const Block& block) { return block.rows <= kMaxRows && !block.has(kWide); }

    /// Calls aim(row, k), which returns the row's bounds.
    template <class Aim>
    CAIRN_KERNEL void load(const Rows<Real>& rows, const Block& block, const Aim& aim) {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxRows; ++k) rows_[k] = k < block.rows ? rows.load(block.row(k)) : Row<Real>{};
        CAIRN_UNROLL
        for (int k = 0; k < kMaxRows; ++k) {
            const RowBounds<Real> bounds = k < block.rows ? aim(rows_[k], k) : RowBounds<Real>{};
            lower_[k] = bounds.lower;
            upper_[k] = bounds.upper;
        }
    }

    /// Stores the new impulses.
    CAIRN_KERNEL void solve(const Rows<Real>& rows, const Block& block, BodyPair<Real>& pair) {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxRows; ++k) {
            if (k >= block.rows) continue;
            pair.push(rows_[k], clamp(unclamped(rows_[k], rows_[k].speed(pair.a, pair.b)), lower_[k], upper_[k]));
            rows.lambda[block.row(k)] = rows_[k].lambda;
        }
    }

    [[nodiscard]] CAIRN_KERNEL BlockImpulse<Real> impulse(const Block& block) const {
        BlockImpulse<Real> sum;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxRows; ++k) {
            if (k < block.rows) sum.add(rows_[k]);
        }
        return sum;
    }

private:
    static constexpr int kMaxRows = 7;  // a hinge with limits

    std::array<Row<Real>, kMaxRows> rows_;
    std::array<Real, kMaxRows> lower_, upper_;
};

}  // namespace cairn
