// Closed forms for spheres and capsules: the distance of a point or a segment from another core.
#pragma once

#include "geometry/collision/convex_pair.hpp"

namespace cairn::geometry {

/// How a point or a segment stands off a solid, in the solid's frame.
template <class Real>
struct Standoff {
    Vector3<Real> normal;  // out of the solid
    Real distance;         // negative inside it
    Vector3<Real> point;   // of the segment, from its middle
};

template <class Real>
CAIRN_KERNEL Vector3<Real> outside_box(const Vector3<Real>& half_extents, const Vector3<Real>& point) {
    return point - lesser_each(greater_each(point, -half_extents), half_extents);
}

template <class Real>
CAIRN_KERNEL int greatest_axis(const Vector3<Real>& v) {
    return v.z > greater(v.x, v.y) ? 2 : int(v.y > v.x);
}

/// The normal of the face that a point is furthest outside, or least far inside. `lean` settles near ties.
template <class Real>
CAIRN_KERNEL Vector3<Real> nearest_box_face(const Vector3<Real>& half_extents, const Vector3<Real>& point,
                                            const Vector3<Real>& lean) {
    const Vector3<Real> leant = point + lean;
    return signed_like(unit_axis<Real>(greatest_axis(abs_each(leant) - half_extents)), leant);
}

/// A unit vector at right angles to a unit `axis`, as near to `wanted` as may be.
template <class Real>
CAIRN_KERNEL Vector3<Real> sideways(const Vector3<Real>& axis, const Vector3<Real>& wanted) {
    const Vector3<Real> side = across(wanted, axis);
    return length_squared(side) > Real(1e-6) ? normalised(side) : perpendicular(axis);
}

/// The core is that of a sphere, a capsule, a box or a cylinder.
template <class Real>
CAIRN_KERNEL Standoff<Real> point_standoff(const Core<Real>& core, const Vector3<Real>& point,
                                           const Vector3<Real>& hint, Real tolerance) {
    const Vector3<Real>& half = core.half_extents;
    const Vector3<Real> lean = hint * tolerance;
    Vector3<Real> outside = outside_box(half, point);
    Vector3<Real> outward{};
    if (core.kind == ShapeKind::Cylinder) {
        outward = radial(point.x == 0 && point.z == 0 ? hint : point);
        outside = add_scaled({0, outside.y, 0}, outward, greater(dot(point, outward) - half.x, Real(0)));
    }
    const Real distance = length(outside);
    if (distance > tolerance * kEpsilon<Real>) return {outside * (1 / distance), distance, {}};

    if (core.kind == ShapeKind::Box) {
        const Vector3<Real> normal = nearest_box_face(half, point, lean);
        return {normal, dot(normal, point) - dot(abs_each(normal), half), {}};
    }
    if (core.kind == ShapeKind::Cylinder) {
        const Real past_side = dot(point, outward) - half.x;
        const Real past_cap = abs(point.y) - half.y;
        if (past_side > past_cap) return {outward, past_side, {}};
        return {signed_like(unit_axis<Real>(1), point + lean), past_cap, {}};
    }
    return {half.y > 0 ? radial(hint) : hint_or_up(hint), 0, {}};
}

/// The fraction of `reach`, from -1 to 1, that takes `middle` nearest to a box. The slope of the squared distance rises
/// along the segment, and is linear between the places where it crosses the box's planes.
template <class Real>
CAIRN_KERNEL Real nearest_along(const Vector3<Real>& half_extents, const Vector3<Real>& middle,
                                const Vector3<Real>& reach) {
    Real low = -1;
    Real high = 1;
    Real low_slope = dot(reach, outside_box(half_extents, middle - reach));
    Real high_slope = dot(reach, outside_box(half_extents, middle + reach));
    if (low_slope >= 0) return low;
    if (high_slope <= 0) return high;
    CAIRN_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        const Real rate = square(reach[axis]) > kTiny<Real> ? 1 / reach[axis] : Real(0);
        CAIRN_UNROLL
        for (int side = -1; side <= 1; side += 2) {
            const Real crossing = (Real(side) * half_extents[axis] - middle[axis]) * rate;
            const Real slope = dot(reach, outside_box(half_extents, add_scaled(middle, reach, crossing)));
            const bool between = low < crossing && crossing < high;
            low_slope = select(between && slope < 0, slope, low_slope);
            low = select(between && slope < 0, crossing, low);
            high_slope = select(between && slope >= 0, slope, high_slope);
            high = select(between && slope >= 0, crossing, high);
        }
    }
    return fma(high - low, low_slope / (low_slope - high_slope), low);
}

