// A convex shape that belongs to no body, against one part of a body. Queries and wheels use this.
#pragma once

#include "geometry/collision/collide.hpp"
#include "state/bodies.hpp"
#include "state/shapes.hpp"

namespace cairn {

/// A cast that has not arrived after this many advances is only grazing.
inline constexpr int kMaxCastAdvances = 48;
/// So is one that closes on a surface by less than this for each metre that it travels.
inline constexpr double kLeastClosing = 1e-6;

/// As Hit, with indices.
struct QueryHit {
    int body = -1;
    int part = 0;
    Vector3<double> point{}, normal{};
    double distance = 0;
    std::uint32_t material = 0;

    [[nodiscard]] CAIRN_KERNEL bool precedes(const QueryHit& other) const {
        if (distance != other.distance) return distance < other.distance;
        return other.body < 0 || (body != other.body ? body < other.body : part < other.part);
    }
};

template <class Real>
struct PlacedShapes {
    const Shapes<Real>& shapes;
    const Placement<Real>* placement;
};

/// A convex part that belongs to no body.
template <class Real>
struct QueryPart {
    Part<Real> part;
    Transform<double> pose;

    [[nodiscard]] CAIRN_KERNEL Bounds bounds(double margin) const {
        return Bounds::around(pose.position,
                              vector_cast<float>(half_extents(part.collider, quaternion_cast<Real>(pose.rotation))) +
                                  splat(float(margin)));
    }
};

/// A ray, or a box that moves along one, for searching a tree. It errs towards meeting a node.
struct SweptBox {
    Vector3<float> low, high;  // the box at the start
    Vector3<float> per_metre;

    template <class T>
    CAIRN_KERNEL static SweptBox of(const Bounds& start, const Vector3<T>& direction) {
        const auto inverse = [](float d) { return 1 / (abs(d) > kTiny<float> ? d : kTiny<float>); };
        return {start.low.xyz(),
                start.high.xyz(),
                {inverse(float(direction.x)), inverse(float(direction.y)), inverse(float(direction.z))}};
    }

    /// How far it goes before it meets a box, or infinity.
    CAIRN_KERNEL float operator()(const Bounds& box) const {
        const Vector3<float> a = multiply_each(box.low.xyz() - high, per_metre);
        const Vector3<float> b = multiply_each(box.high.xyz() - low, per_metre);
        const float enter =
            quick_max(quick_max(quick_min(a.x, b.x), quick_min(a.y, b.y)), quick_max(quick_min(a.z, b.z), 0.0F)) *
            (1 - 8 * kEpsilon<float>);
        const float leave = quick_min(quick_min(quick_max(a.x, b.x), quick_max(a.y, b.y)), quick_max(a.z, b.z));
        return enter <= leave && !box.is_empty() ? enter : kInfinity<float>;
    }
};

/// How near a query's part is to a part of a body.
struct Proximity {
    /// If the parts are further apart than the margin, or the contact belongs to a neighbouring triangle, its `body` is
    /// -1 and its `distance` is a lower bound along its normal.
    QueryHit nearest;
    /// The hit's normal may be that of a nearby face. This is the exact separating axis, along which the parts are
    /// `gap` apart.
    Vector3<double> axis;
    double gap;
};

template <class Real>
CAIRN_OUTLINED Proximity proximity(const PlacedShapes<Real>& view, const QueryPart<Real>& query, int body, int index,
                                   double margin) {
    constexpr Real kSameContact = Real(0.999);  // the least cosine between a patch's normal and the exact one
    const Placement<Real>& place = view.placement[body];
    const ShapePart<Real> shape_part = view.shapes.part(place.shape, index);
    const Transform<Real> on = shape_part.on(place.rotation);
    const Quaternion<double> axes = quaternion_cast<double>(on.rotation);
    const auto in_world = [&](const Vector3<Real>& v) { return rotate(axes, vector_cast<double>(v)); };
    const Transform<double> pose =
        inverse(Transform<double>{axes, place.position + vector_cast<double>(on.position)}) * query.pose;
    MeshTriangle<Real> triangle;
    const Approach<Real> parts =
        approach(view.shapes.colliders, query.part, view.shapes.convex(shape_part, triangle),
                 {quaternion_cast<Real>(pose.rotation), vector_cast<Real>(pose.position)}, Real(margin), {});
    const ContactPatch<Real> patch = parts.patch(Real(margin));
    const geometry::Separation<Real>& exact = parts.exact;
    Proximity found{{-1, 0, {}, in_world(patch.normal), patch.gap}, in_world(exact.normal), exact.gap};
    if (patch.count == 0) return found;

    ContactPoint<Real> point = patch.points[0];
    for (int k = 1; k < patch.count; ++k) point = patch.points[k].gap < point.gap ? patch.points[k] : point;
    Vector3<Real> on_body = add_scaled(point.position, patch.normal, -point.gap);
    Real gap = point.gap;
    // Carried along a face's normal, a point may land past that face's edge.
    if (exact.found == geometry::Found::AxisAndPoint && dot(exact.normal, patch.normal) > kSameContact) {
        on_body = add_scaled(exact.point, exact.normal, -(parts.pair.a.radius + exact.gap));
        gap = exact.gap;
    }
    found.nearest = {
        body, view.shapes.number_of(shape_part),     query.pose.position + in_world(on_body), found.nearest.normal,
        gap,  view.shapes.material_of(shape_part).id};
    return found;
}

/// Conservative advancement (Mirtich 1996): moves the query's part as far as it surely can go, again and again.
template <class Real>
CAIRN_KERNEL QueryHit cast_part(const PlacedShapes<Real>& view, QueryPart<Real> query, int body, int part,
                                const Vector3<double>& direction, double reach) {
    const Vector3<double> start = query.pose.position;
    const Placement<Real>& place = view.placement[body];
    const double size = query.part.collider.inner_radius;
    const double tolerance = 1e-4 * size + 4 * kEpsilon<Real> *
                                               lesser<double>(view.shapes[place.shape].collider.inner_radius,
                                                              length(start - place.position));
    double distance = 0;
    for (int advances = 0; advances < kMaxCastAdvances && distance <= reach; ++advances) {
        query.pose.position = add_scaled(start, direction, distance);
        auto [near, axis, gap] = proximity(view, query, body, part, lesser(reach - distance, 4 * size) + tolerance);
        const double closing = -dot(direction, near.normal);
        const bool is_closing = closing > kLeastClosing;
        if (gap > tolerance && (is_closing || near.body >= 0)) {
            if (!(-dot(direction, axis) > kLeastClosing)) return {};
            distance += (gap - tolerance / 2) / -dot(direction, axis);
            continue;
        }
        if (!is_closing) return {};
        if (near.body >= 0 && near.distance <= tolerance) {
            near.distance = lesser(distance + (closing > 0.01 ? greater(near.distance, 0.0) / closing : 0), reach);
            return near;
        }
        // Beside a triangle, the distance to its plane gives no safe advance, so it takes a fixed small one.
        distance += near.distance > tolerance ? (near.distance - tolerance / 2) / closing : size / 2;
    }
    return {};
}

}  // namespace cairn
