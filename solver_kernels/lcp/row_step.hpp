// The arithmetic of one row's step. It has no branches, so `T` can be a scalar or a SIMD lane type.
#pragma once

#include "lcp/rows.hpp"

namespace cairn {

/// The velocities of a block's two bodies, while it is being solved.
template <class T>
struct BodyPair {
    Spatial<T> a, b;
    Mobility<T> mobility;

    /// Sets a row's λ, and adds M⁻¹Jᵀ times the change to the velocities.
    CAIRN_KERNEL void apply_impulse(Row<T>& row, T lambda) {
        const T change = lambda - row.lambda;
        a.linear = add_scaled(a.linear, row.a.linear, change * mobility.linear_a);
        b.linear = add_scaled(b.linear, row.b.linear, change * mobility.linear_b);
        apply_angular_impulse(row, lambda);
    }

    /// The same, for a row with no linear part.
    CAIRN_KERNEL void apply_angular_impulse(Row<T>& row, T lambda) {
        const T change = lambda - row.lambda;
        a.angular = add_scaled(a.angular, row.a.angular, change * mobility.angular_a);
        b.angular = add_scaled(b.angular, row.b.angular, change * mobility.angular_b);
        row.lambda = lambda;
    }
};

/// λ + rhs − Adcfm·λ − Ad·J·v, before clamping.
template <class T>
CAIRN_KERNEL T unclamped(const Row<T>& row, T speed) {
    return fma(-row.ad, speed, fma(-row.adcfm, row.lambda, row.lambda) + row.rhs);
}

/// A spring and damper as a row's cfm and bias (Catto 2011). Frequency is in radians a second.
template <class T>
struct Softness {
    T rate;        // ERP/h, in 1/s: a soft row's bias is −rate·C
    T compliance;  // cfm/K

    CAIRN_KERNEL static Softness of(T frequency, T damping_ratio, T h) {
        const T a = fma(h, frequency, 2 * damping_ratio);
        return {frequency / a, T(1) / (h * frequency * a)};
    }

    [[nodiscard]] CAIRN_KERNEL Softness for_contact(const Block& block) const {
        return {rate, compliance * T(block.softening())};
    }
};

/// Adds to a normal row's right-hand side the bias that one sweep calls for.
///   - In a soft sweep, the row is a spring that closes its gap C at the speed −rate·C, up to `max_speed`.
///   - In a relaxing sweep, it is rigid and has no bias. That takes the spring's push back out of the velocities.
///   - In both, a row whose gap is still open is speculative: it is rigid, with the bias −C/h, so the gap may
///     close within the substep, and no more.
/// A row is stored soft, with Ad = 1/(K·(1 + compliance)). To make it rigid, that factor is taken out again.
template <class T>
struct SoftBias {
    bool soft;
    T inverse_substep;
    T max_speed;
    Softness<T> softness;

    CAIRN_KERNEL void operator()(Row<T>& row) const {
        const auto open = row.gap > T(0);
        const auto rigid = open || !soft;
        const T bias = soft ? lesser(-row.gap * softness.rate, max_speed * row.ad) : T(0);
        const T stiffen = select(rigid && row.adcfm > T(0), T(1) + softness.compliance, T(1));
        row.rhs = (row.rhs + select(open, -row.gap * inverse_substep, bias)) * stiffen;
        row.ad = row.ad * stiffen;
        row.adcfm = select(rigid, T(0), row.adcfm);
    }
};

/// Scales (x, y) back onto the disc of this radius, if it lies outside.
template <class T>
CAIRN_KERNEL void clamp_to_disc(T& x, T& y, T radius) {
    const T size = sqrt(fma(x, x, y * y));
    const T scale = select(size > radius, radius / greater(size, T(kTiny<double>)), T(1));
    x = x * scale;
    y = y * scale;
}

}  // namespace cairn
