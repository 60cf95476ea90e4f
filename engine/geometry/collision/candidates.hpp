// Manifold reduction: gathers candidate points of contact, and keeps the four that span the largest area.
#pragma once

#include "geometry/collision/contact_patch.hpp"

namespace cairn::geometry {

inline constexpr int kMaxCandidates = 12;

template <class Real>
using CandidateArray = std::array<ContactPoint<Real>, kMaxCandidates>;

struct EqualWeights {
    static constexpr double kClearlyMore = 1.02;

    template <class Real>
    CAIRN_KERNEL Real operator()(Real /*gap*/) const {
        return 1;
    }
};

/// Moves to the front the deepest point, the point furthest from it, and the two that then add the most area, seen
/// along `normal`. A point that would add less than `spacing` of length or width is left out. What it adds counts for
/// weight(gap). Returns how many are kept.
template <class Real, class Weight = EqualWeights>
CAIRN_OUTLINED int reduce_points(CandidateArray<Real>& points, int count, Vector3<Real> normal, Real spacing,
                                 Weight weight = {}) {
    // At rest the points are equally deep, and often equally far apart. A slight tilt of the depths, and a factor by
    // which a later point must win, keep rounding from making the choice.
    constexpr Vector3<Real> kSlope{Real(0.00047), Real(0.00061), Real(0.00083)};
    constexpr Real kClearlyMore = Real(Weight::kClearlyMore);

    int best = 0;
    Real least = kHuge<Real>;
    for (int i = 0; i < count; ++i) {
        const Real gap = points[i].gap + dot(points[i].position, kSlope);
        best = select(gap < least, i, best);
        least = lesser(least, gap);
    }
    exchange(points[0], points[best]);
    const Vector3<Real> first = points[0].position;

    // The outward normals of the sides of the segment or triangle kept so far, each as long as its side. So a dot
    // product with one is twice the area that a point adds. Only the third side does not pass through `first`.
    std::array<Vector3<Real>, 3> outward{};
    Real third_side_offset = 0;
    Real threshold = square(spacing);
    for (int kept = 1; kept < kMaxPoints; ++kept) {
        best = 0;
        Real most = 0;
        for (int i = kept; i < count; ++i) {
            const Vector3<Real> p = points[i].position - first;
            const Real area =
                greater(greater(dot(outward[0], p), dot(outward[1], p)), dot(outward[2], p) - third_side_offset);
            const Real gain = kept == 1 ? length_squared(cross(p, normal)) : area;
            const Real score = select(gain > threshold, gain * weight(points[i].gap), Real(0));
            best = select(score > most, i, best);
            most = select(score > most, score * kClearlyMore, most);
        }
        if (best == 0) return kept;
        exchange(points[kept], points[best]);

        const Vector3<Real> added = points[kept].position - first;
        const Vector3<Real> side = cross(added, normal);
        if (kept == 1) {
            outward = {side, -side, {}};
            threshold = spacing * length(side);
        } else {
            const bool on_right = dot(outward[0], added) > 0;
            outward[0] = on_right ? outward[1] : outward[0];
            outward[1] = on_right ? side : -side;
            outward[2] = -(outward[0] + outward[1]);
            third_side_offset = dot(outward[2], added);
        }
    }
    return kMaxPoints;
}

/// Collects the points whose gaps are within the margin, and reduces them whenever the array fills. The array is the
/// caller's: it is indexed at run time, and would otherwise keep the other members out of registers.
template <class Real, class Weight = EqualWeights>
struct Candidates {
    CandidateArray<Real>& points;  // on a's core, with their gaps
    Vector3<Real> normal;
    Real margin;
    Real spacing;  // points that are closer than this count as one
    Weight weight{};
    int count = 0;
    Real least_gap = kHuge<Real>;

    CAIRN_KERNEL void offer(const Vector3<Real>& point, Real gap) {
        if (!(gap <= margin)) return;
        if (count == kMaxCandidates) reduce();
        points[count++] = {point, gap};
        least_gap = lesser(least_gap, gap);
    }

    /// Drops the points that are within `distance` of this one.
    CAIRN_KERNEL void clear_around(const Vector3<Real>& point, Real distance) {
        int kept = 0;
        for (int i = 0; i < count; ++i) {
            if (length_squared(points[i].position - point) > square(distance)) points[kept++] = points[i];
        }
        count = kept;
    }

    CAIRN_KERNEL void reduce() {
        if (count > 1) count = reduce_points(points, count, normal, spacing, weight);
    }
};

}  // namespace cairn::geometry
