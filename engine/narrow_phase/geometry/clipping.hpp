// The corners of the region where two features overlap, seen along the contact normal.
#pragma once

#include <cstdint>

#include "narrow_phase/geometry/candidates.hpp"
#include "narrow_phase/geometry/feature.hpp"

namespace cairn::geometry {

/// The side of an edge, pushed out by a tolerance so that edges which coincide hold each other's ends.
template <class Real>
struct Side {
    Vector3<Real> inward;
    Vector3<Real> start;
    Real slack;

    CAIRN_KERNEL Real depth_of(const Vector3<Real>& point) const { return dot(inward, point - start) + slack; }
};

template <class Real>
CAIRN_KERNEL Side<Real> side_of(const Vector3<Real>& start, const Vector3<Real>& end, const Vector3<Real>& up,
                                Real tolerance) {
    const Vector3<Real> inward = cross(up, end - start);
    return {inward, start, tolerance * (abs(inward.x) + abs(inward.y) + abs(inward.z))};
}

/// Offers a's corners over b, the crossings of their edges, and b's corners under a. At most one feature is a line.
/// No polygon is built, so no array is needed, and b's corners may be far away without harm.
template <class Real>
CAIRN_KERNEL void clip_faces(const ConvexPair<Real>& pair, const Feature<Real>& a, const Feature<Real>& b,
                             Candidates<Real>& candidates) {
    const Vector3<Real> normal = candidates.normal;
    const Vector3<Real> a_last = pair.a_axes * a.corner(a.count - 1);
    const Vector3<Real> b_last = b.corner(b.count - 1);
    const Vector3<Real> b_gradient = b.normal * (1 / dot(b.normal, normal));
    const Real b_level = dot(b_gradient, b_last) + pair.radii();
    const Real tolerance = 4 * pair.tolerance;

    std::uint32_t outside_a = a.is_flat() ? 0U : ~0U;  // a bit for each of b's corners
    Vector3<Real> start = a_last;
    for (int i = 0; i < a.count; ++i) {
        const Vector3<Real> end = pair.a_axes * a.corner(i);
        const Side<Real> a_side = side_of(start, end, -normal, tolerance);
        const bool may_cross = a.is_flat() || i == 0;
        bool end_inside = b.is_flat();
        // A line crosses a convex outline at most twice: once going in, and once coming out.
        Real entry_before = 0, entry_after = 0, exit_before = 0, exit_after = 0;
        Vector3<Real> b_start = b_last;
        bool b_start_outside = a_side.depth_of(b_start) < 0;
        for (int j = 0; j < b.count; ++j) {
            const Vector3<Real> b_end = b.corner(j);
            const Side<Real> b_side = side_of(b_start, b_end, normal, b.is_flat() ? tolerance : Real(0));
            const Real before = b_side.depth_of(start);
            const Real after = b_side.depth_of(end);
            const bool b_end_outside = a_side.depth_of(b_end) < 0;
            const bool crosses = may_cross && b_start_outside != b_end_outside;
            const bool enters = crosses && before < 0 && after >= 0;
            const bool exits = crosses && before >= 0 && after < 0 && b.is_flat();
            entry_before = select(enters, before - b_side.slack, entry_before);
            entry_after = select(enters, after - b_side.slack, entry_after);
            exit_before = select(exits, before - b_side.slack, exit_before);
            exit_after = select(exits, after - b_side.slack, exit_after);
            end_inside = end_inside && after >= 0;
            outside_a |= std::uint32_t(b_end_outside) << j;
            b_start = b_end;
            b_start_outside = b_end_outside;
        }
        CAIRN_UNROLL
        for (int k = 0; k < 2; ++k) {
            const Real before = k == 0 ? entry_before : exit_before;
            const Real after = k == 0 ? entry_after : exit_after;
            if (before == after) continue;
            const Vector3<Real> point =
                add_scaled(start, end - start, clamp(before / (before - after), Real(0), Real(1)));
            candidates.offer(point, dot(b_gradient, point) - b_level);
        }
        if (end_inside) candidates.offer(end, dot(b_gradient, end) - b_level);
        start = end;
    }

    const Vector3<Real> a_normal = pair.a_axes * a.normal;
    const Vector3<Real> a_gradient = a_normal * (1 / dot(a_normal, normal));
    for (int j = 0; j < b.count; ++j) {
        if (outside_a >> j & 1) continue;
        const Vector3<Real> corner = b.corner(j);
        const Real height = dot(a_gradient, a_last - corner);
        candidates.offer(add_scaled(corner, normal, height), height - pair.radii());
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
