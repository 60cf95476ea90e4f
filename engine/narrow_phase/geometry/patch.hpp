// Turns a separating axis into points of contact.
#pragma once

#include "narrow_phase/geometry/clipping.hpp"

namespace cairn::geometry {

template <class Real>
CAIRN_KERNEL ContactPatch<Real> empty_patch(const Separation<Real>& separation) {
    return {separation.normal, separation.gap, 0, false, {}};
}

template <class Real>
CAIRN_KERNEL ContactPatch<Real> make_patch(const ConvexPair<Real>& pair, const Separation<Real>& separation,
                                           Real margin) {
    constexpr Real kSameDirection = 1 - Real(1e-5);  // a cosine: about a quarter of a degree
    constexpr Real kTooSteep = Real(0.2);            // the cosine past which a feature is seen edge on
    constexpr Real kSpacing = Real(0.02);            // of the thickness: points any closer are one

    Vector3<Real> normal = separation.normal;
    const Vector3<Real> on_b = add_scaled(separation.point, normal, -(separation.gap + pair.radii()));
    Feature<Real> b = feature_of(pair.table, pair.b, normal, on_b - pair.b_centre, pair.thickness);
    b.offset += pair.b_centre;
    const Feature<Real> a = feature_of(pair.table, pair.a, transposed_times(pair.a_axes, -normal),
                                       transposed_times(pair.a_axes, separation.point), pair.thickness);
    const Vector3<Real> a_inward = pair.a_axes * -a.normal;
    const Real a_cosine = dot(a_inward, normal);
    const Real b_cosine = dot(b.normal, normal);
    const bool on_face_of_b = b.is_flat() && b_cosine > kSameDirection;
    if (a.is_flat() && a_cosine > kSameDirection) normal = a_inward;
    if (on_face_of_b) normal = b.normal;

    ContactPatch<Real> patch{normal, separation.gap, 0, on_face_of_b, {}};
    const bool has_point = separation.found == Found::AxisAndPoint;
    if (a.count == 0 || b.count == 0 || lesser(a_cosine, b_cosine) < kTooSteep) {
        patch.count = int(has_point);
        patch.points[0] = pack(add_scaled(separation.point, normal, -pair.a.radius), separation.gap);
        return patch;
    }

    CandidateArray<Real> points;
    Candidates<Real> candidates{points, normal, margin, kSpacing * pair.thickness};
    if (a.is_flat() || b.is_flat()) {
        clip_faces(pair, a, b, candidates);
    } else {
        clip_lines(pair, a, b, candidates);
    }
    const bool missed_deepest = candidates.least_gap > separation.gap + 16 * pair.tolerance;
    if (has_point && missed_deepest) candidates.offer(separation.point, separation.gap);
    candidates.reduce();

    patch.count = candidates.count;
    CAIRN_UNROLL
    for (int i = 0; i < kMaxPoints; ++i) {
        if (i < patch.count) patch.points[i] = pack(add_scaled(points[i].xyz(), normal, -pair.a.radius), points[i].w);
    }
    return patch;
}

}  // namespace cairn::geometry
