#pragma once

#include "world/step_view.hpp"

namespace cairn {

/// How two shapes' materials combine.
template <class Real>
struct PairMaterial {
    Real friction, restitution, rolling_resistance;

    CAIRN_KERNEL PairMaterial(const Shape<Real>& a, const Shape<Real>& b)
        : friction(sqrt(a.friction * b.friction)),
          restitution(greater(a.restitution, b.restitution)),
          rolling_resistance(greater(a.rolling_resistance, b.rolling_resistance)) {}

    /// The normals, a disc of sliding friction, a twist if the contact has width, and a disc of rolling resistance.
    [[nodiscard]] CAIRN_KERNEL int rows(int points) const {
        return points + (rolling_resistance > 0 ? 5 : points > 1 ? 3 : 2);
    }
};

}  // namespace cairn
