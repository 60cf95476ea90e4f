// What is special about a triangle of a mesh: it has one side, and its edges belong to a larger surface.
#pragma once

#include "geometry/collision/convex_pair.hpp"

namespace cairn::geometry {

/// Tries the triangle's face. It is the answer if a's lowest point is over it, and no nearer to an active edge.
template <class Real>
CAIRN_KERNEL Separation<Real> separate_by_triangle_face(const ConvexPair<Real>& pair, Real margin) {
    const MeshTriangle<Real>& triangle = pair.table.triangles[pair.b.record];
    const Vector3<Real> normal = triangle.normal.xyz();
    const Real height_of_centre = -dot(normal, triangle.corners[0].xyz() + pair.b_centre);
    if (height_of_centre < 0) return {normal, kHuge<Real>, {}, Found::Axis};

    const Vector3<Real> lowest = pair.lowest_of_a(normal);
    const Real height = height_of_centre + dot(normal, lowest);
    const Real gap = height - pair.a.radius;
    if (gap > margin) return {normal, gap, {}, Found::Axis};

    bool over_face = true;
    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) {
        const Vector3<Real> inward = cross(normal, edge_vector(triangle, i));
        const Vector3<Real> from_corner = lowest - (triangle.corners[i].xyz() + pair.b_centre);
        // Rounding must leave no crack between neighbours.
        const Real rounding = 4 * kEpsilon<Real> * dot(abs_each(inward), abs_each(from_corner));
        const Real inside = dot(inward, from_corner) + rounding;
        const Real depth = triangle.corners[i].w == kInactive<Real> ? Real(0) : lesser(height, Real(0));
        over_face = over_face && inside * abs(inside) >= square(depth) * length_squared(inward);
    }
    return {normal, gap, lowest, over_face ? Found::AxisAndPoint : Found::Guess};
}

/// For a sphere whose centre is not over the face.
template <class Real>
CAIRN_KERNEL Separation<Real> separate_sphere_from_edges(const ConvexPair<Real>& pair) {
    const MeshTriangle<Real>& triangle = pair.table.triangles[pair.b.record];
    Vector3<Real> nearest = splat(kHuge<Real>);
    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) {
        const Vector3<Real> start = triangle.corners[i].xyz() + pair.b_centre;
        const Vector3<Real> edge = edge_vector(triangle, i);
        const Real fraction = -dot(start, edge) / (length_squared(edge) + kTiny<Real>);
        const Vector3<Real> point = add_scaled(start, edge, clamp(fraction, Real(0), Real(1)));
        if (length_squared(point) < length_squared(nearest)) nearest = point;
    }
    return {unit_or(-nearest, triangle.normal.xyz()), length(nearest) - pair.a.radius, {}, Found::AxisAndPoint};
}

/// Whether the mesh as a whole has this normal at the edge or corner where the triangle alone has it.
template <class Real>
CAIRN_KERNEL bool mesh_has_normal(const MeshTriangle<Real>& triangle, const Vector3<Real>& normal) {
    const Vector3<Real> face_normal = triangle.normal.xyz();
    const Real cosine = dot(normal, face_normal);
    bool on_edge = false;
    bool allowed = false;
    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) {
        const Vector3<Real> edge = edge_vector(triangle, i);
        const bool on_this_edge = square(dot(normal, edge)) <= square(kFlatTurn<Real>) * length_squared(edge) &&
                                  dot(normal, cross(edge, face_normal)) > 0;
        on_edge = on_edge || on_this_edge;
        allowed = allowed || (on_this_edge && cosine >= triangle.corners[i].w);
    }
    if (on_edge) return allowed;
    const Vector4<Real> onward = triangle.onward[top_corner(triangle, normal)];
    return cosine >= onward.w && dot(normal, onward.xyz()) <= kFlatTurn<Real>;
}

/// Whether the point of contact is on an edge or a corner that may give a normal of its own.
template <class Real>
CAIRN_KERNEL bool is_at_active_feature(const ConvexPair<Real>& pair, const Separation<Real>& separation) {
    const MeshTriangle<Real>& triangle = pair.table.triangles[pair.b.record];
    const Real distance = separation.gap + pair.a.radius;
    const Vector3<Real> point = add_scaled(separation.point, separation.normal, -distance);
    const Real slack = fma(kFlatTurn<Real>, abs(distance), 16 * pair.tolerance);
    bool active = false;
    CAIRN_UNROLL
    for (int i = 0; i < 3; ++i) {
        const Vector3<Real> from_corner = point - (triangle.corners[i].xyz() + pair.b_centre);
        const Vector3<Real> edge = edge_vector(triangle, i);
        const Real reach_squared = square(fma(16 * kEpsilon<Real>, sum_of_sizes(from_corner), slack));
        const bool on_edge = length_squared(cross(edge, from_corner)) <= reach_squared * length_squared(edge);
        const bool on_corner = length_squared(from_corner) <= reach_squared;
        active = active || (on_edge && triangle.corners[i].w != kInactive<Real>) ||
                 (on_corner && triangle.onward[i].w != kInactive<Real>);
    }
    return active;
}

/// Replaces a normal that would be a bump with the face's. Unless the two are close, the nearest point is then a
/// neighbour's to report, and only what lies over the face can touch it. `by_face` is the separation along its normal.
template <class Real>
CAIRN_KERNEL Separation<Real> without_bump(const ConvexPair<Real>& pair, const Separation<Real>& separation,
                                           const Separation<Real>& by_face) {
    // Wide enough that the faces on either side of an inactive edge cover all the normals between theirs.
    constexpr Real kNearFace = 1 - Real(1.2) * kFlatTurn<Real> * kFlatTurn<Real>;
    const MeshTriangle<Real>& triangle = pair.table.triangles[pair.b.record];
    const Vector3<Real> face_normal = triangle.normal.xyz();
    const Real cosine = dot(separation.normal, face_normal);
    // The shortest way out is through the back, so a is about half sunk.
    if (cosine <= -kNearFace && separation.gap < 0)
        return {face_normal, by_face.gap, by_face.point, Found::AxisAndPoint};
    // A normal close to the face's is nearly square to every edge, so it takes the point to tell which edge gave it.
    const bool possible = cosine < kNearFace ? cosine > -kNearFace : is_at_active_feature(pair, separation);
    if (possible && mesh_has_normal(triangle, separation.normal)) return separation;
    // Past an edge and leaning under it, a may reach behind the face without ever having come through it.
    if (cosine < 0) return {face_normal, kHuge<Real>, {}, Found::Axis};
    return {face_normal, separation.gap, separation.point, cosine >= kNearFace ? separation.found : Found::Axis};
}

}  // namespace cairn::geometry
