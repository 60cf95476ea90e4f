// A joint's rows are made independent of the locked ones (Gram–Schmidt, with M⁻¹ as the inner product), so one pass of
// the sweep solves the joint exactly, however thin its bodies. With J = L·J′, the new rows' impulses are λ′ = Lᵀ·λ.
#pragma once

#include "joints/joints.hpp"
#include "lcp/adcfm_b.hpp"

namespace cairn {

/// One row for each coordinate.
template <class T>
class IndependentRows {
public:
    std::array<Row<T>, kCoordinates> rows;

    /// Takes whitened rows, and leaves the locked ones scaled. A turn whose K is under `least` is dropped.
    CAIRN_KERNEL void make(const JointHeader& header, const Mobility<T>& mobility, T compliance, T least) {
        CAIRN_UNROLL
        for (int j = 0; j < kCoordinates; ++j) {
            if (!header.locks(j)) continue;
            if (j >= kHeading) drop_if_idle(rows[j], mobility, least);
            Row<T> scaled = rows[j];
            ComputeAdcfmB<T>{mobility, 1}(scaled, 0, compliance);
            const T inverse_diagonal = fma(scaled.ad, compliance, scaled.ad);
            CAIRN_UNROLL
            for (int k = 0; k < kCoordinates; ++k) {
                if (!follows(header, k, j)) continue;
                shares_[k][j] = mobility.product(rows[k], rows[j]) * inverse_diagonal;
                rows[k].subtract(rows[j], shares_[k][j]);
                scaled.lambda = fma(shares_[k][j], rows[k].lambda, scaled.lambda);
            }
            rows[j] = scaled;
        }
        CAIRN_UNROLL
        for (int k = kHeading; k < kCoordinates; ++k) {
            if (header.rows_of(k) != 0) drop_if_idle(rows[k], mobility, least);
        }
    }

    /// Along the joint's own coordinates.
    [[nodiscard]] CAIRN_KERNEL JointForces<T> impulses(const JointHeader& header) const {
        JointForces<T> impulses;
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) impulses[k] = rows[k].lambda;
        CAIRN_UNROLL
        for (int j = kCoordinates - 1; j >= 0; --j) {
            CAIRN_UNROLL
            for (int k = 0; k < kCoordinates; ++k) {
                if (header.locks(j) && follows(header, k, j))
                    impulses[j] = fma(-shares_[k][j], impulses[k], impulses[j]);
            }
        }
        return impulses;
    }

private:
    // Whether coordinate k is made independent of the locked j.
    CAIRN_KERNEL static bool follows(const JointHeader& header, int k, int j) {
        return header.locks(k) ? k > j : header.rows_of(k) != 0;
    }

    CAIRN_KERNEL static void drop_if_idle(Row<T>& row, const Mobility<T>& mobility, T least) {
        if (!any(least > T(0))) return;
        const T kept = select(mobility.product(row, row) < least, T(0), T(1));
        row.a = {row.a.linear * kept, row.a.angular * kept};
        row.b = {-row.a.linear, row.b.angular * kept};
        row.rhs *= kept;
        row.gap *= kept;
        row.lambda *= kept;
    }

    std::array<std::array<T, kCoordinates>, kCoordinates> shares_{};  // how much of each locked row each other lost
};

}  // namespace cairn
