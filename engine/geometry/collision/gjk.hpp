// GJK (Gilbert, Johnson and Keerthi): the best separating axis of any two convex parts, from their support points
// alone.
//
//   D     the Minkowski difference of the cores, b − a. They overlap if it holds the origin.
//   n     a unit axis, from b towards a
//   h(n)  D's support function: the greatest n·p of any point p of D. The cores' gap along n is −h(n).
//
// The best axis is the one that minimises h. GJK finds the point of D that is closest to a target. Once an axis is
// known to separate the cores, the target is the origin, and this is the usual distance query. While they may overlap,
// the target is n·h(n) for the best n so far, which is on a supporting plane and so never inside D. Each better n moves
// the target, until it comes to rest on D's surface at a local minimum of h. This does the job of EPA with no polytope
// to store, and sat.hpp then looks for a better minimum.
#pragma once

#include <array>

#include "geometry/collision/convex_pair.hpp"
#include "geometry/collision/sat.hpp"

namespace cairn::geometry {

/// A point of D, with the point of a's core that it came from, which gives the witness point.
template <class Real>
struct MinkowskiPoint {
    Vector3<Real> point;
    Vector3<Real> on_a;
};

/// GJK's simplex: a point, a segment or a triangle of points of D, and its closest point to the target.
template <class Real>
struct Simplex {
    std::array<MinkowskiPoint<Real>, 3> corners;
    int count;
    Real second_weight, third_weight;  // the closest point's barycentric weights for corners 1 and 2
    Vector3<Real> towards_target;      // from the closest point; not a unit vector
    Real distance_squared;

    /// The witness point: the point of a's core with the same barycentric weights.
    CAIRN_KERNEL Vector3<Real> nearest_on_a() const {
        const Vector3<Real>& first = corners[0].on_a;
        return add_scaled(add_scaled(first, corners[1].on_a - first, second_weight), corners[2].on_a - first,
                          third_weight);
    }

    /// corners[i], by selects and not by an index, so that the corners can stay in registers.
    CAIRN_KERNEL MinkowskiPoint<Real> corner(int i) const {
        const auto pick = [i](const Vector3<Real>& a, const Vector3<Real>& b, const Vector3<Real>& c) {
            return Vector3<Real>{Vector3<Real>{a.x, b.x, c.x}[i], Vector3<Real>{a.y, b.y, c.y}[i],
                                 Vector3<Real>{a.z, b.z, c.z}[i]};
        };
        return {pick(corners[0].point, corners[1].point, corners[2].point),
                pick(corners[0].on_a, corners[1].on_a, corners[2].on_a)};
    }
};

/// GJK's distance subalgorithm. Of the point `newest` and the segments and triangles that join it to the old corners,
/// returns the one that is closest to the target. The target is never inside D, so a tetrahedron is never needed.
template <class Real>
CAIRN_KERNEL Simplex<Real> extend_simplex(const Simplex<Real>& old, const MinkowskiPoint<Real>& newest,
                                          const Vector3<Real>& target, Real tolerance) {
    const Vector3<Real> to_target = target - newest.point;
    Simplex<Real> best{{}, 1, 0, 0, to_target, length_squared(to_target)};
    int second = 0;
    int third = 0;

    std::array<Vector3<Real>, 3> edges;
    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) {
        edges[i] = old.corners[i].point - newest.point;
        const Real along = dot(edges[i], to_target);
        if (i >= old.count || along <= 0) continue;
        const Real inverse = 1 / (length_squared(edges[i]) + kTiny<Real>);
        const Real fraction = lesser(along * inverse, Real(1));
        Vector3<Real> residual = add_scaled(to_target, edges[i], -fraction);
        // When the target is close to a long edge, rounding leaves the residual far from perpendicular to the edge. So
        // it is projected a second time.
        if (fraction < 1) residual = add_scaled(residual, edges[i], -dot(residual, edges[i]) * inverse);
        if (length_squared(residual) >= best.distance_squared) continue;
        best = {{}, 2, fraction, 0, residual, length_squared(residual)};
        second = i;
    }

    // A triangle's normal is more precise than an edge's, so it wins a tie.
    Real to_beat = square(sqrt(best.distance_squared) + tolerance / 4);
    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) {
        if (old.count < (i == 0 ? 2 : 3)) continue;
        const int j = (i + 1) % 3;
        const Vector3<Real> normal = cross(edges[i], edges[j]);
        const Real area_squared = length_squared(normal);
        // u and v are the barycentric weights of the target's projection, times area_squared.
        const Vector3<Real> tangent = cross(normal, to_target);
        const Real u = dot(tangent, edges[j]);
        const Real v = -dot(tangent, edges[i]);
        const Real sliver = square(16 * kEpsilon<Real>) * length_squared(edges[i]) * length_squared(edges[j]);
        if (u < 0 || v < 0 || u + v > area_squared || area_squared <= sliver + kTiny<Real>) continue;
        const Real inverse = 1 / area_squared;
        const Real height = dot(normal, to_target);
        const Real distance_squared = height * inverse * height;
        if (distance_squared >= to_beat) continue;
        best = {{}, 3, u * inverse, v * inverse, height < 0 ? -normal : normal, distance_squared};
        to_beat = distance_squared;
        second = i;
        third = j;
    }
    best.corners = {newest, old.corner(second), old.corner(third)};
    return best;
}

/// Where GJK starts. GJK's own first directions would be almost at right angles to a good axis, and find support points
/// far from the contact. So the first steps only tilt the best axis a little towards those directions, which finds the
/// corners that matter.
template <class Real>
struct GjkStart {
    Vector3<Real> axis;
    Real tilt;  // radians: about how wrong the axis may be

