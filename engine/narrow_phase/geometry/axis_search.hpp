// The best separating axis of any two convex parts, from their support points alone.
//
// The cores' difference D = b - a reaches h(n) along a unit n, and the gap along n is -h(n). The search is Gilbert,
// Johnson and Keerthi's, for the point of D nearest to a target. For cores that are apart the target is the origin.
// While they may overlap it is n·h(n) for the best n so far, which is outside D. Whenever a better n turns up the
// target moves, and it comes to rest on D's surface, at a local minimum of h.
#pragma once

#include "narrow_phase/geometry/convex_pair.hpp"
#include "narrow_phase/geometry/simplex.hpp"

namespace cairn::geometry {

/// Stops early at any axis whose gap is past `far`.
template <class Real>
CAIRN_KERNEL Separation<Real> descend(const ConvexPair<Real>& pair, const Vector3<Real>& start, Real far) {
    constexpr int kMaxSteps = 64;  // polyhedra take about five, and cylinders about twenty
    // From a good start, the corners that matter are found by leaning a little each way, not by looking sideways.
    constexpr int kLeaningSteps = 2;
    constexpr Real kLean = Real(0.1);

    Simplex<Real> simplex{};
    Vector3<Real> direction = start;
    Vector3<Real> best = start;
    Real least_reach = kHuge<Real>;
    bool from_simplex = false;
    for (int step = 0; step < kMaxSteps; ++step) {
        const Vector3<Real> on_a = pair.lowest_of_a(direction);
        const Difference<Real> apex{pair.highest_of_b(direction) - on_a, on_a};
        const Real reach = dot(direction, apex.point);
        const Real tolerance = fma(4 * kEpsilon<Real>, dot(abs_each(direction), abs_each(apex.point)), pair.tolerance);
        const bool confirmed = from_simplex && reach <= least_reach + tolerance;
        if (reach < least_reach) {
            least_reach = reach;
            best = direction;
        }
        if (-least_reach - pair.radii() > far) return {best, -least_reach - pair.radii(), {}, Found::Axis};

        simplex = extended(simplex, apex, best * greater(least_reach, Real(0)), tolerance);
        const Real distance = sqrt(simplex.distance_squared);
        if (distance <= tolerance) break;
        if (confirmed && distance + least_reach <= tolerance && least_reach < 0) break;

        direction = normalised(simplex.towards_target);
        from_simplex = step >= kLeaningSteps || least_reach + distance / 2 < 0;
        if (!from_simplex) direction = normalised(add_scaled(best, direction, kLean));
    }
    return {best, -least_reach - pair.radii(), simplex.nearest_on_a(), Found::AxisAndPoint};
}

/// The outward normals of a core's faces. A cylinder's side counts as the face that looks towards `other`.
template <class Real>
CAIRN_KERNEL int face_count(const Core<Real>& core) {
    switch (core.kind) {
        case ShapeKind::Hull: return core.hull.face_count;
        case ShapeKind::Box: return 6;
        case ShapeKind::Cylinder: return 3;
        case ShapeKind::Mesh: return 1;
        default: return 0;
    }
}

template <class Real>
CAIRN_KERNEL Vector3<Real> face_normal(const ColliderView<Real>& table, const Core<Real>& core, int face,
                                       const Vector3<Real>& other) {
    if (core.kind == ShapeKind::Hull) return table.planes[core.hull.first_face + face].xyz();
    if (core.kind == ShapeKind::Mesh) return table.triangles[core.triangle].normal.xyz();
    if (core.kind == ShapeKind::Cylinder && face == 2) return radial(other);
    return unit_axis<Real>((face / 2 + 1) % 3) * Real(face % 2 == 0 ? 1 : -1);
}

/// The normal of the face, of either part, with the widest gap.
template <class Real>
CAIRN_KERNEL Vector3<Real> best_face_axis(const ConvexPair<Real>& pair) {
    const int faces_of_b = face_count(pair.b);
    const int faces = faces_of_b + face_count(pair.a);
    const Vector3<Real> b_in_a = transposed_times(pair.a_axes, pair.b_centre);
    Vector3<Real> best{};
    Vector3<Real> last_difference{};
    Real least_reach = kHuge<Real>;
    for (int face = 0; face < faces; ++face) {
        const Vector3<Real> axis = face < faces_of_b
                                       ? face_normal(pair.table, pair.b, face, -pair.b_centre)
                                       : pair.a_axes * -face_normal(pair.table, pair.a, face - faces_of_b, b_in_a);
        // Any point of the difference bounds its reach from below, and neighbouring faces tend to share one.
        if (dot(axis, last_difference) >= least_reach) continue;
        last_difference = pair.highest_of_b(axis) - pair.lowest_of_a(axis);
        const Real reach = dot(axis, last_difference);
        if (reach >= least_reach) continue;
        least_reach = reach;
        best = axis;
    }
    return best;
}

/// Exact for cores that are apart. An overlap has local minima, which differ by less than its depth; so for a deep one
/// the search starts again from the best face of either part.
template <class Real>
CAIRN_KERNEL Separation<Real> search_axis(const ConvexPair<Real>& pair, Vector3<Real> start, Real far) {
    constexpr Real kDeep = Real(0.1);  // of the thickness
    Separation<Real> best{start, -kHuge<Real>, {}, Found::Guess};
    for (int attempt = 0;; ++attempt) {
        const Separation<Real> separation = descend(pair, start, far);
        if (separation.gap > best.gap + pair.tolerance) best = separation;
        const bool deep = best.gap + pair.radii() < pair.tolerance && best.gap < -kDeep * pair.thickness;
        if (!deep || attempt == 1) return best;
        start = best_face_axis(pair);
    }
}

}  // namespace cairn::geometry
