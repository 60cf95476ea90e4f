// A point has no torsional friction, so a body that is pinched between two points could spin on them for ever. But a
// contact under such a load is no point: an overlap δ of a body of radius r spreads over a patch of radius √(r·δ).
#pragma once

#include "state/moving_pair.hpp"

namespace cairn {

/// Whether a contact bears well over the weight of its lighter body. One that only holds a body up is left a point, so
/// that a top keeps its spin.
template <class Real>
CAIRN_KERNEL bool is_wedged(const StepInputs<Real>& view, const PairKey& key, const ContactLoad& load) {
    constexpr Real kLeastLoad = Real(1.5);  // in weights
    const Real inverse_mass = greater(view.bodies.inverse_mass[key.a].mass, view.bodies.inverse_mass[key.b].mass);
    return load.force * inverse_mass > kLeastLoad * greater(view.motion.gravity[key.a].magnitude, Real(kLeastWeight));
}

/// The mean distance of the load from the middle of that patch, under Hertz's pressure.
template <class Real>
CAIRN_KERNEL Real wedge_radius(const Collider<Real>& collider, Real gap) {
    return 3 * kPi<Real> / 16 * sqrt(collider.inner_radius * greater(-gap, Real(0)));
}

/// Whether a lone point gets a row of torsional friction. Most wedged points in a heap never twist, and are spared its
/// cost. One that has the row keeps it.
template <class Real>
CAIRN_KERNEL bool needs_torsion(const ManifoldInputs<Real>& view, int manifold) {
    constexpr Real kLeastTwist = Real(0.05);  // radians a second
    constexpr Real kMostSpeed = Real(0.25);   // metres a second; faster bodies are still finding their places
    const ManifoldHeader header = view.manifolds.header[manifold];
    const MovingPair<Real> pair{view, view.pairs.keys[header.pair]};
    if (!is_wedged(view, pair.key, header.load)) return false;
    if (view.manifolds.forces[manifold].torsion != 0) return true;
    const Vector3<Real> spin = pair.path_a.velocity.angular.xyz() - pair.path_b.velocity.angular.xyz();
    if (length_squared(spin) < square(kLeastTwist) || length_squared(pair.velocity) > square(kMostSpeed)) return false;
    return abs(dot(spin, rotate(pair.part_b.on(pair.b().rotation).rotation, view.pairs.axis[header.pair]))) >
           kLeastTwist;
}

}  // namespace cairn
