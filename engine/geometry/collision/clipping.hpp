// The corners of the region where two features overlap, seen along the contact normal.
#pragma once

#include "geometry/collision/candidates.hpp"
#include "geometry/collision/feature.hpp"

namespace cairn::geometry {

/// One edge of an outline, swept along the normal. It is moved out a little, so that what runs along it is inside.
template <class Real>
struct Fence {
    Vector3<Real> inward;
    Real offset;

    CAIRN_KERNEL static Fence between(const Vector3<Real>& start, const Vector3<Real>& end, const Vector3<Real>& normal,
                                      Real tolerance) {
        const Vector3<Real> side = cross(normal, end - start);
        return {side, fma(tolerance, sum_of_sizes(side), -dot(side, start))};
    }

    /// Negative outside, and not to scale.
    CAIRN_KERNEL Real clearance(const Vector3<Real>& point) const {
        return fma(inward.x, point.x, fma(inward.y, point.y, fma(inward.z, point.z, offset)));
    }
};

/// A piece of a segment, as fractions of the way along it. It is empty once `entry` passes `exit`.
template <class Real>
struct Piece {
    Vector3<Real> start, end;
    Real entry = 0;
    Real exit = 1;

    CAIRN_KERNEL void cut(const Fence<Real>& fence) {
        const Real before = fence.clearance(start);
        const Real after = fence.clearance(end);
        if (lesser(before, after) >= 0) return;
        const Real crossing = greater(before, after) >= 0 ? before / (before - after) : Real(2);
        entry = before < 0 ? greater(entry, crossing) : entry;
        exit = after < 0 ? lesser(exit, crossing) : exit;
    }
};

/// Offers the ends of the piece of each of a's edges that lies over b (Cyrus and Beck's clipping). At most one of the
/// features is a line.
template <class Real>
CAIRN_KERNEL void clip_edges_of_a(const ConvexPair<Real>& pair, const Feature<Real>& a, const Feature<Real>& b,
                                  Candidates<Real>& candidates) {
    constexpr int kHeldFences = 4;  // all that most faces have, and few enough to stay in registers
    const Vector3<Real> normal = candidates.normal;
    const Vector3<Real> b_last = b.corner(b.count - 1);
    const Vector3<Real> gradient = b.normal * (1 / dot(b.normal, normal));
    const Real level = dot(gradient, b_last) + pair.radii();
    // A line's two sides leave its ends open. It runs along y.
    const Vector3<Real> along_line = b.is_flat() ? Vector3<Real>{} : across(unit_axis<Real>(1), normal);

    std::array<Fence<Real>, kHeldFences> fences{};
    Vector3<Real> b_start = b_last;
    CAIRN_UNROLL
    for (int j = 0; j < kHeldFences; ++j) {
        if (j >= b.count) continue;
        const Vector3<Real> b_end = b.corner(j);
        fences[j] = Fence<Real>::between(b_start, b_end, normal, pair.tolerance);
        b_start = b_end;
    }

    Vector3<Real> end = pair.a_axes * a.corner(a.count - 1);
    for (int i = 0; i < (a.is_flat() ? a.count : 1); ++i) {
        Piece<Real> piece{end, pair.a_axes * a.corner(i)};
        end = piece.end;
        if (lesser(dot(gradient, piece.start), dot(gradient, end)) - level > candidates.margin) continue;

        CAIRN_UNROLL
        for (int j = 0; j < kHeldFences; ++j) piece.cut(fences[j]);
        for (int j = kHeldFences; j < b.count; ++j) {
            piece.cut(Fence<Real>::between(b.corner(j - 1), b.corner(j), normal, pair.tolerance));
        }
        if (piece.entry > piece.exit) continue;

        // A polygon's edge that starts inside starts where the one before it ended.
        for (int side = int(piece.entry == 0 && a.is_flat()); side < 2; ++side) {
            const Vector3<Real> point =
                add_scaled(piece.start, end - piece.start, side == 0 ? piece.entry : piece.exit);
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
        if (length_squared(point) > 2 * length_squared(pair.a.half_extents)) continue;
        const Vector3<Real> in_a = transposed_times(pair.a_axes, point);
        Vector3<Real> start = a_last;
        bool inside = true;
        for (int i = 0; i < a.count && inside; ++i) {
            const Vector3<Real> end = a.corner(i);
            inside = Fence<Real>::between(start, end, a.normal, pair.tolerance).clearance(in_a) >= 0;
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
    const Vector3<Real> along_b = across(unit_axis<Real>(1), candidates.normal);
    const Real rate = dot(along_b, axis);
    if (square(rate) < kEpsilon<Real>) return;
    const Real level_with_b = dot(along_b, b.offset - middle) / rate;
    const Real reach_of_b = b.scale.y * along_b.y / abs(rate);
    const Real low = greater(level_with_b - reach_of_b, -a.scale.y);
    const Real high = lesser(level_with_b + reach_of_b, a.scale.y);
    if (low >= high) return;

    const Real slant = 1 / dot(b.normal, candidates.normal);
    const Real a_radius = pair.a.radius + a.scale.x;
    const Real both_radii = a_radius + pair.b.radius + b.scale.x;
    const Vector3<Real> to_side{b.normal.z, 0, -b.normal.x};
    CAIRN_UNROLL
    for (int end = 0; end < 2; ++end) {
        const Vector3<Real> point = add_scaled(middle, axis, end == 0 ? low : high);
        const Vector3<Real> from_b = point - b.offset;
        // Off to one side of b's line, the two round surfaces would meet at an angle to the normal.
        const Real sine = dot(to_side, from_b) / both_radii;
        if (square(sine) >= 1) continue;
        const Real fall = 1 - sqrt(1 - square(sine));
        candidates.offer(add_scaled(point, b.normal * fall - to_side * sine, a_radius),
                         fma(fall, both_radii, dot(b.normal, from_b)) * slant - pair.radii());
    }
}

}  // namespace cairn::geometry
