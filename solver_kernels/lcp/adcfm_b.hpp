#pragma once

#include "lcp/rows.hpp"

namespace cairn {

/// Scales a row by its relaxed inverse diagonal, so that a sweep needs no division:
/// Ad = ω / (K + cfm), rhs ← Ad·rhs and Adcfm = Ad·cfm, where K = J·M⁻¹·Jᵀ.
template <class T>
struct ComputeAdcfmB {
    Mobility<T> mobility;
    T relaxation;

    /// The row's cfm is `cfm + compliance·K`.
    CAIRN_KERNEL void operator()(Row<T>& row, T cfm, T compliance) const {
        const T k = mobility.product(row, row);
        scale(row, k, fma(compliance, k, cfm));
    }

    /// A disc's rows share one Ad, or friction would depend on heading. It comes from the larger eigenvalue of their K.
    CAIRN_KERNEL void operator()(Row<T>& first, Row<T>& second) const {
        const T k1 = mobility.product(first, first);
        const T k2 = mobility.product(second, second);
        const T mean = greater((k1 + k2) / 2, T(kTiny<double>));
        const T spread = sqrt(square((k1 - k2) / 2 / mean) + square(mobility.product(first, second) / mean));
        scale(first, fma(mean, spread, mean), 0);
        scale(second, fma(mean, spread, mean), 0);
    }

private:
    CAIRN_KERNEL void scale(Row<T>& row, T k, T cfm) const {
        row.ad = select(k + cfm > T(2 * kTiny<double>), relaxation / greater(k + cfm, T(kTiny<double>)), T(0));
        row.adcfm = row.ad * cfm;
        row.rhs *= row.ad;
        row.gap *= row.ad;
    }
};

}  // namespace cairn
