#pragma once

#include "math/scalar.hpp"

namespace cairn {

template <class Real>
struct Sample {
    Real x, value;
};

/// Where a rising function is within `tolerance` of 0, between a sample below and one above. It is false position, with
/// the Illinois rule: an end that is kept twice counts for half.
template <class Real, class Function>
CAIRN_KERNEL Real root_between(Sample<Real> low, Sample<Real> high, Real tolerance, const Function& function) {
    constexpr int kMostTries = 30;
    Real x = low.x;
    for (int tries = 0, last_side = 0; tries < kMostTries && low.value < high.value; ++tries) {
        x = clamp(fma(high.x - low.x, low.value / (low.value - high.value), low.x), low.x, high.x);
        const Real value = function(x);
        if (abs(value) <= tolerance || x == low.x || x == high.x) break;
        const int side = value < 0 ? -1 : 1;
        (side < 0 ? low : high) = {x, value};
        if (side == last_side) (side < 0 ? high : low).value /= 2;
        last_side = side;
    }
    return x;
}

}  // namespace cairn
