// Separating axes in closed form for when part b is a box: one face of it, and the separating axis test (SAT) of two
// boxes. Whatever these cannot prove is returned as Found::Guess, for GJK to start from.
#pragma once

#include "geometry/collision/round_pairs.hpp"

namespace cairn::geometry {

/// Tries the face of b that is closest to a's centre. Its normal is the answer if a's support point projects inside
/// that face and, when it has sunk in, is no closer to any other face. That is the usual case on a floor or against a
/// wall.
template <class Real>
CAIRN_KERNEL Separation<Real> separate_by_box_face(const ConvexPair<Real>& pair, const Vector3<Real>& hint,
                                                   Real margin) {
    const Vector3<Real>& half = pair.b.half_extents;
    const Vector3<Real> normal = nearest_box_face(half, -pair.b_centre, hint * pair.tolerance);
    const Vector3<Real> lowest = pair.support_of_a(normal);
    const Real gap = dot(normal, lowest - (pair.b_centre + with_signs_of(half, normal)));
    const Vector3<Real> on_face = add_scaled(lowest, normal, -greater(gap, Real(0))) - pair.b_centre;
    const bool over_face = greatest_of(abs_each(on_face) - half) <= lesser(gap, Real(0)) + pair.tolerance;
    return {normal, gap, lowest, over_face ? Found::AxisAndPoint : gap > margin ? Found::Axis : Found::Guess};
}

/// Crops a box that is much larger than a to the region near a, which gives the same gap and normal but has no distant
/// corners to cost precision. Returns true if it did. An axis that separates a from the cropped box may then not
/// separate it from the whole, so the search must not stop early.
template <class Real>
CAIRN_KERNEL bool crop_box(ConvexPair<Real>& pair, Real outer_radius_of_a) {
    const Vector3<Real> half = pair.b.half_extents;
    if (greatest_of(half) < 8 * outer_radius_of_a) return false;
    const Vector3<Real> nearest = -outside_box(half, -pair.b_centre);
    const Real depth_of_centre = greater(least_of(half - abs_each(pair.b_centre)), Real(0));
    const Vector3<Real> half_window = splat(fma(Real(3), outer_radius_of_a, depth_of_centre));
    const Vector3<Real> low = greater_each(pair.b_centre - half, nearest - half_window);
    const Vector3<Real> high = lesser_each(pair.b_centre + half, nearest + half_window);
    pair.b_centre = (low + high) * Real(0.5);
    pair.b.half_extents = (high - low) * Real(0.5);
    return true;
}

/// Keeps the axis of greatest gap among those that it is offered. Near ties go to the preferred kind of axis and to the
/// one that agrees with the hint, so that rounding does not change the normal from step to step.
template <class Real>
struct BestBoxAxis {
    Vector3<Real> offset;  // from b's centre to a's
    Vector3<Real> hint;
    Real tie_width;  // gaps that differ by about this much are tied
    Vector3<Real> normal{};
    Real gap = -kHuge<Real>;         // along `normal`
    Real score = -kHuge<Real>;       // that gap, with the bonuses that break ties
    Real widest_gap = -kHuge<Real>;  // along any axis so far, chosen or not

