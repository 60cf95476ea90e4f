#pragma once

#include <array>

#include "math/vector.hpp"

namespace cairn::geometry {

/// A point of b's core less a point of a's.
template <class Real>
struct Difference {
    Vector3<Real> point;
    Vector3<Real> on_a;
};

/// A point, a segment or a triangle of differences, and its point nearest to a target.
template <class Real>
struct Simplex {
    std::array<Difference<Real>, 3> corners;
    int count;
    Real second_weight, third_weight;  // of the nearest point
    Vector3<Real> towards_target;      // from the nearest point; not a unit vector
    Real distance_squared;

    CAIRN_KERNEL Vector3<Real> nearest_on_a() const {
        const Vector3<Real>& first = corners[0].on_a;
        return add_scaled(add_scaled(first, corners[1].on_a - first, second_weight), corners[2].on_a - first,
                          third_weight);
    }

    CAIRN_KERNEL Difference<Real> corner(int i) const {
        const auto pick = [i](const Vector3<Real>& a, const Vector3<Real>& b, const Vector3<Real>& c) {
            return Vector3<Real>{Vector3<Real>{a.x, b.x, c.x}[i], Vector3<Real>{a.y, b.y, c.y}[i],
                                 Vector3<Real>{a.z, b.z, c.z}[i]};
        };
        return {pick(corners[0].point, corners[1].point, corners[2].point),
                pick(corners[0].on_a, corners[1].on_a, corners[2].on_a)};
    }
};

/// Of the segments and triangles that join `apex` to the old corners, the one nearest to the target. The target is
/// never inside the difference of the cores, so a tetrahedron is never needed.
template <class Real>
CAIRN_KERNEL Simplex<Real> extended(const Simplex<Real>& old, const Difference<Real>& apex, const Vector3<Real>& target,
                                    Real tolerance) {
    const Vector3<Real> to_target = target - apex.point;
    Simplex<Real> best{{}, 1, 0, 0, to_target, length_squared(to_target)};
    int second = 0;
    int third = 0;

    std::array<Vector3<Real>, 3> edges;
    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) {
        edges[i] = old.corners[i].point - apex.point;
        const Real along = dot(edges[i], to_target);
        if (i >= old.count || along <= 0) continue;
        const Real inverse = 1 / (length_squared(edges[i]) + kTiny<Real>);
        const Real fraction = lesser(along * inverse, Real(1));
        Vector3<Real> rest = add_scaled(to_target, edges[i], -fraction);
        // When the target is close to a long edge, rounding leaves the difference far from square to it.
        if (fraction < 1) rest = add_scaled(rest, edges[i], -dot(rest, edges[i]) * inverse);
        if (length_squared(rest) >= best.distance_squared) continue;
        best = {{}, 2, fraction, 0, rest, length_squared(rest)};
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
        const Vector3<Real> turned = cross(normal, to_target);
        const Real u = dot(turned, edges[j]);
        const Real v = -dot(turned, edges[i]);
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
    best.corners = {apex, old.corner(second), old.corner(third)};
    return best;
}

}  // namespace cairn::geometry
