#pragma once

#include "lcp/rows.hpp"

namespace cairn {

/// Makes M⁻¹Jᵀ of a row, by whitening its angular parts. The row is then J for whitened velocities, and M⁻¹Jᵀ once
/// multiplied by its block's Mobility.
template <class Real>
struct ComputeInvMJT {
    BodyMass<Real> a, b;

    CAIRN_KERNEL void operator()(Row<Real>& row) const {
        row.a.angular = a.whiten_torque(row.a.angular);
        row.b.angular = b.whiten_torque(row.b.angular);
    }
};

}  // namespace cairn
