// The material at a cell's quadrature point: compressible neo-Hookean, with Lamé's constants λ and μ.
//
//   Ψ = ½μ(|F|² − 3) − μ ln J + ½λ(J − 1)²,  where J = det F
//   P = ∂Ψ/∂F = μF + U′ cof F,               where U′ = λ(J − 1) − μ/J
//
// Below J = kCrushed, 1/J goes on as its tangent, so a cell that is flat or inside out has a finite stress that rights
// it. Below |F| = 1, Ψ gains ½μ(1 − |F|)², without which a cell that had shrunk to a point would stay there. There is
// no polar decomposition, and no function but a square root.
#pragma once

#include "fem/hexahedron.hpp"

namespace cairn::fem {

inline constexpr double kCrushed = 0.2;

/// A strain's change over the last substep, times this, is added to it. That damps the ringing of single cells, and
/// hardly touches a body's slow modes. Strains don't change in a rigid motion, so neither does it slow a spin.
inline constexpr double kViscosity = 0.1;

template <class Real>
struct Elasticity {
    Real lambda, mu;

    /// For Poisson's ratios from 0 up to, but not including, ½.
    [[nodiscard]] static Elasticity of(double youngs_modulus, double poissons_ratio) {
        const double shear = youngs_modulus / (2 * (1 + poissons_ratio));
        return {Real(2 * shear * poissons_ratio / (1 - 2 * poissons_ratio)), Real(shear)};
    }
};

template <class T>
struct Response {
    Modes<T> stress;  ///< ∂Ψ/∂F and ∂Ψ/∂h
    T stiffness;      ///< About the greatest eigenvalue of their derivative, in pascals
};

template <class T>
CAIRN_KERNEL T volume_ratio(const Modes<T>& shape) {
    return dot(shape.gradient[0], cross(shape.gradient[1], shape.gradient[2]));
}

/// |F|², which is the sum of the squares of the principal stretches.
template <class T>
CAIRN_KERNEL T stretch_squared(const Modes<T>& shape) {
    return length_squared(shape.gradient[0]) + length_squared(shape.gradient[1]) + length_squared(shape.gradient[2]);
}

/// The stress on F, for a cell whose shape is `now`, and was `before` a substep ago.
template <class T>
CAIRN_KERNEL Response<T> respond_at_centre(const Elasticity<ScalarOf<T>>& material, const Modes<T>& now,
                                           const Modes<T>& before) {
    using Real = ScalarOf<T>;
    constexpr double kRootOfAThird = 0.57735;
    const T lambda = material.lambda, mu = material.mu, viscosity = Real(kViscosity);
    const auto& f = now.gradient;
    const T j = volume_ratio(now);
    const T inverse = T(1) / greater(j, T(Real(kCrushed)));
    const T swelling = fma(viscosity, j - volume_ratio(before), j - T(1));
    const T slope = lambda * swelling - mu * inverse * (T(2) - j * inverse);  // U′
    const T curvature = fma(mu, square(inverse), lambda);                     // U″
    const T size = sqrt(stretch_squared(now));
    const T shrinking = mu * lesser(T(2) - T(1) / (size + T(kEpsilon<Real>)), T(1));

    Response<T> response{};
    T cofactor_squared = T(0);
    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) {
        const Vector3<T> cofactor = cross(f[(i + 1) % 3], f[(i + 2) % 3]);
        cofactor_squared += length_squared(cofactor);
        Vector3<T> stress = add_scaled(f[i] * shrinking, cofactor, slope);
        // The viscous shear stress is μF times the change in FᵀF.
        CAIRN_UNROLL
        for (int k = 0; k < 3; ++k) {
            const T change = dot(f[i], f[k]) - dot(before.gradient[i], before.gradient[k]);
            stress = add_scaled(stress, f[k], viscosity * mu * change);
        }
        response.stress.gradient[i] = stress;
    }
    response.stiffness = fma(curvature, cofactor_squared, fma(abs(slope), size * T(Real(kRootOfAThird)), mu));
    return response;
}

}  // namespace cairn::fem
