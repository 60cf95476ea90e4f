// What every collision method takes and gives: two parts in one frame, and their separation.
#pragma once

#include "geometry/collision/core.hpp"

namespace cairn::geometry {

/// Two parts in the frame where all the work is done: b's axes, with the origin at a's centre.
template <class Real>
struct ConvexPair {
    ColliderView<Real> table;
    Core<Real> a, b;
    Matrix3<Real> a_axes;
    Vector3<Real> b_centre;
    Real thickness;  // the lesser inner radius: the scale by which an overlap is deep or two points are close
    Real tolerance;  // lengths that differ by less count as equal

    CAIRN_KERNEL Real radii() const { return a.radius + b.radius; }
    CAIRN_KERNEL bool has_cylinder() const { return a.kind == ShapeKind::Cylinder || b.kind == ShapeKind::Cylinder; }

    /// The support point of a's core towards b. `normal` points from b towards a, so this is along −normal.
    CAIRN_KERNEL Vector3<Real> support_of_a(const Vector3<Real>& normal) const {
        return a_axes * support(table, a, transposed_times(a_axes, -normal));
    }

    /// The support point of b's core towards a, along `normal`.
    CAIRN_KERNEL Vector3<Real> support_of_b(const Vector3<Real>& normal) const {
        return b_centre + support(table, b, normal);
    }
};

template <class Real>
CAIRN_KERNEL ConvexPair<Real> make_convex_pair(const ColliderView<Real>& table, const Part<Real>& a,
                                               const Part<Real>& b, const Transform<Real>& a_in_b) {
    constexpr Real kRelativeTolerance = sizeof(Real) == 4 ? Real(1e-5) : Real(1e-8);
    const bool on_mesh = b.collider.kind == ShapeKind::Mesh;
    const Real size = on_mesh ? a.collider.outer_radius : lesser(a.collider.outer_radius, b.collider.outer_radius);
    return {table,
            core_of(table, a),
            core_of(table, b),
            to_matrix(a_in_b.rotation),
            -a_in_b.position,
            on_mesh ? a.collider.inner_radius : lesser(a.collider.inner_radius, b.collider.inner_radius),
            kRelativeTolerance * size};
}

/// How much of a Separation is proved.
enum class Found : int {
    Guess,         // the normal is only a starting point for GJK
    Axis,          // the normal and the gap hold
    AxisAndPoint,  // and so does the witness point
};

/// The axis along which two parts are furthest apart, or penetrate least.
template <class Real>
struct Separation {
    Vector3<Real> normal;  // unit, from b towards a
    Real gap;              // between the surfaces, along the normal; negative for an overlap
    Vector3<Real> point;   // the witness point: the point of a's core where the gap is least
    Found found;
};

/// The direction in which to separate two shapes when their geometry suggests none.
template <class Real>
CAIRN_KERNEL Vector3<Real> hint_or_up(const Vector3<Real>& hint) {
    return length_squared(hint) > 0 ? hint : unit_axis<Real>(1);
}

}  // namespace cairn::geometry
