#pragma once

#include "math/scalar.hpp"

namespace cairn {

/// The least that the gap along a fixed axis can be, through a span of time whose two ends are known. Spin moves each
/// point on a circle, so the gap sags below its chord by no more than a parabola does.
template <class Real>
struct GapBound {
    Real first, last;
    Real bend;  // half of the greatest centripetal acceleration, times the square of the span

    [[nodiscard]] CAIRN_KERNEL Real least() const {
        if (slope() >= 2 * bend) return lesser(first, last);
        return slope() <= 0 ? first : first - square(slope()) / (4 * bend);
    }

    /// The share of the span for which the gap surely stays above `gap`, which is between `least()` and `first`.
    [[nodiscard]] CAIRN_KERNEL Real share_above(Real gap) const {
        const Real drop = first - gap;
        return 2 * drop / (slope() + sqrt(greater(fma(-4 * bend, drop, square(slope())), Real(0))));
    }

private:
    [[nodiscard]] CAIRN_KERNEL Real slope() const { return first - last + bend; }
};

}  // namespace cairn
