#pragma once

#include <array>

#include "lcp/block_site.hpp"

namespace cairn {

/// The rows of a joint in registers, as ContactStep has those of a contact. It holds the common ones: a few slim rows.
template <class T>
class JointStep {
public:
    CAIRN_KERNEL static bool holds(const Block& block) { return block.rows <= kMaxRows && !block.has(kWide); }

    /// Calls aim(row, k), which returns the row's bounds.
    template <class Site, class Aim>
    CAIRN_KERNEL void load(const Site& site, const Aim& aim) {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxRows; ++k) rows_[k] = k < site.block.rows ? site.row(k) : Row<T>{};
        CAIRN_UNROLL
        for (int k = 0; k < kMaxRows; ++k) {
            const Bounded<T> bounds = k < site.block.rows ? aim(rows_[k], k) : Bounded<T>{};
            lower_[k] = bounds.lower;
            upper_[k] = bounds.upper;
        }
    }

    template <class Site>
    CAIRN_KERNEL void solve(const Site& site, BodyPair<T>& pair) {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxRows; ++k) {
            if (k >= site.block.rows) continue;
            pair.push(rows_[k], clamp(unclamped(rows_[k], rows_[k].speed(pair.a, pair.b)), lower_[k], upper_[k]));
            site.set_lambda(k, rows_[k].lambda);
        }
    }

    template <class Site>
    [[nodiscard]] CAIRN_KERNEL BlockImpulse<T> impulse(const Site& site) const {
        BlockImpulse<T> sum;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxRows; ++k) {
            if (k < site.block.rows) sum.add(rows_[k]);
        }
        return sum;
    }

private:
    static constexpr int kMaxRows = 7;  // a hinge with limits

    std::array<Row<T>, kMaxRows> rows_;
    std::array<T, kMaxRows> lower_, upper_;
};

/// Keeps a row's λ within its bounds, which its friction index may scale.
template <class Real>
CAIRN_KERNEL Real project(const BlockSite<Real>& site, int k, const Bounded<Real>& bounds, Real lambda) {
    const Rows<Real>& rows = site.problem.rows;
    const int friction_index = k < site.block.leading ? -1 : rows.bounds[site.block.row(k)].friction_index;
    const Real scale = friction_index < 0 ? Real(1) : abs(rows.lambda[site.block.row(friction_index)]);
    return clamp(lambda, bounds.lower * scale, bounds.upper * scale);
}

/// Any other block that is not a contact, one row at a time.
template <class Real, class Aim>
struct RowByRowStep {
    const Aim& aim;
    BlockImpulse<Real> sum{};

    CAIRN_KERNEL void solve(const BlockSite<Real>& site, BodyPair<Real>& pair) {
        const Block& block = site.block;
        for (int k = 0; k < block.rows; ++k) {
            if (k + 1 < block.rows) site.problem.rows.prefetch(block.row(k + 1));
            Row<Real> row = site.problem.rows.load(block.row(k), block.has(kWide));
            const Bounded<Real> bounds = aim(row, k);
            pair.push(row, project(site, k, bounds, unclamped(row, row.speed(pair.a, pair.b))));
            site.set_lambda(k, row.lambda);
            sum.add(row);
        }
    }

    [[nodiscard]] CAIRN_KERNEL BlockImpulse<Real> impulse(const BlockSite<Real>& /*site*/) const { return sum; }
};

}  // namespace cairn
