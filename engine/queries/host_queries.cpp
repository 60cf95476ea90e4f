#include <algorithm>
#include <tuple>

#include "geometry/collision/collide.hpp"
#include "queries/queries.hpp"
#include "queries/ray_cast.hpp"

namespace cairn {
namespace {

std::vector<QueryHit> listed(const QueryHit& hit) {
    return hit.body < 0 ? std::vector<QueryHit>{} : std::vector{hit};
}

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

/// For parts that may be far apart. Over a long gap, a small error in the normal carries the point off the surface. So
/// the point is found again from close by.
template <class Real>
QueryHit nearest_from_afar(const QueryView<Real>& view, QueryPart<Real> query, int body, int index, double margin) {
    auto [far, axis, gap] = proximity(view.placed(), query, body, index, margin);
    if (far.body < 0 || gap <= query.part.collider.inner_radius) return far;
    query.pose.position = add_scaled(query.pose.position, axis, -0.99 * gap);
    const QueryHit near = proximity(view.placed(), query, body, index, far.distance).nearest;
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
                const QueryHit touch = cast_part(view.placed(), query, body, part, path.direction, path.reach);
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
