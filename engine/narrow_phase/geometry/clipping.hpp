// The corners of the region where two features overlap, seen along the contact normal.
#pragma once

#include "narrow_phase/geometry/candidates.hpp"
#include "narrow_phase/geometry/feature.hpp"

namespace cairn::geometry {

/// Offers the ends of the piece of each of a's edges that lies over b (Cyrus and Beck's clipping). At most one of the
/// features is a line. b's outline is widened a little, so that an edge which runs along it counts as inside.
template <class Real>
CAIRN_KERNEL void clip_edges_of_a(const ConvexPair<Real>& pair, const Feature<Real>& a, const Feature<Real>& b,
                                  Candidates<Real>& candidates) {
    const Vector3<Real> normal = candidates.normal;
    const Vector3<Real> b_last = b.corner(b.count - 1);
    const Vector3<Real> gradient = b.normal * (1 / dot(b.normal, normal));
    const Real level = dot(gradient, b_last) + pair.radii();
    // A line's two sides leave its ends open. It runs along y.
    const Vector3<Real> along_line = b.is_flat() ? Vector3<Real>{} : across(unit_axis<Real>(1), normal);

    Vector3<Real> end = pair.a_axes * a.corner(a.count - 1);
    for (int i = 0; i < (a.is_flat() ? a.count : 1); ++i) {
        const Vector3<Real> start = end;
        end = pair.a_axes * a.corner(i);
        if (lesser(dot(gradient, start), dot(gradient, end)) - level > candidates.margin) continue;

        Real entry = 0;
        Real exit = 1;
        Vector3<Real> b_start = b_last;
        for (int j = 0; j < b.count; ++j) {
            const Vector3<Real> b_end = b.corner(j);
            const Vector3<Real> inward = cross(normal, b_end - b_start);
            const Real slack = pair.tolerance * sum_of_sizes(inward);
            const Real before = dot(inward, start - b_start) + slack;
            const Real after = dot(inward, end - b_start) + slack;
            const Real crossing = (before < 0) != (after < 0) ? before / (before - after) : Real(2);
            entry = before < 0 ? greater(entry, crossing) : entry;
            exit = after < 0 ? lesser(exit, crossing) : exit;
            b_start = b_end;
        }
        if (entry > exit) continue;

        // A polygon's edge that starts inside starts where the one before it ended.
        for (int side = int(entry == 0 && a.is_flat()); side < 2; ++side) {
            const Vector3<Real> point = add_scaled(start, end - start, side == 0 ? entry : exit);
            if (abs(dot(along_line, point - b.offset)) > along_line.y * b.scale.y) continue;
            candidates.offer(point, dot(gradient, point) - level);
        }
    }
}

/// Offers the points of a's flat face that lie over b's corners.
template <class Real>
CAIRN_KERNEL void clip_corners_of_b(const ConvexPair<Real>& pair, const Feature<Real>& a, const Feature<Real>& b,
                                    Candidates<Real>& candidates) {
    const Vector3<Real> a_last = a.corner(a.count - 1);
    const Vector3<Real> a_normal = pair.a_axes * a.normal;
    const Real level = dot(a.normal, a_last);
    const Real slant = 1 / dot(a_normal, candidates.normal);
    for (int j = 0; j < b.count; ++j) {
        const Vector3<Real> corner = b.corner(j);
        const Real height = (level - dot(a_normal, corner)) * slant;
        if (height - pair.radii() > candidates.margin) continue;

        const Vector3<Real> point = add_scaled(corner, candidates.normal, height);
        const Vector3<Real> in_a = transposed_times(pair.a_axes, point);
        Vector3<Real> start = a_last;
        bool inside = true;
        for (int i = 0; i < a.count && inside; ++i) {
            const Vector3<Real> end = a.corner(i);
            const Vector3<Real> inward = cross(a.normal, end - start);
            inside = fma(pair.tolerance, sum_of_sizes(inward), dot(inward, in_a - start)) >= 0;
            start = end;
        }
        if (inside) candidates.offer(point, height - pair.radii());
    }
}

/// Offers the ends of the stretch where two lines, of capsules or cylinders, run side by side.
template <class Real>
CAIRN_KERNEL void clip_lines(const ConvexPair<Real>& pair, const Feature<Real>& a, const Feature<Real>& b,
                             Candidates<Real>& candidates) {
    constexpr Real kSideBySide = Real(0.98);  // the least cosine between them
    const Vector3<Real> axis = pair.a_axes.y;
    if (abs(axis.y) < kSideBySide) return;
    const Vector3<Real> middle = pair.a_axes * a.offset;
    const Real level_with_b = (b.offset.y - middle.y) / axis.y;
    const Real reach_of_b = b.scale.y / abs(axis.y);
    const Real low = greater(level_with_b - reach_of_b, -a.scale.y);
    const Real high = lesser(level_with_b + reach_of_b, a.scale.y);
    if (low >= high) return;

    const Real slant = 1 / dot(b.normal, candidates.normal);
    const Real curvature_radius = pair.radii() + a.scale.x + b.scale.x;
    CAIRN_UNROLL
    for (int end = 0; end < 2; ++end) {
        const Vector3<Real> point = add_scaled(middle, axis, end == 0 ? low : high);
        const Vector3<Real> from_b = point - b.offset;
        // Off to one side of b's line, the two round surfaces fall away from each other.
        const Real fall = square(cross(b.normal, from_b).y) / (2 * curvature_radius);
        candidates.offer(point, (dot(b.normal, from_b) + fall - pair.radii()) * slant);
    }
}

}  // namespace cairn::geometry
