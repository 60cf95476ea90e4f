// Every part's faces and edges, by number. A cylinder has those that touch it nearest to a given point.
#pragma once

#include "geometry/collision/core.hpp"

namespace cairn::geometry {

template <class Real>
struct FacesAndEdges {
    const ColliderView<Real>& table;
    const Core<Real>& core;
    Vector3<Real> probe;    // in the core's frame
    Vector3<Real> outward;  // from a cylinder's axis towards it
    int first_face = 0, face_count = 0;
    int first_edge = 0, edge_count = 0;

    CAIRN_KERNEL FacesAndEdges(const ColliderView<Real>& its_table, const Core<Real>& its_core,
                               const Vector3<Real>& point)
        : table(its_table), core(its_core), probe(point), outward(radial(point)) {
        switch (core.kind) {
            case ShapeKind::Compound:
            case ShapeKind::Sphere: break;
            case ShapeKind::Capsule: set_counts(0, 1); break;
            case ShapeKind::Box: set_counts(6, 12); break;
            case ShapeKind::Cylinder: set_counts(3, 5); break;
            case ShapeKind::Mesh: set_counts(1, 3); break;
            case ShapeKind::Hull:
                const HullRecord hull = table.hulls[core.record];
                first_face = hull.first_face;
                first_edge = hull.first_edge;
                set_counts(hull.face_count, hull.edge_count);
        }
    }

    CAIRN_KERNEL void set_counts(int faces, int edges) {
        face_count = faces;
        edge_count = edges;
    }

    /// The outward normal, and the distance from the core's origin.
    CAIRN_KERNEL Vector4<Real> plane(int i) const {
        if (core.kind == ShapeKind::Hull) return table.planes[first_face + i];
        if (core.kind == ShapeKind::Mesh) {
            const MeshTriangle<Real>& triangle = table.triangles[core.record];
            return pack(triangle.normal.xyz(), dot(triangle.normal.xyz(), triangle.corners[0].xyz()));
        }
        if (core.kind == ShapeKind::Cylinder && i == 2) return pack(outward, core.half_extents.x);
        const int axis = (i / 2 + 1) % 3;
        return pack(unit_axis<Real>(axis) * Real(i % 2 == 0 ? 1 : -1), core.half_extents[axis]);
    }

    /// A capsule's or a cylinder's first edge is its axis. A cylinder's next two are tangents to its rims, and
    /// its last two are its caps, which have a centre and a normal but no direction.
    CAIRN_KERNEL Edge<Real> edge(int i) const {
        if (core.kind == ShapeKind::Hull) return table.edges[first_edge + i];
        if (core.kind == ShapeKind::Mesh) {
            const MeshTriangle<Real>& triangle = table.triangles[core.record];
            return {triangle.corners[i], pack(edge_vector(triangle, i)), {}, {}};
        }
        const bool box = core.kind == ShapeKind::Box;
        if (!box && i == 0) return {{}, {0, 1, 0, 0}, {}, {}};
        const Vector3<Real> left = unit_axis<Real>(box ? (i + 1) % 3 : 1) * Real(i & 1 ? 1 : -1);
        if (!box && i > 2) return {pack(left * core.half_extents.y), {}, pack(left), {}};
        const Vector3<Real> right = box ? unit_axis<Real>((i + 2) % 3) * Real(i & 2 ? 1 : -1) : outward;
        return {pack(multiply_each(left + right, core.half_extents)), pack(cross(left, right)), pack(left),
                pack(right)};
    }
};

}  // namespace cairn::geometry
