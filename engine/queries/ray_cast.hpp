#pragma once

#include "geometry/ray_span.hpp"
#include "queries/query_view.hpp"

namespace cairn {

/// Calls take(hit) for each part that a ray meets within `reach`, which `take` may shorten.
template <class Real, class Take>
struct RayCast {
    const QueryView<Real>& view;
    Vector3<double> origin;
    Vector3<Real> direction;  // of length 1
    const double& reach;
    Take take;

    CAIRN_KERNEL void operator()(const BodyFilter& filter) const {
        const SweptBox swept_box = SweptBox::of(Bounds::around(origin, {}), direction);
        view.for_each_body(
            filter,
            [&](const Tree& tree, const auto& visit) {
                tree.for_each_nearest(
                    swept_box, [&] { return float(reach); }, visit);
            },
            [&](int body) { meet(body); });
    }

    /// The same for a run of bodies, with no tree.
    CAIRN_KERNEL void operator()(const BodyFilter& filter, Range bodies) const {
        const SweptBox swept_box = SweptBox::of(Bounds::around(origin, {}), direction);
        for (int body = bodies.begin; body < bodies.end; ++body) {
            if (view.passes(body, filter) && swept_box(bounds_of(view.shapes, view.placement[body])) <= float(reach))
                meet(body);
        }
    }

private:
    // The ray is restarted near the body, so that a long way there costs no precision.
    CAIRN_KERNEL void meet(int body) const {
        const Placement<Real> place = view.placement[body];
        const Shape<Real>& shape = view.shapes[place.shape];
        const Vector3<double> apart = origin - place.position;
        const Real skipped =
            greater(-dot(vector_cast<Real>(apart), direction) - 2 * shape.collider.outer_radius, Real(0));
        const Vector3<Real> start = vector_cast<Real>(add_scaled(apart, vector_cast<double>(direction), skipped));
        const auto meet_part = [&](int index) {
            const ShapePart<Real> shape_part = view.shapes.part(place.shape, index);
            const Transform<Real> pose = shape_part.on(place.rotation);
            RaySpan<Real> span{unrotate(pose.rotation, start - pose.position), unrotate(pose.rotation, direction)};
            MeshTriangle<Real> triangle;
            span.clip_to(view.shapes.colliders, view.shapes.convex(shape_part, triangle));
            const double distance = double(skipped) + double(greater(span.enter, Real(0)));
            if (span.is_empty() || span.leave < 0 || distance > reach) return;
            const Vector3<Real> normal = span.enter < 0 ? -direction : rotate(pose.rotation, span.normal);
            take(QueryHit{body, view.shapes.number_of(shape_part),
                          add_scaled(origin, vector_cast<double>(direction), distance), vector_cast<double>(normal),
                          distance, view.shapes.material_of(shape_part).id});
        };
        if (shape.parts == 0) return meet_part(0);
        const Vector3<Real> local = unrotate(place.rotation, start);
        const float rounding = 8 * kEpsilon<float> * float(length(local) + shape.collider.outer_radius);
        const SweptBox swept_box =
            SweptBox::of(Bounds::around(local, splat(rounding)), unrotate(place.rotation, direction));
        view.shapes.tree_of(shape).for_each_nearest(
            swept_box, [&] { return float(reach - double(skipped)); }, meet_part);
    }
};

/// Among all bodies, or among a Range of them.
template <class Real, class... Among>
CAIRN_KERNEL QueryHit closest_hit(const QueryView<Real>& view, const Vector3<double>& origin,
                                  const Vector3<Real>& direction, double reach, const BodyFilter& filter,
                                  Among... among) {
    QueryHit best{.distance = reach};
    const auto take = [&](const QueryHit& hit) {
        if (hit.precedes(best)) best = hit;
    };
    RayCast<Real, decltype(take)>{view, origin, direction, best.distance, take}(filter, among...);
    return best;
}

}  // namespace cairn
