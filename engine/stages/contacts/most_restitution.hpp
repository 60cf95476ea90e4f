// Newton's law of restitution can make energy, if friction grips in a hit that is off centre (Kane's paradox).
//
// Let K = J·M⁻¹·Jᵀ for the normal row n and the rows of sliding t, and let u be the speeds of approach. Then
//     q = K_tt⁻¹·u_t            is the impulse that stops the slip,
//     u′ = u_n − K_nt·q         is the approach that it leaves, and
//     k = K_nn − K_nt·K_tt⁻¹·K_tn
// is the mobility of the gripped point. To stop it takes an energy of (u′²/k + u_t·q)/2, and to send it off at v gives
// back v²/2k. Friction that is too weak to grip makes at most its share of the difference.
#pragma once

#include "stages/contacts/solved_contact.hpp"

namespace cairn {

/// The greatest restitution with which a pair gains no energy.
template <class Real>
CAIRN_KERNEL Real most_restitution(const SolvedContact<Real>& contact, const Mobility<Real>& mobility,
                                   const Row<Real>& normal, const std::array<Row<Real>, 2>& sliding) {
    struct Tangent {
        Real u, v;
        CAIRN_KERNEL Real operator*(const Tangent& other) const { return fma(u, other.u, v * other.v); }
    };
    const auto& [u, v] = sliding;
    const Real uu = mobility.product(u, u);
    const Real uv = mobility.product(u, v);
    const Real vv = mobility.product(v, v);
    const Real determinant = fma(uu, vv, -uv * uv);
    const Real approach = contact.first_speed(normal);
    if (!(determinant > Real(1e-4) * uu * vv) || !(approach > 0)) return 1;
    const auto solve = [&](const Tangent& t) {
        return Tangent{fma(vv, t.u, -uv * t.v) / determinant, fma(uu, t.v, -uv * t.u) / determinant};
    };

    const Tangent coupling{mobility.product(normal, u), mobility.product(normal, v)};
    const Tangent slip{contact.first_speed(u), contact.first_speed(v)};
    const Tangent stop = solve(slip);
    const Tangent grip = solve(coupling);
    const Real gripped = mobility.product(normal, normal) - coupling * grip;
    const Real left = approach - coupling * stop;
    const Real excess = 1 - fma(gripped, slip * stop, square(left)) / square(approach);
    if (!(excess > 0 && gripped > 0)) return 1;

    // The rows of sliding are scaled so that the normal impulse bounds theirs.
    const Real impulse = (left + approach) / gripped;
    const Tangent needed{fma(-grip.u, impulse, stop.u), fma(-grip.v, impulse, stop.v)};
    return sqrt(1 - lesser(excess, Real(1)) * clamp(impulse / sqrt(needed * needed + kTiny<Real>), Real(0), Real(1)));
}

}  // namespace cairn
