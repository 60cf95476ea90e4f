// The energy of a cell's hourglass modes, which are what bends and twists it. Integrated as they stand, they would
// lock: a trilinear cell can't bend without shearing, or without changing its volume here and there. So each strain
// that they make is first relaxed by the incompatible modes 1 − ξᵢ² (Wilson and others 1973), and by their products
// with the other ξ (Simo and Rifai 1990). In a cube that has a closed form. With gₖ = Fᵀhₖ, which no rotation changes,
//
//   6Ψ = μ Σ|hₖ|² + μ(Σ gₖₖ)² + Σᵢ<ₖ [μ(gᵢₖ² + gₖᵢ²) + λ′(gᵢₖ + gₖᵢ)²] + ⅓(E + 2μ)|h₃|²
//
// for i and k below 3. λ′ = 2μλ/(λ + 2μ) is Lamé's λ for plane stress, and E is Young's modulus. Neither grows as the
// material becomes incompressible. The terms in h, rather than g, still act in a cell that is crushed flat.
#pragma once

#include "fem/material.hpp"

namespace cairn::fem {

template <class T>
CAIRN_KERNEL Vector3<T> in_material_frame(const Modes<T>& shape, int k) {
    const Vector3<T>& h = shape.hourglass[k];
    return {dot(shape.gradient[0], h), dot(shape.gradient[1], h), dot(shape.gradient[2], h)};
}

/// Adds the hourglass modes' stresses to those of the centre.
template <class T>
CAIRN_KERNEL void add_hourglass(const Elasticity<ScalarOf<T>>& material, const Modes<T>& now, const Modes<T>& before,
                                Response<T>& response) {
    using Real = ScalarOf<T>;
    const Real lambda = material.lambda, mu = material.mu;
    const Real youngs_modulus = mu * (3 * lambda + 2 * mu) / (lambda + mu);
    const T shear = mu / 3, plane = 2 * mu * lambda / (lambda + 2 * mu) / 3, warp = (youngs_modulus + 2 * mu) / 9;

    std::array<Vector3<T>, 4> viscous, g;
    CAIRN_UNROLL
    for (int k = 0; k < 4; ++k) {
        g[k] = in_material_frame(now, k);
        viscous[k] = (g[k] - in_material_frame(before, k)) * T(Real(kViscosity));
        g[k] += viscous[k];
    }
    const T twist = shear * (g[0].x + g[1].y + g[2].z);
    const auto moment = [&](int k, int i) { return i == k ? twist : fma(plane, g[k][i] + g[i][k], shear * g[k][i]); };

    T hourglass_squared = T(0), moment_squared = T(0);
    CAIRN_UNROLL
    for (int k = 0; k < 4; ++k) {
        const Vector3<T>& h = now.hourglass[k];
        const T modulus = k < 3 ? shear : warp;
        Vector3<T> by_g = viscous[k] * modulus;  // ∂Ψ/∂gₖ
        if (k < 3) by_g += {moment(k, 0), moment(k, 1), moment(k, 2)};
        response.stress.hourglass[k] = h * modulus;
        CAIRN_UNROLL
        for (int i = 0; i < 3; ++i) {
            response.stress.hourglass[k] = add_scaled(response.stress.hourglass[k], now.gradient[i], by_g[i]);
            response.stress.gradient[i] = add_scaled(response.stress.gradient[i], h, by_g[i]);
        }
        hourglass_squared += length_squared(h);
        moment_squared += length_squared(by_g);
    }

    const T greatest = greater(T(3) * shear, fma(T(2), plane, shear));  // eigenvalue of ∂²Ψ/∂g²
    response.stiffness = greater(response.stiffness, fma(greatest, stretch_squared(now), shear)) +
                         fma(greatest, hourglass_squared, sqrt(moment_squared));
}

}  // namespace cairn::fem
