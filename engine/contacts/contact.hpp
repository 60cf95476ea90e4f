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

/// The size against which a contact's strain is measured: the thickness of the thinner dynamic body, or more for a
/// small one.
template <class Real>
CAIRN_KERNEL Real contact_size(const StepView<Real>& view, int a, int b) {
    const auto thickness = [&](int body) {
        return 2 * view.shapes[view.bodies.placement[body].shape].collider.inner_radius;
    };
    const Real size = b == kFixed ? thickness(a) : lesser(thickness(a), thickness(b));
    return greater(size, lesser(Real(kLeastStrainSize), Real(kMostStrainSizes) * size));
}

}  // namespace cairn