    /// `axis` is a unit vector of either sign, and `projected_radii` the sum of the boxes' half widths along it.
    /// `preference` is a bonus in tie widths: 2 for a face of b, 1 for a face of a, and 0 for a pair of edges.
    CAIRN_KERNEL void offer(const Vector3<Real>& axis, Real projected_radii, Real preference) {
        const Real along = dot(axis, offset);
        const Real agreement = dot(axis, hint);
        const Real side = fma(agreement, tie_width, 2 * along) < 0 ? Real(-1) : Real(1);
        const Real its_gap = fma(side, along, -projected_radii);
        const Real its_score = fma(fma(side * agreement, Real(0.5), preference), tie_width, its_gap);
        widest_gap = greater(widest_gap, its_gap);
        if (its_score <= score) return;
        normal = axis * side;
        gap = its_gap;
        score = its_score;
    }
};

/// For boxes that are `gap` apart along `normal`, looks for a witness point: a point of a that lies on b once b is
/// moved across the gap. That proves the gap to be their distance. Without one the result is only a guess.
template <class Real>
CAIRN_KERNEL Separation<Real> with_box_witness(const ConvexPair<Real>& pair, const Vector3<Real>& normal, Real gap) {
    const Vector3<Real>& a_half = pair.a.half_extents;
    const Vector3<Real>& b_half = pair.b.half_extents;
    const Matrix3<Real>& axes = pair.a_axes;
    const Vector3<Real> down = transposed_times(axes, -normal);
    const Vector3<Real> lowest = axes * with_signs_of(a_half, down);
    const Vector3<Real> raised_b = add_scaled(pair.b_centre, normal, gap);
    const Vector3<Real> highest = raised_b + with_signs_of(b_half, normal);

    // For a face of b, try a's support corner, and for a face of a, try b's. If the normal is neither box's face
    // normal, try the point where their support edges cross.
    Vector3<Real> point = greatest_of(abs_each(normal)) == 1 ? lowest : highest;
    if (greater(greatest_of(abs_each(normal)), greatest_of(abs_each(down))) < 1 - 8 * kEpsilon<Real>) {
        const Vector3<Real> a_edge = axes * unit_axis<Real>(greatest_axis(-abs_each(down)));
        const Vector3<Real> across_b_edge = cross(normal, unit_axis<Real>(greatest_axis(-abs_each(normal))));
        const Real rate = dot(a_edge, across_b_edge);
        if (square(rate) > kEpsilon<Real>)
            point = add_scaled(lowest, a_edge, dot(highest - lowest, across_b_edge) / rate);
    }
    // A corner that overhangs a parallel face is moved back over it.
    point -= outside_box(b_half, point - raised_b);
    point -= axes * outside_box(a_half, transposed_times(axes, point));
    const bool proven = length_squared(outside_box(b_half, point - raised_b)) <= square(pair.tolerance);
    return {normal, gap, point, proven ? Found::AxisAndPoint : Found::Guess};
}

/// SAT with the fifteen axes of two boxes: six face normals and nine cross products of edges. It is exact for an
/// overlap. For boxes that are apart it misses the cases where a corner is closest to an edge or a corner, and the
/// result is then a guess, unless the gap is already more than `stop_gap`.
template <class Real>
CAIRN_KERNEL Separation<Real> separate_boxes(const ConvexPair<Real>& pair, const Vector3<Real>& hint, Real stop_gap) {
    constexpr Real kTie = Real(4e-4);       // of the thickness
    constexpr Real kParallel = Real(1e-5);  // the squared sine below which two edges have no axis of their own
    const Vector3<Real>& a_half = pair.a.half_extents;
    const Vector3<Real>& b_half = pair.b.half_extents;
    const Matrix3<Real>& axes = pair.a_axes;
    BestBoxAxis<Real> best{-pair.b_centre, hint, kTie * pair.thickness};

    const Vector3<Real> a_projected_radii =
        Matrix3<Real>{abs_each(axes.x), abs_each(axes.y), abs_each(axes.z)} * a_half;
    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) {
        const Vector3<Real> a_axis = i == 0 ? axes.x : i == 1 ? axes.y : axes.z;
        best.offer(unit_axis<Real>(i), a_projected_radii[i] + b_half[i], 2);
        best.offer(a_axis, a_half[i] + dot(abs_each(a_axis), b_half), 1);
    }
    if (best.gap > stop_gap) return {best.normal, best.gap, {}, Found::Axis};

    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) {
        const Vector3<Real> edge = i == 0 ? axes.x : i == 1 ? axes.y : axes.z;
        CAIRN_UNROLL
        for (int j = 0; j < 3; ++j) {
            const Vector3<Real> crossed = j == 0   ? Vector3<Real>{0, -edge.z, edge.y}
                                          : j == 1 ? Vector3<Real>{edge.z, 0, -edge.x}
                                                   : Vector3<Real>{-edge.y, edge.x, 0};
            const Vector3<Real> b_axis{axes.x[j], axes.y[j], axes.z[j]};  // in a's frame
            const int u = (i + 1) % 3;
            const int v = (i + 2) % 3;
            const Real projected_radii =
                fma(a_half[u], abs(b_axis[v]), fma(a_half[v], abs(b_axis[u]), dot(abs_each(crossed), b_half)));
            // This gap is scaled by the sine. Comparing signed squares spares the square root for the many axes that
            // cannot win.
            const Real gap = abs(dot(crossed, pair.b_centre)) - projected_radii;
            const Real sine_squared = length_squared(crossed);
            if (sine_squared < kParallel || gap * abs(gap) <= best.gap * abs(best.gap) * sine_squared) continue;
            const Real scale = 1 / sqrt(sine_squared);
            best.offer(crossed * scale, projected_radii * scale, 0);
        }
    }
    if (best.widest_gap <= pair.tolerance || best.gap > stop_gap) return {best.normal, best.gap, {}, Found::Axis};
    return with_box_witness(pair, best.normal, best.gap);
}

}  // namespace cairn::geometry
