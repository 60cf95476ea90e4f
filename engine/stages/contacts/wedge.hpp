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
/// cost. One that has the row keeps it. `velocity` is a's, less b's.
template <class Real>
CAIRN_KERNEL bool needs_torsion(const ManifoldInputs<Real>& view, int manifold, const PairKey& key,
                                const Vector3<Real>& velocity) {
    constexpr Real kLeastTwist = Real(0.05);  // radians a second
    constexpr Real kMostSpeed = Real(0.25);   // metres a second; faster bodies are still finding their places
    const ManifoldHeader header = view.manifolds.header[manifold];
    const bool has_torsion = view.manifolds.forces[manifold].torsion != 0;
    const Vector3<Real> spin = view.motion.velocity[key.a].angular.xyz() - view.motion.velocity[key.b].angular.xyz();
    const bool is_pinched = is_wedged(view, key, header.load);
    load_together();
    if (!is_pinched || has_torsion) return is_pinched;
    if (length_squared(spin) < square(kLeastTwist) || length_squared(velocity) > square(kMostSpeed)) return false;
    const Placement<Real>& b = view.bodies.placement[key.b];
    const Quaternion<Real> axes = view.shapes.part(b.shape, key.child_b).on(b.rotation).rotation;
    return abs(dot(spin, rotate(axes, view.pairs.axis[header.pair]))) > kLeastTwist;
}

}  // namespace cairn
