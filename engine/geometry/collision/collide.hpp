// The contact geometry of two convex parts. Part a is never a triangle. docs/collision-geometry.md has the methods.
#pragma once

#include "geometry/collision/axis_search.hpp"
#include "geometry/collision/box_pairs.hpp"
#include "geometry/collision/pair_kind.hpp"
#include "geometry/collision/patch.hpp"
#include "geometry/collision/triangle_pairs.hpp"

namespace cairn {

/// A point of the part that is furthest along a direction, in the part's own frame.
template <class Real>
CAIRN_KERNEL Vector3<Real> support_point(const ColliderView<Real>& table, const Part<Real>& part,
                                         const Vector3<Real>& unit_direction) {
    const geometry::Core<Real> core = geometry::core_of(table, part);
    return add_scaled(geometry::support(table, core, unit_direction), unit_direction, core.radius);
}

/// The separation along one axis, given in b's axes and from b towards a.
template <class Real>
CAIRN_KERNEL Real gap_along(const ColliderView<Real>& table, const Part<Real>& a, const Part<Real>& b,
                            const Transform<Real>& a_in_b, const Vector3<Real>& unit_axis) {
    const geometry::Core<Real> a_core = geometry::core_of(table, a);
    const geometry::Core<Real> b_core = geometry::core_of(table, b);
    const Vector3<Real> towards_b = unrotate(a_in_b.rotation, -unit_axis);
    const Real to_centre = dot(unit_axis, a_in_b.position - geometry::support(table, b_core, unit_axis));
    return to_centre - dot(towards_b, geometry::support(table, a_core, towards_b)) - (a_core.radius + b_core.radius);
}

/// How two parts lie, short of their points of contact.
template <class Real>
struct Approach {
    geometry::ConvexPair<Real> pair;
    geometry::Separation<Real> separation;  // from which the points are made
    geometry::Separation<Real> exact;       // the same, before a mesh's bumps are taken out
    /// No point of a is nearer to b along this normal. They differ from the separation's only at a mesh's edge.
    Vector3<Real> normal;
    Real gap;

    /// Up to four points whose gaps are at most `margin`.
    [[nodiscard]] CAIRN_KERNEL ContactPatch<Real> patch(Real margin) const {
        ContactPatch<Real> made{};
        if (separation.gap <= margin) made = geometry::make_patch(pair, separation, margin);
        return made.count > 0 ? made : ContactPatch<Real>{normal, gap, 0, false, {}};
    }
};

/// The search stops at any gap that is past `margin`. `hint` is the pair's last unit normal, or zero. It makes the
/// search shorter, settles ties, and is the direction in which coincident shapes part.
template <class Real>
CAIRN_KERNEL Approach<Real> approach(const ColliderView<Real>& table, const Part<Real>& a, const Part<Real>& b,
                                     const Transform<Real>& a_in_b, Real margin, const Vector3<Real>& hint) {
    using namespace geometry;
    const PairKind kind = pair_kind(a.collider.kind, b.collider.kind);
    const bool on_mesh = b.collider.kind == ShapeKind::Mesh;
    ConvexPair<Real> pair = place(table, a, b, a_in_b);
    Separation<Real> separation{};
    Real far = margin;

    if (on_mesh) {
        separation = separate_by_triangle_face(pair, margin);
    } else if (kind == PairKind::Round || kind == PairKind::CapsuleBox) {
        separation = separate_round(pair, hint);
    } else if (b.collider.kind == ShapeKind::Box) {
        separation = separate_by_box_face(pair, hint, margin);
        if (separation.found == Found::Guess && crop_box(pair, a.collider.outer_radius)) far = kHuge<Real>;
        if (separation.found == Found::Guess && kind == PairKind::BoxBox) separation = separate_boxes(pair, hint, far);
    } else {
        separation = {unit_or(a_in_b.position, hint_or_up(hint)), -kHuge<Real>, {}, Found::Guess};
    }

    const bool at_mesh_edge = on_mesh && separation.found == Found::Guess;
    const Separation<Real> first = separation;
    if (separation.found == Found::Guess) {
        Start<Real> start = length_squared(hint) > 0 ? Start<Real>::good(hint) : Start<Real>::rough(separation.normal);
        if (kind == PairKind::BoxBox) start = Start<Real>::good(separation.normal);
        separation =
            kind == PairKind::Round ? separate_sphere_from_edges(pair) : search_axis(pair, start, hint, first.gap, far);
    }
    if (!at_mesh_edge || !(separation.gap <= margin))
        return {pair, separation, separation, separation.normal, separation.gap};

    // Where the contact proves to be a neighbouring triangle's, a sweep must see no edge either. The face is then the
    // separating axis, unless its plane cuts well into a.
    const Separation<Real> smooth = without_bump(pair, separation, first);
    const bool by_face = smooth.found != Found::AxisAndPoint && first.gap > -pair.thickness / 4;
    const Separation<Real> bound = smooth.found == Found::AxisAndPoint ? smooth : separation;
    return {pair, smooth, separation, by_face ? first.normal : bound.normal, by_face ? first.gap : bound.gap};
}

template <class Real>
CAIRN_KERNEL ContactPatch<Real> collide(const ColliderView<Real>& table, const Part<Real>& a, const Part<Real>& b,
                                        const Transform<Real>& a_in_b, Real margin, const Vector3<Real>& hint) {
    return approach(table, a, b, a_in_b, margin, hint).patch(margin);
}

}  // namespace cairn
