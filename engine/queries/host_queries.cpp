#include <algorithm>
#include <tuple>

#include "geometry/collision/collide.hpp"
#include "queries/queries.hpp"
#include "queries/ray_cast.hpp"

namespace cairn {
namespace {

// A cast that has not arrived after this many advances is only grazing.
constexpr int kMaxCastAdvances = 48;
// So is one that closes on a surface by less than this for each metre that it travels.
constexpr double kLeastClosing = 1e-6;

std::vector<QueryHit> listed(const QueryHit& hit) {
    return hit.body < 0 ? std::vector<QueryHit>{} : std::vector{hit};
}

/// A convex part that belongs to no body.
template <class Real>
struct QueryPart {
    Part<Real> part;
    Transform<double> pose;

    [[nodiscard]] Bounds bounds(double margin) const {
        return Bounds::around(pose.position,
                              vector_cast<float>(half_extents(part.collider, quaternion_cast<Real>(pose.rotation))) +
                                  splat(float(margin)));
    }
};

template <class Real>
std::vector<QueryPart<Real>> parts_of(const QueryView<Real>& view, const QueryShape& query_shape) {
    std::vector<QueryPart<Real>> parts;
    for (int i = 0; i < std::max(view.shapes[query_shape.shape].parts, 1); ++i) {
        const ShapePart<Real> shape_part = view.shapes.part(query_shape.shape, i);
        const Transform<Real> on = shape_part.on(Quaternion<Real>::identity());
        parts.push_back({shape_part.solid(), query_shape.pose * Transform<double>{quaternion_cast<double>(on.rotation),
                                                                                  vector_cast<double>(on.position)}});
    }
    return parts;
}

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
CAIRN_OUTLINED Proximity proximity(const QueryView<Real>& view, const QueryPart<Real>& query, int body, int index,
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
    Proximity found{{.normal = in_world(patch.normal), .distance = patch.gap}, in_world(exact.normal), exact.gap};
    if (patch.count == 0) return found;

    const ContactPoint<Real> point = *std::min_element(patch.points.begin(), patch.points.begin() + patch.count,
                                                       [](const auto& p, const auto& q) { return p.gap < q.gap; });
    Vector3<Real> on_body = add_scaled(point.position, patch.normal, -point.gap);
    Real gap = point.gap;
    // Carried along a face's normal, a point may land past that face's edge.
    if (exact.found == geometry::Found::AxisAndPoint && dot(exact.normal, patch.normal) > kSameContact) {
        on_body = add_scaled(exact.point, exact.normal, -(parts.pair.a.radius + exact.gap));
        gap = exact.gap;
    }
    found.nearest = {body, view.shapes.number_of(shape_part), query.pose.position + in_world(on_body),
                     found.nearest.normal, gap};
    return found;
}

/// For parts that may be far apart. Over a long gap, a small error in the normal carries the point off the surface. So
/// the point is found again from close by.
template <class Real>
QueryHit nearest_from_afar(const QueryView<Real>& view, QueryPart<Real> query, int body, int index, double margin) {
    auto [far, axis, gap] = proximity(view, query, body, index, margin);
    if (far.body < 0 || gap <= query.part.collider.inner_radius) return far;
    query.pose.position = add_scaled(query.pose.position, axis, -0.99 * gap);
    const QueryHit near = proximity(view, query, body, index, far.distance).nearest;
    if (near.body >= 0) far.point = near.point;
    return far;
}

/// Calls visit(body, part) for the parts that a query's part may meet. measure(box, direction) takes the query part's
/// box and direction in a tree's frame, and returns a function that gives the distance to a node's box. Nodes further
/// than limit() are skipped.
template <class Real, class Measure, class Limit, class Visit>
void for_each_near(const QueryView<Real>& view, const QueryPart<Real>& query, const Vector3<double>& direction,
                   const BodyFilter& filter, const Measure& measure, const Limit& limit, const Visit& visit) {
    const auto search = [&](const Tree& tree, const auto& visit_leaf) {
        tree.for_each_nearest(measure(query.bounds(0), direction), limit, visit_leaf);
    };
    view.for_each_body(filter, search, [&](int body) {
        const Placement<Real>& place = view.placement[body];
        const Shape<Real>& shape = view.shapes[place.shape];
        if (shape.parts == 0) return visit(body, 0);
        const Transform<double> into =
            inverse(Transform<double>{quaternion_cast<double>(place.rotation), place.position});
        const Bounds box =
            QueryPart<Real>{query.part, into * query.pose}.bounds(8 * kEpsilon<float> * shape.collider.outer_radius);
        view.shapes.tree_of(shape).for_each_nearest(measure(box, rotate(into.rotation, direction)), limit,
                                                    [&](int part) { visit(body, part); });
    });
}

auto gap_from(const Bounds& own, const Vector3<double>& /*direction*/) {
    return [own](const Bounds& box) {
        return length(
            greater_each(greater_each(box.low.xyz() - own.high.xyz(), own.low.xyz() - box.high.xyz()), splat(0.0F)));
    };
}

/// Calls visit(hit) for the parts that may be within limit() of a point.
template <class Real, class Limit, class Visit>
void for_each_near_point(const QueryView<Real>& view, const Vector3<double>& point, double reach,
                         const BodyFilter& filter, const Limit& limit, const Visit& visit) {
    // The point is queried as a small sphere, since the collision code scales its tolerances by a part's size.
    constexpr Real kRadius = Real(1.0 / 128);
    const QueryPart<Real> ball{{{splat(kRadius), ShapeKind::Sphere, kRadius, kRadius, 0, 0}, nullptr},
                               {Quaternion<double>::identity(), point}};
    for_each_near(view, ball, {}, filter, gap_from, limit, [&](int body, int part) {
        QueryHit near = nearest_from_afar(view, ball, body, part, reach);
        near.distance += kRadius;
        if (near.body >= 0 && near.distance <= reach) visit(near);
    });
}

/// Conservative advancement (Mirtich 1996): moves the query's part as far as it surely can go, again and again.
template <class Real>
QueryHit cast_part(const QueryView<Real>& view, QueryPart<Real> query, int body, int part,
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

}  // namespace

template <class Real>
std::vector<QueryHit> QueriesIn<Real>::cast_ray(const Line& ray, RayHits hits, const BodyFilter& filter) const {
    const Vector3<Real> direction = vector_cast<Real>(ray.direction);
    if (hits == RayHits::Closest) return listed(closest_hit(view, ray.origin, direction, ray.reach, filter));
    std::vector<QueryHit> found_hits;
    double reach = ray.reach;
    const auto take = [&](const QueryHit& hit) {
        found_hits.push_back(hit);
        if (hits == RayHits::Any) reach = -1;
    };
    RayCast<Real, decltype(take)>{view, ray.origin, direction, reach, take}(filter);
    std::ranges::sort(found_hits, {}, [](const QueryHit& f) { return std::tuple(f.distance, f.body, f.part); });
    return found_hits;
}

template <class Real>
std::vector<QueryHit> QueriesIn<Real>::cast_shape(const QueryShape& query_shape, const Line& path,
                                                  const BodyFilter& filter) const {
    QueryHit best{.distance = path.reach};
    for (const QueryPart<Real>& query : parts_of(view, query_shape)) {
        for_each_near(
            view, query, path.direction, filter, SweptBox::of<double>, [&] { return float(best.distance); },
            [&](int body, int part) {
                const QueryHit touch = cast_part(view, query, body, part, path.direction, path.reach);
                if (touch.body >= 0 && touch.precedes(best)) best = touch;
            });
    }
    return listed(best);
}

template <class Real>
std::vector<QueryHit> QueriesIn<Real>::overlap(const QueryShape& query_shape, double margin,
                                               const BodyFilter& filter) const {
    std::vector<QueryHit> found_hits;
    for (const QueryPart<Real>& query : parts_of(view, query_shape)) {
        for_each_near(
            view, query, {}, filter, gap_from, [&] { return float(margin); },
            [&](int body, int part) {
                if (const QueryHit near = nearest_from_afar(view, query, body, part, margin); near.body >= 0)
                    found_hits.push_back(near);
            });
    }
    std::ranges::sort(found_hits, {}, [](const QueryHit& f) {
        return std::tuple(f.body, f.part, f.distance, f.point.x, f.point.y, f.point.z);
    });
    const auto same_part = [](const QueryHit& x, const QueryHit& y) { return x.body == y.body && x.part == y.part; };
    found_hits.erase(std::unique(found_hits.begin(), found_hits.end(), same_part), found_hits.end());
    return found_hits;
}

template <class Real>
std::vector<QueryHit> QueriesIn<Real>::closest_point(const Vector3<double>& point, double reach,
                                                     const BodyFilter& filter) const {
    QueryHit best{.distance = reach};
    for_each_near_point(
        view, point, reach, filter, [&] { return float(greater(best.distance, 0.0)); },
        [&](const QueryHit& near) { best = near.precedes(best) ? near : best; });
    return listed(best);
}

template <class Real>
std::vector<QueryHit> QueriesIn<Real>::closest_points(const Vector3<double>& point, double reach,
                                                      const BodyFilter& filter) const {
    std::vector<QueryHit> found_hits;
    for_each_near_point(
        view, point, reach, filter, [&] { return float(reach); },
        [&](const QueryHit& near) { found_hits.push_back(near); });
    std::ranges::sort(found_hits, {}, [](const QueryHit& f) { return std::tuple(f.body, f.distance, f.part); });
    const auto same_body = [](const QueryHit& x, const QueryHit& y) { return x.body == y.body; };
    found_hits.erase(std::unique(found_hits.begin(), found_hits.end(), same_body), found_hits.end());
    return found_hits;
}

template class QueriesIn<float>;
template class QueriesIn<double>;

}  // namespace cairn
