// Constraint rows. With impulses λ the problem is (J·M⁻¹·Jᵀ + diag(cfm))·λ = rhs + w, where λ is within its bounds and
// complementary to w.
#pragma once

#include "compute/intrinsics.hpp"
#include "lcp/block.hpp"
#include "lcp/bodies.hpp"

namespace cairn {

/// A row in registers. `T` is a scalar, or a SIMD lane type.
template <class T>
struct Row {
    Spatial<T> a, b;  // the Jacobian; ComputeInvMJT whitens it
    T rhs;            // the speed to reach; ComputeAdcfmB multiplies it by `ad`
    T gap;            // the error in position, which is multiplied likewise
    T lambda;
    T ad, adcfm;

    /// J·v
    CAIRN_KERNEL T speed(const Spatial<T>& of_a, const Spatial<T>& of_b) const {
        return (dot(a.linear, of_a.linear) + dot(b.linear, of_b.linear)) + spin(of_a, of_b);
    }

    /// The same, for a row with no linear part.
    CAIRN_KERNEL T spin(const Spatial<T>& of_a, const Spatial<T>& of_b) const {
        return dot(a.angular, of_a.angular) + dot(b.angular, of_b.angular);
    }

    /// Takes a multiple of another slim row's equation from this one's.
    CAIRN_KERNEL void subtract(const Row& other, T share) {
        a = {add_scaled(a.linear, other.a.linear, -share), add_scaled(a.angular, other.a.angular, -share)};
        b = {-a.linear, add_scaled(b.angular, other.b.angular, -share)};
        rhs = fma(-share, other.rhs, rhs);
        gap = fma(-share, other.gap, gap);
    }

    /// The same equation, measured the other way.
    [[nodiscard]] CAIRN_KERNEL Row reversed() const {
        return {{-a.linear, -a.angular}, {-b.linear, -b.angular}, -rhs, -gap, -lambda, ad, adcfm};
    }
};

/// How easily a block moves its bodies. A block that has one nth of a hub's mass moves it n times as easily.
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

/// Rows by columns. A slim row, whose linear parts are opposite, stores only that of body a.
template <class Real>
struct Rows {
    Vector4<Real>* linear;     // w: adcfm
    Vector4<Real>* angular_a;  // w: ad
    Vector4<Real>* angular_b;  // w: rhs
    Vector4<Real>* linear_b;   // wide rows only
    Real* gap;
    Real* lambda;
    RowBounds<Real>* bounds;  // not for a contact, nor for a block's leading rows

    CAIRN_KERNEL Row<Real> load(std::ptrdiff_t i, bool wide = false) const {
        Row<Real> row = slim(i, linear[i], angular_a[i], angular_b[i]);
        if (wide) row.b.linear = linear_b[i].xyz();
        return row;
    }

    /// A slim row, for a sweep. The cache is left to the bodies, which every colour reads.
    CAIRN_KERNEL Row<Real> stream(std::ptrdiff_t i) const {
        return slim(i, load_once(linear[i]), load_once(angular_a[i]), load_once(angular_b[i]));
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

}  // namespace cairn
