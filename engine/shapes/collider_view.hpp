// The flat arrays that hold whatever does not fit in a Collider.
#pragma once

#include <array>

#include "shapes/collider.hpp"

namespace cairn {

/// Each edge and corner limits the contact normals that it may give, as the least cosine with the face's normal.
/// No normal meets this limit, which marks the feature as inactive.
template <class Real>
inline constexpr Real kInactive = 2;

/// Radians. Neighbouring triangles that turn away from each other by less than this count as one flat surface.
template <class Real>
inline constexpr Real kFlatTurn = Real(0.02);

template <class Real>
struct MeshTriangle {
    std::array<Vector4<Real>, 3> corners;  // w: the limit of the edge from this corner to the next
    Vector4<Real> normal;                  // w: its number in the mesh as given
    std::array<Vector4<Real>, 3> onward;  // the unit direction in which the mesh goes on past each corner; w: its limit
};

struct alignas(8) HullRecord {
    int first_vertex;
    int vertex_count;  // padded with repeats to a multiple of kVertexBatch
    int first_face;
    int face_count;
    int first_edge;
    int edge_count;
};

template <class Real>
struct Edge {
    Vector4<Real> point, direction;
    Vector4<Real> left, right;  // the normals of the faces that meet at it, or zero where there are none
};

inline constexpr int kVertexBatch = 4;

/// A run of `corners`, anticlockwise seen from outside.
struct alignas(8) Outline {
    int first_corner;
    int corner_count;
};

// `corners` begins with outlines of unit size, which the other shapes scale.
inline constexpr int kBoxCorners = 0;       // four for each of the faces +x, -x, +y, -y, +z, -z
inline constexpr int kSegmentCorners = 24;  // the two ends of the y axis
inline constexpr int kRimCorners = 26;      // a circle about y, at y = 1
inline constexpr int kRimCornerCount = 32;

template <class Real, template <class> class Array>
struct ColliderArrays {
    Array<HullRecord> hulls;
    Array<Vector4<Real>> vertices;
    Array<Vector4<Real>> planes;  // of each face: its outward normal, and in w its distance from the origin
    Array<Outline> outlines;      // of each face
    Array<Vector4<Real>> corners;
    Array<Edge<Real>> edges;
    Array<MeshTriangle<Real>> triangles;
};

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
