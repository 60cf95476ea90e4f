// The element: a cube of side Δx, whose corners are interpolated trilinearly over ξ ∈ [−1, 1]³.
//
//   x(ξ) = mean + (Δx/2) (F₀ξ₀ + F₁ξ₁ + F₂ξ₂ + h₀ξ₁ξ₂ + h₁ξ₀ξ₂ + h₂ξ₀ξ₁ + h₃ξ₀ξ₁ξ₂)
//
// F is the deformation gradient at the centre, which is the one quadrature point. The h are the hourglass modes, which
// that point does not see. Bit i of a corner's number says that it is at ξᵢ = 1.
#pragma once

#include <array>

#include "math/vector.hpp"

namespace cairn::fem {

inline constexpr int kCorners = 8;

template <class T>
using CornerValues = std::array<Vector3<T>, kCorners>;

/// A cell's shape, a change in it, or the derivative of an energy density by it.
template <class T>
struct Modes {
    std::array<Vector3<T>, 3> gradient;   ///< The columns of F
    std::array<Vector3<T>, 4> hourglass;  ///< h
};

/// a + b · scale
template <class T>
CAIRN_KERNEL Modes<T> add_modes(Modes<T> a, const Modes<T>& b, std::type_identity_t<T> scale) {
    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) a.gradient[i] = add_scaled(a.gradient[i], b.gradient[i], scale);
    CAIRN_UNROLL
    for (int k = 0; k < 4; ++k) a.hourglass[k] = add_scaled(a.hourglass[k], b.hourglass[k], scale);
    return a;
}

/// Calls combine(low, high) on the two ends of each edge, one axis after another: a tensor-product sum.
template <class T, class Combine>
CAIRN_KERNEL void along_each_axis(CornerValues<T>& values, const Combine& combine) {
    CAIRN_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        CAIRN_UNROLL
        for (int low = 0; low < kCorners; ++low)
            if ((low >> axis & 1) == 0) combine(values[low], values[low | 1 << axis]);
    }
}

/// From a field at the corners to its modes, each times 4Δx · `scale`.
template <class T>
CAIRN_KERNEL Modes<T> evaluate(CornerValues<T> values, std::type_identity_t<T> scale) {
    // Sums of positions would round away the small differences that matter.
    CAIRN_UNROLL
    for (int corner = kCorners - 1; corner >= 0; --corner) values[corner] -= values[0];
    along_each_axis(values, [](Vector3<T>& low, Vector3<T>& high) {
        const Vector3<T> sum = high + low;
        high -= low;
        low = sum;
    });
    // Bit i of an index now says that its term has a factor ξᵢ.
    return {{values[0b001] * scale, values[0b010] * scale, values[0b100] * scale},
            {values[0b110] * scale, values[0b101] * scale, values[0b011] * scale, values[0b111] * scale}};
}

/// The transpose of `evaluate`: from stresses on the modes to forces on the corners.
template <class T>
CAIRN_KERNEL CornerValues<T> integrate(const Modes<T>& stress, std::type_identity_t<T> scale) {
    CornerValues<T> values{splat(T(0)),
                           stress.gradient[0] * scale,
                           stress.gradient[1] * scale,
                           stress.hourglass[2] * scale,
                           stress.gradient[2] * scale,
                           stress.hourglass[1] * scale,
                           stress.hourglass[0] * scale,
                           stress.hourglass[3] * scale};
    along_each_axis(values, [](Vector3<T>& even, Vector3<T>& odd) {
        const Vector3<T> at_low = even - odd;
        odd += even;
        even = at_low;
    });
    return values;
}

}  // namespace cairn::fem