/// For a segment that enters a box: the best of the box's three faces and its three edges crossed with the segment.
template <class Real>
CAIRN_KERNEL Standoff<Real> buried_segment_standoff(const Vector3<Real>& half_extents, const Vector3<Real>& middle,
                                                    const Vector3<Real>& reach, const Vector3<Real>& lean) {
    const Vector3<Real> padded = half_extents + abs_each(reach);
    const Vector3<Real> face = nearest_box_face(padded, middle, lean);
    Standoff<Real> best{face, dot(face, middle) - dot(abs_each(face), padded), dot(face, reach) > 0 ? -reach : reach};
    CAIRN_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        const Vector3<Real> flat_reach = across(reach, unit_axis<Real>(axis));
        const Real flat_squared = length_squared(flat_reach);
        if (flat_squared <= kEpsilon<Real> * length_squared(reach)) continue;
        Vector3<Real> normal = normalised(cross(unit_axis<Real>(axis), reach));
        if (dot(normal, middle + lean) < 0) normal = -normal;
        const Vector3<Real> to_edge = signed_like(half_extents, normal) - middle;
        if (-dot(normal, to_edge) <= best.distance) continue;
        best = {normal, -dot(normal, to_edge),
                reach * clamp(dot(to_edge, flat_reach) / flat_squared, Real(-1), Real(1))};
    }
    return best;
}

/// The segment runs `half_length` either way from `middle`. The core is that of a capsule or a box.
template <class Real>
CAIRN_KERNEL Standoff<Real> segment_standoff(const Core<Real>& core, const Vector3<Real>& middle,
                                             const Vector3<Real>& axis, Real half_length, const Vector3<Real>& hint,
                                             Real tolerance) {
    const Vector3<Real> reach = axis * half_length;
    const Real fraction = nearest_along(core.half_extents, middle, reach);
    const Vector3<Real> point = reach * fraction;
    Vector3<Real> outside = outside_box(core.half_extents, middle + point);
    const Real distance = length(outside);
    if (distance > tolerance) return {outside * (1 / distance), distance, point};
    if (core.kind == ShapeKind::Box) return buried_segment_standoff(core.half_extents, middle, reach, hint * tolerance);

    const Vector3<Real> crossed{axis.z, 0, -axis.x};
    const bool parallel = length_squared(crossed) * half_length * core.half_extents.y <= square(tolerance);
    if (parallel) return {half_length > 0 ? sideways(axis, hint) : radial(hint), 0, point};
    return {normalised(dot(crossed, hint) < 0 ? -crossed : crossed), 0, point};
}

/// One part is a sphere or a capsule, and neither is a hull or a triangle. A capsule is not with a cylinder.
template <class Real>
CAIRN_KERNEL Separation<Real> separate_round(const ConvexPair<Real>& pair, const Vector3<Real>& hint) {
    const bool a_is_round = pair.a.kind <= pair.b.kind;
    const Core<Real> round = a_is_round ? pair.a : pair.b;
    const Core<Real> solid = a_is_round ? pair.b : pair.a;
    const Matrix3<Real>& axes = pair.a_axes;
    const Vector3<Real> middle = a_is_round ? -pair.b_centre : transposed_times(axes, pair.b_centre);
    const Vector3<Real> own_hint = a_is_round ? hint : transposed_times(axes, -hint);
    const Vector3<Real> axis = a_is_round ? axes.y : Vector3<Real>{axes.x.y, axes.y.y, axes.z.y};

    const Standoff<Real> standoff =
        round.kind == ShapeKind::Sphere
            ? point_standoff(solid, middle, own_hint, pair.tolerance)
            : segment_standoff(solid, middle, axis, round.half_extents.y, own_hint, pair.tolerance);
    const Real gap = standoff.distance - pair.radii();
    if (a_is_round) return {standoff.normal, gap, standoff.point, Found::AxisAndPoint};
    const Vector3<Real> on_solid = add_scaled(middle + standoff.point, standoff.normal, -standoff.distance);
    return {axes * -standoff.normal, gap, axes * on_solid, Found::AxisAndPoint};
}

}  // namespace cairn::geometry
