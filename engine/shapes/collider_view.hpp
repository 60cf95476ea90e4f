// The geometry of hulls and meshes, which does not fit in a Collider, as the flat arrays that kernels read.
#pragma once

#include <array>

#include "shapes/collider.hpp"

namespace cairn {

/// Each edge and corner of a mesh's triangle has a limit: the least cosine with the face's normal of any contact normal
/// that it may give. No cosine reaches this value, so it marks an inactive edge or corner, which gives no normals.
template <class Real>
inline constexpr Real kInactive = 2;

/// An edge is active if the surface bends away across it by at least this many radians. Neighbouring triangles with a
/// smaller angle count as one flat surface.
template <class Real>
inline constexpr Real kActiveEdgeAngle = Real(0.02);

/// A triangle with all that collision needs to know of its neighbours. Edge i runs from corner i to the next.
template <class Real>
struct MeshTriangle {
    std::array<Vector4<Real>, 3> corners;  // anticlockwise seen from the front; w is edge_limit
    Vector4<Real> normal;                  // unit; w is source_index
    /// At each corner, the unit direction of the mesh's edge that leads most directly away from this triangle. A normal
    /// that leans along it is a ghost, since the mesh goes on there. w is corner_limit.
    std::array<Vector4<Real>, 3> outgoing_edges;

    /// The triangle's index in the mesh that the user gave, before cooking dropped or reordered any.
    [[nodiscard]] CAIRN_KERNEL int source_index() const { return int(normal.w); }

    /// The least cosine with the face's normal of a contact normal at this edge, or kInactive.
    [[nodiscard]] CAIRN_KERNEL Real edge_limit(int i) const { return corners[i].w; }
};

/// The least cosine with the face's normal of a contact normal at a corner, or kInactive. It takes that corner's entry
/// of MeshTriangle::outgoing_edges, so that a kernel can load the direction and the limit at once.
template <class Real>
CAIRN_KERNEL Real corner_limit(const Vector4<Real>& outgoing_edge) {
    return outgoing_edge.w;
}

/// A plane is packed as its unit outward normal n and this offset, d. Its points x have n·x = d.
template <class Real>
CAIRN_KERNEL Real plane_offset(const Vector4<Real>& plane) {
    return plane.w;
}

/// Where one hull's vertices, faces and edges are in the ColliderArrays.
struct alignas(8) HullRecord {
    int first_vertex;
    int vertex_count;  // padded with repeats to a multiple of kVertexBatch
    int first_face;
    int face_count;
    int first_edge;
    int edge_count;
};

/// An edge of a convex part, for the separating axis test.
template <class Real>
struct Edge {
    Vector4<Real> point, direction;
    Vector4<Real> left, right;  // the normals of the faces that meet at it, or zero where there are none
};

/// The search for a hull's support point takes this many vertices in each pass of its unrolled loop.
inline constexpr int kVertexBatch = 4;

/// A face's polygon: a run of ColliderArrays::corners, anticlockwise seen from outside.
struct alignas(8) Outline {
    int first_corner;
    int corner_count;
};

// ColliderArrays::corners begins with outlines of unit size, which boxes, capsules and cylinders scale. These are their
// first indices.
inline constexpr int kBoxCorners = 0;       // four for each of the faces +x, -x, +y, -y, +z, -z
inline constexpr int kSegmentCorners = 24;  // the two ends of the y axis
inline constexpr int kRimCorners = 26;      // a circle about y, at y = 1
inline constexpr int kRimCornerCount = 32;

/// The arrays that all colliders share. `Array` is whatever holds them: a host vector, device memory or a pointer.
template <class Real, template <class> class Array>
struct ColliderArrays {
    Array<HullRecord> hulls;
    Array<Vector4<Real>> vertices;
    Array<Vector4<Real>> planes;  // of each face: its outward normal and plane_offset
    Array<Outline> outlines;      // of each face
    Array<Vector4<Real>> corners;
    Array<Edge<Real>> edges;
    Array<MeshTriangle<Real>> triangles;
};

/// Calls f once for each member of ColliderArrays, with that member of every table.
template <class Function>
void for_each_array(Function&& f, auto&... tables) {
    f(tables.hulls...);
    f(tables.vertices...);
    f(tables.planes...);
    f(tables.outlines...);
    f(tables.corners...);
    f(tables.edges...);
    f(tables.triangles...);
}

template <class T>
using ConstPointer = const T*;

template <class Real>
using ColliderView = ColliderArrays<Real, ConstPointer>;

}  // namespace cairn
