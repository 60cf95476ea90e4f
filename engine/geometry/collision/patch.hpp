// Turns a separating axis into points of contact.
#pragma once

#include "geometry/collision/box_pairs.hpp"
#include "geometry/collision/clipping.hpp"

namespace cairn::geometry {

/// A normal this close to a face's, as a cosine, becomes the face's: about a quarter of a degree.
template <class Real>
inline constexpr Real kSameDirection = 1 - Real(1e-5);

/// The patch with only the separation's own point, if it has one.
template <class Real>
CAIRN_KERNEL ContactPatch<Real> with_nearest_point(const ConvexPair<Real>& pair, const Separation<Real>& separation,
                                                   bool on_face_of_b) {
    const ContactPoint<Real> point{add_scaled(separation.point, separation.normal, -pair.a.radius), separation.gap};
    return {separation.normal, separation.gap, int(separation.found == Found::AxisAndPoint), on_face_of_b, {point}};
}

template <class Real>
CAIRN_KERNEL ContactPatch<Real> make_patch(const ConvexPair<Real>& pair, Separation<Real> separation, Real margin) {
    constexpr Real kTooSteep = Real(0.2);  // the cosine past which a feature is seen edge on
    constexpr Real kSpacing = Real(0.02);  // of the thickness: points any closer are one
    if (pair.b.kind == ShapeKind::Sphere) return with_nearest_point(pair, separation, false);

    Vector3<Real>& normal = separation.normal;
    const Vector3<Real> on_b = add_scaled(separation.point, normal, -(separation.gap + pair.radii()));
    Feature<Real> b = feature_of(pair.table, pair.b, normal, on_b - pair.b_centre, pair.thickness);
    b.offset += pair.b_centre;
    const Real b_cosine = dot(b.normal, normal);
    const bool on_face_of_b = b.is_flat() && b_cosine > kSameDirection<Real>;
    if (on_face_of_b) normal = b.normal;
    if (pair.a.kind == ShapeKind::Sphere) return with_nearest_point(pair, separation, on_face_of_b);

    const Feature<Real> a = feature_of(pair.table, pair.a, transposed_times(pair.a_axes, -normal),
                                       transposed_times(pair.a_axes, separation.point), pair.thickness);
    const Vector3<Real> a_inward = pair.a_axes * -a.normal;
    const Real a_cosine = dot(a_inward, normal);
    if (a.is_flat() && a_cosine > kSameDirection<Real> && !on_face_of_b) normal = a_inward;
    if (lesser(a_cosine, b_cosine) < kTooSteep) return with_nearest_point(pair, separation, on_face_of_b);

    CandidateArray<Real> points;
    Candidates<Real> candidates{points, normal, margin, kSpacing * pair.thickness};
    if (a.is_flat() || b.is_flat()) {
        clip_edges_of_a(pair, a, b, candidates);
        if (a.is_flat()) clip_corners_of_b(pair, a, b, candidates);
    } else {
        clip_lines(pair, a, b, candidates);
    }
    const bool missed_deepest = candidates.least_gap > separation.gap + 16 * pair.tolerance;
    if (missed_deepest && separation.found == Found::AxisAndPoint) candidates.offer(separation.point, separation.gap);
    // Where two boxes touch only just, a face may win a tie with a pair of edges, and yet have nothing over it.
    if (candidates.count == 0 && pair.a.kind == ShapeKind::Box && pair.b.kind == ShapeKind::Box)
        candidates.offer(with_witness(pair, normal, separation.gap).point, separation.gap);
    candidates.reduce();

    ContactPatch<Real> patch{normal, separation.gap, candidates.count, on_face_of_b, {}};
    CAIRN_UNROLL
    for (int i = 0; i < kMaxPoints; ++i) {
        if (i < patch.count) patch.points[i] = {add_scaled(points[i].position, normal, -pair.a.radius), points[i].gap};
    }
    return patch;
}

}  // namespace cairn::geometry
