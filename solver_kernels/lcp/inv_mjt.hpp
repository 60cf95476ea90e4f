#pragma once

#include "lcp/rows.hpp"

namespace cairn {

/// Makes M⁻¹Jᵀ of a row, by whitening its angular parts. The row is then J for whitened velocities, and M⁻¹Jᵀ once
/// multiplied by its block's Mobility.
template <class Real>
struct ComputeInvMJT {
    Matrix3<Real> of_a, of_b;

    CAIRN_KERNEL ComputeInvMJT(const BodyMass<Real>& a, const BodyMass<Real>& b)
        : of_a(a.whitening()), of_b(b.whitening()) {}

    CAIRN_KERNEL void operator()(Row<Real>& row) const {
        row.a.angular = of_a * row.a.angular;
        row.b.angular = of_b * row.b.angular;
    }
};

}  // namespace cairn
