#pragma once

#include "lcp/rows.hpp"

namespace cairn {

/// Scales a row by its relaxed inverse diagonal, so that a sweep needs no division:
/// Ad = ω / (K + cfm), rhs ← Ad·rhs and Adcfm = Ad·cfm, where K = J·M⁻¹·Jᵀ.
template <class Real>
struct ComputeAdcfmB {
    Mobility<Real> mobility;
    Real relaxation;

    /// The row's cfm is `cfm + compliance·K`.
    CAIRN_KERNEL void operator()(Row<Real>& row, Real cfm, Real compliance) const {
        const Real k = mobility.product(row, row);
        scale(row, k, fma(compliance, k, cfm));
    }

    /// A disc's rows share one Ad, or friction would depend on heading. It comes from the larger eigenvalue of their K.
    CAIRN_KERNEL void operator()(Row<Real>& first, Row<Real>& second) const {
        const Real k1 = mobility.product(first, first);
        const Real k2 = mobility.product(second, second);
        const Real mean = greater((k1 + k2) / 2, kTiny<Real>);
        const Real spread = sqrt(square((k1 - k2) / 2 / mean) + square(mobility.product(first, second) / mean));
        scale(first, fma(mean, spread, mean), 0);
        scale(second, fma(mean, spread, mean), 0);
    }

private:
    CAIRN_KERNEL void scale(Row<Real>& row, Real k, Real cfm) const {
        row.ad = k + cfm > 2 * kTiny<Real> ? relaxation / (k + cfm) : Real(0);
        row.adcfm = row.ad * cfm;
        row.rhs *= row.ad;
        row.gap *= row.ad;
    }
};

}  // namespace cairn
