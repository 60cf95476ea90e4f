// K = J·M⁻¹·Jᵀ of one soft joint, with its bodies' masses split, and the solve of its locked coordinates.
#pragma once

#include "stages/joints/soft_side.hpp"

namespace cairn {

/// Every loop is unrolled, so that the matrix stays in registers.
template <class Real>
class SplitMobility {
public:
    CAIRN_KERNEL SplitMobility(const JointHeader& header, const JointMeasure<Real>& m, const SoftSide<Real>& a,
                               const SoftSide<Real>& b)
        : header_(header) {
        EachCoordinate<std::array<Vector3<Real>, 2>> whitened{};
        CAIRN_UNROLL
        for (int i = 0; i < kCoordinates; ++i) {
            if (!header.locks(i) && !header.has_drive(i)) continue;
            whitened[i] = {a.whitened(m.row(i)[0].angular), b.whitened(m.row(i)[1].angular)};
            CAIRN_UNROLL
            for (int j = 0; j <= i; ++j)
                k_[i][j] =
                    fma(a.shares, dot(whitened[i][0], whitened[j][0]), b.shares * dot(whitened[i][1], whitened[j][1]));
            if (i < 3) k_[i][i] += fma(a.shares, a.inverse.mass, b.shares * b.inverse.mass);
            // If both bodies have locked rotation, an angular row's K may be no more than rounding.
            const Real most = greater(greatest_of(a.inverse.inertia_root), greatest_of(b.inverse.inertia_root));
            if (i >= 3 && a.is_locked() && b.is_locked()) k_[i][i] += kRounding * square(most);
            k_[i][i] = k_[i][i] > 0 ? fma(k_[i][i], kRounding, k_[i][i]) : kHuge<Real>;
        }
    }

    /// Gaussian elimination of the locked coordinates, from the matrix and from a right-hand side.
    CAIRN_KERNEL void eliminate(JointVector<Real>& wanted) {
        CAIRN_UNROLL
        for (int j = 0; j < kCoordinates; ++j) {
            if (!header_.locks(j)) continue;
            k_[j][j] = 1 / k_[j][j];
            CAIRN_UNROLL
            for (int i = 0; i < kCoordinates; ++i) {
                if (!follows(i, j)) continue;
                const Real share = at(i, j) * k_[j][j];
                wanted[i] = fma(-share, wanted[j], wanted[i]);
                CAIRN_UNROLL
                for (int other = 0; other <= i; ++other) {
                    if (follows(other, j)) k_[i][other] = fma(-share, at(other, j), k_[i][other]);
                }
            }
        }
    }

    /// After that, the K of a drive's coordinate.
    [[nodiscard]] CAIRN_KERNEL Real of_drive(int i) const { return k_[i][i]; }

    /// Takes that right-hand side with the drives' impulses put in it, and fills in those of the locked coordinates.
    CAIRN_KERNEL void substitute(JointVector<Real>& impulses) const {
        CAIRN_UNROLL
        for (int j = kCoordinates - 1; j >= 0; --j) {
            CAIRN_UNROLL
            for (int i = 0; i < kCoordinates; ++i) {
                if (follows(i, j)) impulses[j] = fma(-at(i, j), impulses[i], impulses[j]);
            }
            if (header_.locks(j)) impulses[j] *= k_[j][j];
        }
    }

private:
    // The diagonal is raised by this share, which outweighs the rounding in a thin body's.
    static constexpr Real kRounding = 32 * kEpsilon<float>;

    // Whether coordinate i has the locked coordinate j eliminated from it.
    [[nodiscard]] CAIRN_KERNEL bool follows(int i, int j) const {
        return header_.locks(j) && (header_.locks(i) ? i > j : header_.has_drive(i));
    }

    [[nodiscard]] CAIRN_KERNEL Real at(int i, int j) const { return i >= j ? k_[i][j] : k_[j][i]; }

    JointHeader header_;
    EachCoordinate<JointVector<Real>> k_{};  // its lower triangle
};

}  // namespace cairn
