// Closed forms for when b is a box.
#pragma once

#include "geometry/collision/round_pairs.hpp"

namespace cairn::geometry {

/// Tries the face nearest to a's centre. It is the answer if a's lowest point is over that face, and no nearer to any
/// other: the usual case on a floor or against a wall.
template <class Real>
CAIRN_KERNEL Separation<Real> separate_by_box_face(const ConvexPair<Real>& pair, const Vector3<Real>& hint,
                                                   Real margin) {
    const Vector3<Real>& half = pair.b.half_extents;
    const Vector3<Real> normal = nearest_box_face(half, -pair.b_centre, hint * pair.tolerance);
    const Vector3<Real> lowest = pair.lowest_of_a(normal);
    const Real gap = dot(normal, lowest - (pair.b_centre + signed_like(half, normal)));
    const Vector3<Real> on_face = add_scaled(lowest, normal, -greater(gap, Real(0))) - pair.b_centre;
    const bool over_face = greatest_of(abs_each(on_face) - half) <= lesser(gap, Real(0)) + pair.tolerance;
    return {normal, gap, lowest, over_face ? Found::AxisAndPoint : gap > margin ? Found::Axis : Found::Guess};
}

/// Cuts a box that is much larger than a down to the piece near a, which has the same gap and normal but no far corners
/// to cost precision. True if it did: an axis that parts a from that piece may then not part it from the whole.
template <class Real>
CAIRN_KERNEL bool crop_box(ConvexPair<Real>& pair, Real outer_radius_of_a) {
    const Vector3<Real> half = pair.b.half_extents;
    if (greatest_of(half) < 8 * outer_radius_of_a) return false;
    const Vector3<Real> nearest = -outside_box(half, -pair.b_centre);
    const Real buried = greater(least_of(half - abs_each(pair.b_centre)), Real(0));
    const Vector3<Real> reach = splat(fma(Real(3), outer_radius_of_a, buried));
    const Vector3<Real> low = greater_each(pair.b_centre - half, nearest - reach);
    const Vector3<Real> high = lesser_each(pair.b_centre + half, nearest + reach);
    pair.b_centre = (low + high) * Real(0.5);
    pair.b.half_extents = (high - low) * Real(0.5);
    return true;
}

/// Keeps the best of the axes that it is offered.
template <class Real>
struct BoxAxisContest {
    Vector3<Real> offset;  // of a from b, leant a little along the hint
    Vector3<Real> hint;
    Real tie;
    Vector3<Real> normal{};
    Real gap = -kHuge<Real>;
    Real score = -kHuge<Real>;
    Real widest_gap = -kHuge<Real>;

    /// `axis` is a unit vector, and `reach` the two boxes' half widths along it. `favour` is in ties.
    CAIRN_KERNEL void offer(const Vector3<Real>& axis, Real reach, Real favour) {
        const Real along = dot(axis, offset);
        const Real agreement = dot(axis, hint);
        const Real side = fma(agreement, tie, 2 * along) < 0 ? Real(-1) : Real(1);
        const Real its_gap = fma(side, along, -reach);
        const Real its_score = fma(fma(side * agreement, Real(0.5), favour), tie, its_gap);
        widest_gap = greater(widest_gap, its_gap);
        if (its_score <= score) return;
        normal = axis * side;
        gap = its_gap;
        score = its_score;
    }
};

/// For boxes that are apart along `normal`: looks for a point of each that proves the gap to be their distance.
template <class Real>
CAIRN_KERNEL Separation<Real> with_witness(const ConvexPair<Real>& pair, const Vector3<Real>& normal, Real gap) {
    const Vector3<Real>& a_half = pair.a.half_extents;
    const Vector3<Real>& b_half = pair.b.half_extents;
    const Matrix3<Real>& axes = pair.a_axes;
    const Vector3<Real> down = transposed_times(axes, -normal);
    const Vector3<Real> lowest = axes * signed_like(a_half, down);
    const Vector3<Real> raised_b = add_scaled(pair.b_centre, normal, gap);
    const Vector3<Real> highest = raised_b + signed_like(b_half, normal);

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

/// The fifteen separating axes of two boxes, which are exact for an overlap. For boxes that are apart they miss the
/// cases where a corner is nearest to an edge or a corner, and the result is then a guess unless it is past `far`.
template <class Real>
CAIRN_KERNEL Separation<Real> separate_boxes(const ConvexPair<Real>& pair, const Vector3<Real>& hint, Real far) {
    constexpr Real kTie = Real(4e-4);       // of the thickness
    constexpr Real kParallel = Real(1e-5);  // the squared sine below which two edges have no axis of their own
    const Vector3<Real>& a_half = pair.a.half_extents;
    const Vector3<Real>& b_half = pair.b.half_extents;
    const Matrix3<Real>& axes = pair.a_axes;
    BoxAxisContest<Real> contest{-pair.b_centre, hint, kTie * pair.thickness};

    const Vector3<Real> a_reach = Matrix3<Real>{abs_each(axes.x), abs_each(axes.y), abs_each(axes.z)} * a_half;
    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) {
        const Vector3<Real> a_axis = i == 0 ? axes.x : i == 1 ? axes.y : axes.z;
        contest.offer(unit_axis<Real>(i), a_reach[i] + b_half[i], 2);
        contest.offer(a_axis, a_half[i] + dot(abs_each(a_axis), b_half), 1);
    }
    if (contest.gap > far) return {contest.normal, contest.gap, {}, Found::Axis};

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
            const Real reach =
                fma(a_half[u], abs(b_axis[v]), fma(a_half[v], abs(b_axis[u]), dot(abs_each(crossed), b_half)));
            // Compares squares, to spare the root for the many axes that cannot win.
            const Real gap = abs(dot(crossed, pair.b_centre)) - reach;
            const Real sine_squared = length_squared(crossed);
            if (sine_squared < kParallel || gap * abs(gap) <= contest.gap * abs(contest.gap) * sine_squared) continue;
            const Real scale = 1 / sqrt(sine_squared);
            contest.offer(crossed * scale, reach * scale, 0);
        }
    }
    if (contest.widest_gap <= pair.tolerance || contest.gap > far)
        return {contest.normal, contest.gap, {}, Found::Axis};
    return with_witness(pair, contest.normal, contest.gap);
}

}  // namespace cairn::geometry