    CAIRN_KERNEL static GjkStart good(const Vector3<Real>& good_axis) { return {good_axis, Real(0.1)}; }
    CAIRN_KERNEL static GjkStart rough(const Vector3<Real>& any_axis) { return {any_axis, Real(0.6)}; }
};

/// Descends from the starting axis to a local minimum of h. It returns early, with no witness point, at any axis whose
/// gap is more than `stop_gap`.
template <class Real>
CAIRN_KERNEL Separation<Real> gjk(const ConvexPair<Real>& pair, const GjkStart<Real>& start, Real stop_gap) {
    constexpr int kMaxSteps = 64;  // polyhedra take about five, and cylinders about twenty
    constexpr int kMaxStalls = 4;  // steps whose progress is lost in rounding
    constexpr int kTiltedSteps = 2;

    // On a curved surface the error in the axis is the square root of the error in the gap, and a capsule's radius
    // magnifies it. So a cylinder with a round part takes a tighter tolerance.
    const Real least_tolerance = pair.has_cylinder() && pair.radii() > 0 ? pair.tolerance / 8 : pair.tolerance;

    Simplex<Real> simplex{};
    Vector3<Real> direction = start.axis;
    Vector3<Real> best = start.axis;
    Real least_support_value = kHuge<Real>;  // h(best)
    bool from_simplex = false;               // `direction` is GJK's own, and not a tilt of the best axis
    Real distance = kHuge<Real>;             // of the target from the simplex
    int stalls = 0;
    for (int step = 0; step < kMaxSteps; ++step) {
        const Vector3<Real> on_a = pair.support_of_a(direction);
        const MinkowskiPoint<Real> newest{pair.support_of_b(direction) - on_a, on_a};
        const Real support_value = dot(direction, newest.point);
        const Real tolerance =
            fma(4 * kEpsilon<Real>, dot(abs_each(direction), abs_each(newest.point)), least_tolerance);
        // The simplex's own direction is as good as the best axis.
        const bool confirmed = from_simplex && support_value <= least_support_value + tolerance;
        const bool target_was_origin = least_support_value < 0;
        // Where the parts overlap equally either way, rounding must not reverse the axis.
        const bool improved = support_value + (dot(direction, best) < 0 ? tolerance : 0) < least_support_value;
        if (improved) {
            least_support_value = support_value;
            best = direction;
        }
        if (-least_support_value - pair.radii() > stop_gap)
            return {best, -least_support_value - pair.radii(), {}, Found::Axis};

        // GJK's usual end: the upper bound on the distance, from the simplex, has met the lower bound, −h.
        if (confirmed && target_was_origin && distance + least_support_value <= tolerance) break;

        const Real last_distance_squared = simplex.distance_squared;
        simplex = extend_simplex(simplex, newest, best * greater(least_support_value, Real(0)), tolerance);
        distance = sqrt(simplex.distance_squared);
        const bool arrived = distance <= tolerance || (confirmed && distance + least_support_value <= tolerance);
        stalls += int(from_simplex && !improved && simplex.distance_squared >= last_distance_squared);
        if (arrived || stalls == kMaxStalls) break;

        direction = normalised(simplex.towards_target);
        from_simplex = step >= kTiltedSteps || least_support_value + distance / 2 < 0;
        if (!from_simplex) direction = normalised(add_scaled(best, direction, start.tilt));
    }
    return {best, -least_support_value - pair.radii(), simplex.nearest_on_a(), Found::AxisAndPoint};
}

/// The axis of greatest gap, which is exact for cores that are apart. For an overlap, h can have several local minima.
/// The one that GJK finds is kept if it is shallow, close to the hint, and about as good as `gap_to_match`, a gap that
/// another axis is known to give. Otherwise the global minimum is sought:
///   attempt 0  GJK from `start`
///   attempt 1  GJK from the axis of find_shallower_axis, if there is one
///   attempt 2  GJK from the first attempt's normal, if attempt 1 proved worse, as it can with a cylinder
template <class Real>
CAIRN_KERNEL Separation<Real> find_separating_axis(const ConvexPair<Real>& pair, GjkStart<Real> start,
                                                   const Vector3<Real>& hint, Real gap_to_match, Real stop_gap) {
    constexpr Real kDeep = Real(0.1);         // an overlap of this share of the thickness is not shallow
    constexpr Real kFollowsHint = Real(0.9);  // the least cosine with the hint
    const Real acceptable_gap = greater(-kDeep * pair.thickness, gap_to_match - 16 * pair.tolerance);
    Vector3<Real> first_normal{};
    Real first_gap = -kHuge<Real>;
    // A loop with one call, since each call would inline another copy of GJK in the kernel.
    for (int attempt = 0;; ++attempt) {
        const Separation<Real> separation = gjk(pair, start, stop_gap);
        const Real bias = dot(separation.normal - first_normal, hint) > 0 ? 2 * pair.tolerance : -pair.tolerance;
        if (attempt == 1 && separation.gap + bias < first_gap) {
            start = GjkStart<Real>::good(first_normal);
            continue;
        }
        const bool apart = separation.gap + pair.radii() > pair.tolerance;
        const bool follows_hint = separation.gap >= acceptable_gap && dot(separation.normal, hint) >= kFollowsHint;
        if (apart || follows_hint || attempt > 0) return separation;
        start = GjkStart<Real>::good(find_shallower_axis(pair, separation, hint));
        if (length_squared(start.axis) == 0) return separation;
        first_normal = separation.normal;
        first_gap = separation.gap;
    }
}

}  // namespace cairn::geometry
