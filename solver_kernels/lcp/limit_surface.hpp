// Sliding and twist draw on one supply of friction, since each point that bears resists only the way that it slips.
//
// Let f be the sliding impulse and t the torsional one, each as a share of the most that it could be alone. Coulomb's
// law on a ring of points allows the pairs within a limit surface (Goyal, Ruina and Papadopoulos 1991). This curve is
// within 1.1% of that surface, where the usual ellipse is 11% outside it:
//     (1 + f²)·(1 + t²) = 2
// A contact that slips takes the point at which the curve's normal is (v, w): its speed of sliding, and the speed that
// its twist gives the ring.
#pragma once

#include "math/scalar.hpp"

namespace cairn::limit_surface {

/// From the squares of the sliding impulse, the torsional one, and the most that either could be alone.
template <class T>
CAIRN_KERNEL auto is_outside(T sliding, T torsion, T most) {
    return T(2) * square(most) <= (most + sliding) * (most + torsion);
}

/// The most that t² can be, given f², or the other way round. `used` is from 0 to 1.
template <class T>
CAIRN_KERNEL T left_over(T used) {
    return (T(1) - used) / (T(1) + used);
}

/// f² for a contact that slips, from v² and w². It is a rational fit, exact for v = w and to first order at both ends.
template <class T>
CAIRN_KERNEL T sliding_share(T v_squared, T w_squared) {
    constexpr double kRootOfTwo = 1.4142135623730951;
    const T of_sliding = v_squared * fma(T(2 * kRootOfTwo), v_squared, w_squared);
    const T of_twist = w_squared * fma(T(kRootOfTwo), v_squared, T(4) * w_squared);
    return of_sliding / (of_sliding + of_twist + T(kTiny<double>));
}

}  // namespace cairn::limit_surface
