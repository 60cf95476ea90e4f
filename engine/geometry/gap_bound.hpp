// A lower bound on a gap through time, which lets conservative advancement take long steps past spinning bodies.
#pragma once

#include "math/scalar.hpp"

namespace cairn {

/// Bounds the gap along a fixed axis through a span of time, from the gaps at its two ends. Spin moves each point on a
/// circle, so the gap sags below the straight line between them by no more than a parabola does. With s the share of
/// the span, from 0 to 1:
///   gap(s) ≥ first + (last − first)·s − bend·s·(1 − s) = first − slope·s + bend·s²
template <class Real>
struct GapBound {
    Real first, last;  // the gaps at s = 0 and s = 1
    Real bend;         // half of the greatest centripetal acceleration, times the square of the span

    /// The parabola's minimum over the span.
    [[nodiscard]] CAIRN_KERNEL Real least() const {
        if (slope() >= 2 * bend) return lesser(first, last);
        return slope() <= 0 ? first : first - square(slope()) / (4 * bend);
    }

    /// The share of the span for which the gap surely stays above `gap`: the s at which the parabola first falls to it.
    /// `gap` is between `least()` and `first`.
    [[nodiscard]] CAIRN_KERNEL Real share_above(Real gap) const {
        const Real drop = first - gap;
        return 2 * drop / (slope() + sqrt(greater(fma(-4 * bend, drop, square(slope())), Real(0))));
    }

private:
    [[nodiscard]] CAIRN_KERNEL Real slope() const { return first - last + bend; }
};

}  // namespace cairn
