// Constraint rows. A row is one scalar constraint C on two bodies, with the rate Ċ = J·v. If v₀ is the velocity
// without the impulses λ, the problem is
//     (J·M⁻¹·Jᵀ + diag(cfm))·λ = rhs − J·v₀ + w,
// where each λ is within its bounds, and w is 0 unless λ is at one. The names are those of ODE's quickstep:
//     cfm    constraint force mixing, which makes a row soft
//     K      J·M⁻¹·Jᵀ of one row: the inverse of its effective mass
//     Ad     ω / (K + cfm), where ω is the over-relaxation
//     Adcfm  Ad·cfm
// A row is slim if the linear parts of its J are opposite, as they are for contacts and most joints. If not, it is
// wide.
#pragma once

#include "compute/intrinsics.hpp"
#include "lcp/block.hpp"
#include "lcp/bodies.hpp"

namespace cairn {

/// A row in registers. `T` is a scalar, or a SIMD lane type.
template <class T>
struct Row {
    Spatial<T> a, b;  // the Jacobian; ComputeInvMJT whitens it
    T rhs;            // the target for J·v; ComputeAdcfmB multiplies it by `ad`
    T gap;            // C, the error in position, which is multiplied likewise
    T lambda;
    T ad, adcfm;

    /// J·v
    CAIRN_KERNEL T speed(const Spatial<T>& of_a, const Spatial<T>& of_b) const {
        return (dot(a.linear, of_a.linear) + dot(b.linear, of_b.linear)) + angular_speed(of_a, of_b);
    }

    /// The same, for a row with no linear part.
    CAIRN_KERNEL T angular_speed(const Spatial<T>& of_a, const Spatial<T>& of_b) const {
        return dot(a.angular, of_a.angular) + dot(b.angular, of_b.angular);
    }
};

/// M⁻¹ of a block's two bodies, for whitened velocities. A block that has one nth of a hub's mass sees n times its M⁻¹.
template <class T>
struct alignas(Vector4<T>) Mobility {
    T linear_a, linear_b;    // 1/mass
    T angular_a, angular_b;  // 1/inertia, which is 1 when whitened

    /// J₁·M⁻¹·J₂ᵀ
    CAIRN_KERNEL T product(const Row<T>& p, const Row<T>& q) const {
        return fma(linear_a, dot(p.a.linear, q.a.linear), angular_a * dot(p.a.angular, q.a.angular)) +
               fma(linear_b, dot(p.b.linear, q.b.linear), angular_b * dot(p.b.angular, q.b.angular));
    }
};

template <class Real>
struct alignas(16) RowBounds {
    Real lower, upper;
    /// Unless negative, the row of the same block whose |λ| multiplies the bounds.
    int friction_index;
};

/// The stored rows. A slim row stores the linear part of body a only.
template <class Real, Access kAccess = Access::Write>
struct Rows {
    Column<Vector4<Real>, kAccess> linear;     // w: adcfm
    Column<Vector4<Real>, kAccess> angular_a;  // w: ad
    Column<Vector4<Real>, kAccess> angular_b;  // w: rhs
    Column<Vector4<Real>, kAccess> linear_b;   // wide rows only
    Column<Real, kAccess> gap;
    Column<Real, kAccess> lambda;
    Column<RowBounds<Real>, kAccess> bounds;  // not for a contact, nor for a block's leading rows

    CAIRN_KERNEL Real ad(std::ptrdiff_t i) const { return angular_a[i].w; }
    CAIRN_KERNEL Real adcfm(std::ptrdiff_t i) const { return linear[i].w; }

    CAIRN_KERNEL Row<Real> load(std::ptrdiff_t i, bool wide = false) const {
        Row<Real> row = slim(i, linear[i], angular_a[i], angular_b[i]);
        if (wide) row.b.linear = linear_b[i].xyz();
        return row;
    }

    /// Loads a slim row past the cache. A sweep reads each row once, so the cache is better left to the bodies.
    CAIRN_KERNEL Row<Real> stream(std::ptrdiff_t i) const {
        return slim(i, load_streaming(linear[i]), load_streaming(angular_a[i]), load_streaming(angular_b[i]));
    }

    CAIRN_KERNEL Row<Real> slim(std::ptrdiff_t i, Vector4<Real> n, Vector4<Real> a, Vector4<Real> b) const {
        return {{n.xyz(), a.xyz()}, {-n.xyz(), b.xyz()}, b.w, gap[i], lambda[i], a.w, n.w};
    }

    CAIRN_KERNEL void prefetch(std::ptrdiff_t i) const {
        cairn::prefetch(linear + i);
        cairn::prefetch(angular_a + i);
        cairn::prefetch(angular_b + i);
        cairn::prefetch(gap + i);
        cairn::prefetch(lambda + i);
    }

    CAIRN_KERNEL void store(std::ptrdiff_t i, const Row<Real>& row, bool wide = false) const {
        linear[i] = pack(row.a.linear, row.adcfm);
        angular_a[i] = pack(row.a.angular, row.ad);
        angular_b[i] = pack(row.b.angular, row.rhs);
        if (wide) linear_b[i] = pack(row.b.linear);
        gap[i] = row.gap;
        lambda[i] = row.lambda;
    }
};

template <class Real>
using ConstRows = Rows<Real, Access::Read>;

}  // namespace cairn
