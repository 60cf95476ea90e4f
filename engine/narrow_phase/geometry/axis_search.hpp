// The best separating axis of any two convex parts, from their support points alone.
//
// The cores' difference D = b - a reaches h(n) along a unit n, and the gap along n is -h(n). The search is Gilbert,
// Johnson and Keerthi's, for the point of D nearest to a target. For cores that are apart the target is the origin.
// While they may overlap it is n·h(n) for the best n so far, which is outside D. Whenever a better n turns up the
// target moves, and it comes to rest on D's surface, at a local minimum of h.
#pragma once

#include "narrow_phase/geometry/deep_axis.hpp"
#include "narrow_phase/geometry/simplex.hpp"

namespace cairn::geometry {

/// Stops early at any axis whose gap is past `far`.
template <class Real>
CAIRN_KERNEL Separation<Real> descend(const ConvexPair<Real>& pair, const Vector3<Real>& start, Real far) {
    constexpr int kMaxSteps = 64;  // polyhedra take about five, and cylinders about twenty
    constexpr int kMaxStalls = 4;  // steps whose progress is lost in rounding
    // From a good start, the corners that matter are found by leaning a little each way, not by looking sideways.
    constexpr int kLeaningSteps = 2;
    constexpr Real kLean = Real(0.1);

    Simplex<Real> simplex{};
    Vector3<Real> direction = start;
    Vector3<Real> best = start;
    Real least_reach = kHuge<Real>;
    bool from_simplex = false;
    int stalls = 0;
    for (int step = 0; step < kMaxSteps; ++step) {
        const Vector3<Real> on_a = pair.lowest_of_a(direction);
        const Difference<Real> apex{pair.highest_of_b(direction) - on_a, on_a};
        const Real reach = dot(direction, apex.point);
        const Real tolerance = fma(4 * kEpsilon<Real>, dot(abs_each(direction), abs_each(apex.point)), pair.tolerance);
        const bool confirmed = from_simplex && reach <= least_reach + tolerance;
        const bool improved = reach < least_reach;
        if (improved) {
            least_reach = reach;
            best = direction;
        }
        if (-least_reach - pair.radii() > far) return {best, -least_reach - pair.radii(), {}, Found::Axis};

        const Real last_distance_squared = simplex.distance_squared;
        simplex = extended(simplex, apex, best * greater(least_reach, Real(0)), tolerance);
        const Real distance = sqrt(simplex.distance_squared);
        const bool arrived = distance <= tolerance || (confirmed && distance + least_reach <= tolerance);
        stalls += int(from_simplex && !improved && simplex.distance_squared >= last_distance_squared);
        if (arrived || stalls == kMaxStalls) break;

        direction = normalised(simplex.towards_target);
        from_simplex = step >= kLeaningSteps || least_reach + distance / 2 < 0;
        if (!from_simplex) direction = normalised(add_scaled(best, direction, kLean));
    }
    return {best, -least_reach - pair.radii(), simplex.nearest_on_a(), Found::AxisAndPoint};
}

/// Exact for cores that are apart. An overlap can have several local minima, which differ by less than its depth. The
/// rest are sought only if it is deep, or if another axis is known to give a gap as wide as `gap_to_match`.
template <class Real>
CAIRN_KERNEL Separation<Real> search_axis(const ConvexPair<Real>& pair, Vector3<Real> start, Real gap_to_match,
                                          Real far) {
    constexpr Real kDeep = Real(0.1);  // of the thickness
    const Real acceptable_gap = greater(-kDeep * pair.thickness, gap_to_match - 16 * pair.tolerance);
    for (int attempt = 0;; ++attempt) {
        const Separation<Real> separation = descend(pair, start, far);
        const bool apart = separation.gap + pair.radii() > pair.tolerance;
        if (apart || separation.gap >= acceptable_gap || attempt == 1) return separation;
        start = better_axis(pair, separation);
        if (length_squared(start) == 0) return separation;
    }
}

}  // namespace cairn::geometry
