// Sine, cosine, arctangent and the exponential, from their series, so that every device gives the same bits.
#pragma once

#include "math/rotation.hpp"

namespace cairn {

/// The nearest whole number, for |x| under 2²² in float. Adding and taking away a large number rounds as IEEE 754 says.
template <class Real>
CAIRN_KERNEL Real nearest_whole(Real x) {
    const Real shift = Real(1.5) / kEpsilon<Real>;
    return (x + shift) - shift;
}

/// The same angle in [-π, π].
template <class Real>
CAIRN_KERNEL Real wrap_angle(Real angle) {
    return fma(nearest_whole(angle * (Real(0.5) / kPi<Real>)), -2 * kPi<Real>, angle);
}

template <class Real>
struct SineCosine {
    Real sine, cosine;
};

template <class Real>
CAIRN_KERNEL SineCosine<Real> sine_cosine(Real angle) {
    constexpr int kTerms = sizeof(Real) == 4 ? 6 : 10;
    const Real wrapped = wrap_angle(angle);
    const bool mirrored = abs(wrapped) > kPi<Real> / 2;
    const Real x = mirrored ? (wrapped < 0 ? -kPi<Real> : kPi<Real>)-wrapped : wrapped;
    Real sine = 1;
    Real cosine = 1;
    CAIRN_UNROLL
    for (int n = 2 * kTerms; n > 0; n -= 2) {
        sine = fma(x * x * (Real(-1) / Real(n * (n + 1))), sine, Real(1));
        cosine = fma(x * x * (Real(-1) / Real(n * (n - 1))), cosine, Real(1));
    }
    return {x * sine, mirrored ? -cosine : cosine};
}

/// The angle of the point (x, y), in [-π, π].
template <class Real>
CAIRN_KERNEL Real arctangent(Real y, Real x) {
    constexpr int kTerms = sizeof(Real) == 4 ? 8 : 20;
    const Real small = lesser(abs(x), abs(y));
    const Real large = greater(abs(x), abs(y));
    if (large == 0) return 0;
    // Past tan(π/8), measuring from the diagonal keeps the series short.
    const bool from_diagonal = small > Real(0.41421356) * large;
    const Real t = from_diagonal ? (small - large) / (small + large) : small / large;
    Real series = 0;
    CAIRN_UNROLL
    for (int n = kTerms; n >= 0; --n) series = fma(-t * t, series, Real(1) / Real(2 * n + 1));
    Real angle = fma(t, series, from_diagonal ? kPi<Real> / 4 : Real(0));
    if (abs(y) > abs(x)) angle = kPi<Real> / 2 - angle;
    if (x < 0) angle = kPi<Real> - angle;
    return y < 0 ? -angle : angle;
}

/// exp(-x) for x ≥ 0.
template <class Real>
CAIRN_KERNEL Real decay(Real x) {
    constexpr int kTerms = sizeof(Real) == 4 ? 6 : 11;
    if (x > 60) return 0;
    int halvings = 0;
    for (; x > Real(0.125); ++halvings) x *= Real(0.5);
    Real result = 1;
    CAIRN_UNROLL
    for (int n = kTerms; n > 0; --n) result = fma(x * (Real(-1) / Real(n)), result, Real(1));
    for (; halvings > 0; --halvings) result *= result;
    return result;
}

/// The rotation about `turn` by its length in radians.
template <class Real>
CAIRN_KERNEL Quaternion<Real> rotation_by(const Vector3<Real>& turn) {
    const Real angle_squared = length_squared(turn);
    if (angle_squared < kTiny<Real>) return Quaternion<Real>::identity();
    const Real angle = sqrt(angle_squared);
    const SineCosine<Real> half = sine_cosine(angle / 2);
    const Vector3<Real> v = turn * (half.sine / angle);
    return {v.x, v.y, v.z, half.cosine};
}

}  // namespace cairn
