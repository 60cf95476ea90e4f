// A convex hull as polygons and the edges between them, which clipping and the separating axis test need.
#pragma once

#include <vector>

#include "shapes/convex_surface.hpp"

namespace cairn {

/// A convex solid with flat faces.
struct Polyhedron {
    struct Face {
        Vector3<double> normal;
        double offset;             // along the normal, from the origin
        std::vector<int> corners;  // anticlockwise seen from outside
    };

    struct Edge {
        int from, to;     // vertices
        int left, right;  // faces
    };

    std::vector<Vector3<double>> vertices;
    std::vector<Face> faces;
    std::vector<Edge> edges;
};

/// Joins the triangles of a convex surface that lie within `tolerance` of one plane, and drops the vertices that are
/// then no face's corner.
[[nodiscard]] Polyhedron merge_faces(const std::vector<Vector3<double>>& points, const Surface& surface,
                                     double tolerance);

}  // namespace cairn
