// The best separating axis of any two convex parts, from their support points alone.
//
// The cores' difference D = b - a reaches h(n) along a unit n, and the gap along n is -h(n). The search is Gilbert,
// Johnson and Keerthi's, for the point of D nearest to a target. For cores that are apart the target is the origin.
// While they may overlap it is n·h(n) for the best n so far, which is outside D. Whenever a better n turns up the
// target moves, and it comes to rest on D's surface, at a local minimum of h.
#pragma once

#include "geometry/collision/deep_axis.hpp"
#include "geometry/collision/simplex.hpp"

namespace cairn::geometry {

/// The first steps find the corners that matter by leaning a little each way from the start, not by looking sideways.
template <class Real>
struct Start {
    Vector3<Real> axis;
    Real lean;  // radians: about how wrong the axis may be

    CAIRN_KERNEL static Start good(const Vector3<Real>& good_axis) { return {good_axis, Real(0.1)}; }
    CAIRN_KERNEL static Start rough(const Vector3<Real>& any_axis) { return {any_axis, Real(0.6)}; }
};

/// Stops early at any axis whose gap is past `far`.
template <class Real>
CAIRN_KERNEL Separation<Real> descend(const ConvexPair<Real>& pair, const Start<Real>& start, Real far) {
    constexpr int kMaxSteps = 64;  // polyhedra take about five, and cylinders about twenty
    constexpr int kMaxStalls = 4;  // steps whose progress is lost in rounding
    constexpr int kLeaningSteps = 2;

    // On a curved surface the error in the axis is the root of that in the gap, and a capsule's radius magnifies it.
    const Real least_tolerance = pair.has_cylinder() && pair.radii() > 0 ? pair.tolerance / 8 : pair.tolerance;

    Simplex<Real> simplex{};
    Vector3<Real> direction = start.axis;
    Vector3<Real> best = start.axis;
    Real least_reach = kHuge<Real>;
    bool from_simplex = false;
    Real distance = kHuge<Real>;  // of the target from the simplex
    int stalls = 0;
    for (int step = 0; step < kMaxSteps; ++step) {
        const Vector3<Real> on_a = pair.lowest_of_a(direction);
        const Difference<Real> apex{pair.highest_of_b(direction) - on_a, on_a};
        const Real reach = dot(direction, apex.point);
        const Real tolerance = fma(4 * kEpsilon<Real>, dot(abs_each(direction), abs_each(apex.point)), least_tolerance);
        const bool confirmed = from_simplex && reach <= least_reach + tolerance;
        const bool target_was_origin = least_reach < 0;
        // Rounding must not turn the axis round, where the parts overlap equally either way.
        const bool improved = reach + (dot(direction, best) < 0 ? tolerance : 0) < least_reach;
        if (improved) {
            least_reach = reach;
            best = direction;
        }
        if (-least_reach - pair.radii() > far) return {best, -least_reach - pair.radii(), {}, Found::Axis};

        if (confirmed && target_was_origin && distance + least_reach <= tolerance) break;

        const Real last_distance_squared = simplex.distance_squared;
        simplex = extended(simplex, apex, best * greater(least_reach, Real(0)), tolerance);
        distance = sqrt(simplex.distance_squared);
        const bool arrived = distance <= tolerance || (confirmed && distance + least_reach <= tolerance);
        stalls += int(from_simplex && !improved && simplex.distance_squared >= last_distance_squared);
        if (arrived || stalls == kMaxStalls) break;

        direction = normalised(simplex.towards_target);
        from_simplex = step >= kLeaningSteps || least_reach + distance / 2 < 0;
        if (!from_simplex) direction = normalised(add_scaled(best, direction, start.lean));
    }
    return {best, -least_reach - pair.radii(), simplex.nearest_on_a(), Found::AxisAndPoint};
}

/// Exact for cores that are apart. An overlap can have several local minima. A shallow one that carries on from the
/// hint is kept, unless another axis is known to give a gap as wide as `gap_to_match`. Otherwise the least is sought.
template <class Real>
CAIRN_KERNEL Separation<Real> search_axis(const ConvexPair<Real>& pair, Start<Real> start, const Vector3<Real>& hint,
                                          Real gap_to_match, Real far) {
    constexpr Real kDeep = Real(0.1);       // of the thickness
    constexpr Real kCarriesOn = Real(0.9);  // the least cosine with the hint
    const Real acceptable_gap = greater(-kDeep * pair.thickness, gap_to_match - 16 * pair.tolerance);
    Vector3<Real> first_normal{};
    Real first_gap = -kHuge<Real>;
    // One call in a loop, since each call is a copy of the search in the kernel.
    for (int attempt = 0;; ++attempt) {
        const Separation<Real> separation = descend(pair, start, far);
        const Real favour = dot(separation.normal - first_normal, hint) > 0 ? 2 * pair.tolerance : -pair.tolerance;
        if (attempt == 1 && separation.gap + favour < first_gap) {
            start = Start<Real>::good(first_normal);  // a cylinder's rival axis came to nothing
            continue;
        }
        const bool apart = separation.gap + pair.radii() > pair.tolerance;
        const bool carries_on = separation.gap >= acceptable_gap && dot(separation.normal, hint) >= kCarriesOn;
        if (apart || carries_on || attempt > 0) return separation;
        start = Start<Real>::good(rival_axis(pair, separation, hint));
        if (length_squared(start.axis) == 0) return separation;
        first_normal = separation.normal;
        first_gap = separation.gap;
    }
}

}  // namespace cairn::geometry
