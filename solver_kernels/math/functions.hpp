// Sine, cosine, arctangent and the exponential, from their series, so that every device gives the same bits.
#pragma once

#include "math/rotation.hpp"

namespace cairn {

/// Rounds to the nearest whole number, for |x| under 2²² in float. Adding a large number pushes the fraction out of the
/// significand, which every device rounds as IEEE 754 says, and subtracting it again is exact.
template <class T, class Real = ScalarOf<T>>
CAIRN_KERNEL T nearest_whole(T x) {
    const T shift(Real(1.5) / kEpsilon<Real>);
    return (x + shift) - shift;
}

/// The same angle in [-π, π].
template <class T, class Real = ScalarOf<T>>
CAIRN_KERNEL T wrap_angle(T angle) {
    return fma(nearest_whole(angle * (Real(0.5) / kPi<Real>)), T(-2 * kPi<Real>), angle);
}

template <class Real>
struct SineCosine {
    Real sine, cosine;
};

/// By their Taylor series in Horner's form, once the angle is mirrored into [-π/2, π/2].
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

/// atan2: the angle of the point (x, y), in [-π, π].
template <class T, class Real = ScalarOf<T>>
CAIRN_KERNEL T arctangent(T y, T x) {
    constexpr int kTerms = sizeof(Real) == 4 ? 8 : 20;
    const T small = lesser(abs(x), abs(y));
    const T large = greater(abs(x), abs(y));
    // Past tan(π/8), measuring from the diagonal keeps the series short.
    const auto from_diagonal = small > Real(0.41421356) * large;
    const T t = select(from_diagonal, small - large, small) /
                select(from_diagonal, small + large, select(large == T(0), T(1), large));
    T series = 0;
    CAIRN_UNROLL
    for (int n = kTerms; n >= 0; --n) series = fma(-t * t, series, T(Real(1) / Real(2 * n + 1)));
    T angle = fma(t, series, select(from_diagonal, T(kPi<Real> / 4), T(0)));
    angle = select(abs(y) > abs(x), kPi<Real> / 2 - angle, angle);
    angle = select(x < T(0), kPi<Real> - angle, angle);
    return select(y < T(0), -angle, angle);
}

/// exp(-x) for x ≥ 0, by scaling and squaring a Taylor series.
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

/// The exponential map: the rotation about a vector by its length in radians.
template <class Real>
CAIRN_KERNEL Quaternion<Real> rotation_by(const Vector3<Real>& rotation_vector) {
    const Real angle_squared = length_squared(rotation_vector);
    if (angle_squared < kTiny<Real>) return Quaternion<Real>::identity();
    const Real angle = sqrt(angle_squared);
    const SineCosine<Real> half = sine_cosine(angle / 2);
    const Vector3<Real> v = rotation_vector * (half.sine / angle);
    return {v.x, v.y, v.z, half.cosine};
}

}  // namespace cairn
