// The axis of least overlap, from every face of two parts and every pair of their edges.
//
// The difference of the cores reaches at least as far as any one of its points does. A point of each core that lies
// deep in the other therefore rules out all but the faces and edges near it, before any support point is sought.
#pragma once

#include "narrow_phase/geometry/convex_pair.hpp"

namespace cairn::geometry {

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

/// The outward normal, and the distance from the core's origin. A cylinder's side is the plane that faces `other`.
template <class Real>
CAIRN_KERNEL Vector4<Real> face_plane(const ColliderView<Real>& table, const Core<Real>& core, int face,
                                      const Vector3<Real>& other) {
    if (core.kind == ShapeKind::Hull) return table.planes[core.hull.first_face + face];
    if (core.kind == ShapeKind::Mesh) {
        const MeshTriangle<Real>& triangle = table.triangles[core.triangle];
        return pack(triangle.normal.xyz(), dot(triangle.normal.xyz(), triangle.corners[0].xyz()));
    }
    if (core.kind == ShapeKind::Cylinder && face == 2) return pack(radial(other), core.half_extents.x);
    const int axis = (face / 2 + 1) % 3;
    return pack(unit_axis<Real>(axis) * Real(face % 2 == 0 ? 1 : -1), core.half_extents[axis]);
}

template <class Real>
CAIRN_KERNEL int edge_count(const Core<Real>& core) {
    switch (core.kind) {
        case ShapeKind::Hull: return core.hull.edge_count;
        case ShapeKind::Box: return 12;
        case ShapeKind::Mesh: return 3;
        case ShapeKind::Sphere: return 0;
        default: return 1;
    }
}

/// A capsule's or a cylinder's edge is its axis.
template <class Real>
CAIRN_KERNEL Edge<Real> edge_of(const ColliderView<Real>& table, const Core<Real>& core, int edge) {
    if (core.kind == ShapeKind::Hull) return table.edges[core.hull.first_edge + edge];
    if (core.kind == ShapeKind::Mesh) {
        const MeshTriangle<Real>& triangle = table.triangles[core.triangle];
        return {triangle.corners[edge], pack(edge_vector(triangle, edge)), {}, {}};
    }
    if (core.kind != ShapeKind::Box) return {{}, {0, 1, 0, 0}, {}, {}};
    const Vector3<Real> left = unit_axis<Real>((edge + 1) % 3) * Real(edge & 1 ? 1 : -1);
    const Vector3<Real> right = unit_axis<Real>((edge + 2) % 3) * Real(edge & 2 ? 1 : -1);
    return {pack(multiply_each(left + right, core.half_extents)), pack(unit_axis<Real>(edge % 3)), pack(left),
            pack(right)};
}

/// Whether one of the edge's normals is at right angles to `direction` .
template <class Real>
CAIRN_KERNEL bool can_cross(const Edge<Real>& edge, const Vector3<Real>& direction) {
    return dot(edge.left.xyz(), direction) * dot(edge.right.xyz(), direction) <= 0;
}

/// Whether a point is at least `depth` behind both of the edge's faces, and so behind every plane that touches it.
template <class Real>
CAIRN_KERNEL bool is_behind(const Edge<Real>& edge, const Vector3<Real>& point, Real depth) {
    const Vector3<Real> to_edge = edge.point.xyz() - point;
    return lesser(dot(edge.left.xyz(), to_edge), dot(edge.right.xyz(), to_edge)) > greater(depth, Real(0));
}

template <class Real>
struct AxisContest {
    Vector3<Real> normal;
    Real depth;  // of the cores

    CAIRN_KERNEL void offer(const ConvexPair<Real>& pair, const Vector3<Real>& axis) {
        const Real its_depth = dot(axis, pair.highest_of_b(axis) - pair.lowest_of_a(axis));
        if (its_depth < depth) *this = {axis, its_depth};
    }
};

/// An axis that beats the local minimum `known` by more than the tolerance, or zero. Exact unless a part is a cylinder.
template <class Real>
CAIRN_KERNEL Vector3<Real> better_axis(const ConvexPair<Real>& pair, const Separation<Real>& known) {
    const Matrix3<Real>& axes = pair.a_axes;
    const Real depth = -known.gap - pair.radii();
    const Vector3<Real> a_point_in_b = known.point - pair.b_centre;
    const Vector3<Real> b_point_in_a = transposed_times(axes, add_scaled(known.point, known.normal, depth));
    AxisContest<Real> best{{}, depth - 2 * pair.tolerance};

    const int faces_of_b = face_count(pair.b);
    const int faces = faces_of_b + face_count(pair.a);
    for (int face = 0; face < faces; ++face) {
        const bool of_b = face < faces_of_b;
        const Vector3<Real> point = of_b ? a_point_in_b : b_point_in_a;
        const Vector4<Real> plane = of_b ? face_plane(pair.table, pair.b, face, point)
                                         : face_plane(pair.table, pair.a, face - faces_of_b, point);
        if (plane.w - dot(plane.xyz(), point) < best.depth) best.offer(pair, of_b ? plane.xyz() : axes * -plane.xyz());
    }

    for (int i = 0; i < edge_count(pair.a); ++i) {
        const Edge<Real> own = edge_of(pair.table, pair.a, i);
        if (is_behind(own, b_point_in_a, best.depth)) continue;
        const Edge<Real> a{pack(axes * own.point.xyz() - pair.b_centre), pack(axes * own.direction.xyz()),
                           pack(axes * own.left.xyz()), pack(axes * own.right.xyz())};
        for (int j = 0; j < edge_count(pair.b); ++j) {
            const Edge<Real> b = edge_of(pair.table, pair.b, j);
            if (!can_cross(a, b.direction.xyz()) || !can_cross(b, a.direction.xyz())) continue;
            const Vector3<Real> crossed = cross(a.direction.xyz(), b.direction.xyz());
            const Real out_of_b = dot(crossed, b.left.xyz() + b.right.xyz());
            const Real into_a = -dot(crossed, a.left.xyz() + a.right.xyz());
            if (out_of_b * into_a < 0 || length_squared(crossed) < kTiny<Real>) continue;
            // Where neither edge has faces, the axis points out of b's triangle, or else from b's line to a's.
            Real side = out_of_b + into_a;
            if (side == 0 && pair.b.kind == ShapeKind::Mesh)
                side = -dot(crossed, edge_of(pair.table, pair.b, (j + 1) % 3).direction.xyz());
            if (side == 0) side = dot(crossed, a.point.xyz() - b.point.xyz());
            const Vector3<Real> axis = normalised(side < 0 ? -crossed : crossed);
            if (dot(axis, b.point.xyz() - a.point.xyz()) < best.depth) best.offer(pair, axis);
        }
    }
    return best.normal;
}

}  // namespace cairn::geometry
