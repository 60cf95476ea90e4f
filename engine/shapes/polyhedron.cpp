// Merges a hull's coplanar triangles into polygons, and finds the two faces at each edge.
#include "shapes/polyhedron.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace cairn {
namespace {

using Vector = Vector3<double>;
using Points = std::vector<Vector>;

/// The convex outline of points in a plane, by Andrew's monotone chain.
std::vector<int> outline_of(const Points& points, std::vector<int> members, const Vector& normal) {
    const Vector u = perpendicular(normal);
    const Vector v = cross(normal, u);
    std::ranges::sort(members, {}, [&](int i) { return std::tuple(dot(points[i], u), dot(points[i], v), i); });
    std::vector<int> outline;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = outline.size();
        for (const int next : members) {
            while (outline.size() >= start + 2 &&
                   dot(normal, area_vector(points, {outline[outline.size() - 2], outline.back(), next})) <= 0) {
                outline.pop_back();
            }
            outline.push_back(next);
        }
        outline.pop_back();
        std::ranges::reverse(members);
    }
    return outline;
}

/// Removes the corners that are within `tolerance` of the line between their neighbours, straightest first.
void drop_straight_corners(const Points& points, std::vector<int>& outline, double tolerance) {
    while (outline.size() > 3) {
        std::size_t straightest = 0;
        double least = kHuge<double>;
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const int before = outline[(i + outline.size() - 1) % outline.size()];
            const int after = outline[(i + 1) % outline.size()];
            const double height =
                length(area_vector(points, {before, outline[i], after})) / length(points[after] - points[before]);
            if (height < least) std::tie(least, straightest) = std::pair(height, i);
        }
        if (least > tolerance) return;
        outline.erase(outline.begin() + std::ptrdiff_t(straightest));
    }
}

Polyhedron::Face face_of(const Points& points, const std::vector<int>& members, const Vector& rough_normal,
                         double tolerance) {
    std::vector<int> corners = outline_of(points, members, rough_normal);
    drop_straight_corners(points, corners, tolerance);
    std::rotate(corners.begin(), std::ranges::min_element(corners), corners.end());
    Vector area{};
    for (std::size_t i = 2; i < corners.size(); ++i) {
        area += area_vector(points, {corners[0], corners[i - 1], corners[i]});
    }
    const Vector normal = normalised(area);
    double offset = -kHuge<double>;
    for (const int corner : corners) offset = greater(offset, dot(normal, points[corner]));
    return {normal, offset, corners};
}

/// The face other than `own` whose plane is nearest to both ends of an edge.
int face_beside(const Polyhedron& hull, int own, int from, int to) {
    int nearest = own;
    double least = kHuge<double>;
    for (int i = 0; i < int(hull.faces.size()); ++i) {
        const Polyhedron::Face& face = hull.faces[i];
        const double depth =
            face.offset - lesser(dot(face.normal, hull.vertices[from]), dot(face.normal, hull.vertices[to]));
        if (i != own && depth < least) std::tie(least, nearest) = std::pair(depth, i);
    }
    return nearest;
}

std::vector<Polyhedron::Edge> edges_of(const Polyhedron& hull) {
    // The half-edges that have not yet met their twins, each with the face on its left. Faces that are nearly in one
    // plane may overlap, and so have the same half-edge.
    std::multimap<std::pair<int, int>, int> unpaired;
    std::vector<Polyhedron::Edge> edges;
    for (int face = 0; face < int(hull.faces.size()); ++face) {
        int from = hull.faces[face].corners.back();
        for (const int to : hull.faces[face].corners) {
            if (const auto twin = unpaired.extract({to, from})) {
                edges.push_back({from, to, face, twin.mapped()});
            } else {
                unpaired.emplace(std::pair(from, to), face);
            }
            from = to;
        }
    }
    // Two faces can disagree on whether a nearly straight corner is a corner, which leaves half-edges with no twin.
    for (const auto& [ends, face] : unpaired) {
        edges.push_back({ends.first, ends.second, face, face_beside(hull, face, ends.first, ends.second)});
    }
    return edges;
}

/// The polyhedron of these faces, with only the points that they use, renumbered.
Polyhedron with_own_vertices(const Points& points, std::vector<Polyhedron::Face> faces) {
    std::ranges::sort(faces, {}, &Polyhedron::Face::corners);
    Polyhedron polyhedron;
    std::map<int, int> renumbered;
    for (Polyhedron::Face& face : faces) {
        for (int& corner : face.corners) {
            const auto [entry, is_new] = renumbered.try_emplace(corner, int(polyhedron.vertices.size()));
            if (is_new) polyhedron.vertices.push_back(points[corner]);
            corner = entry->second;
        }
    }
    polyhedron.faces = std::move(faces);
    polyhedron.edges = edges_of(polyhedron);
    return polyhedron;
}

}  // namespace

Polyhedron merge_faces(const Points& points, const Surface& surface, double tolerance) {
    const std::vector<int> vertices = vertices_of(surface);
    // The largest triangles have the most accurate planes, so they go first and absorb the rest.
    Surface left = surface;
    std::ranges::stable_sort(left, {}, [&](const auto& t) { return length_squared(area_vector(points, t)); });

    std::vector<Polyhedron::Face> faces;
    while (!left.empty()) {
        const std::array<int, 3> seed = left.back();
        left.pop_back();
        const Vector area = area_vector(points, seed);
        if (length(area) <= square(tolerance)) break;
        const Vector normal = normalised(area);
        const auto in_plane = [&](int i) { return abs(dot(normal, points[i] - points[seed[0]])) <= tolerance; };
        std::vector<int> members;
        std::ranges::copy_if(vertices, std::back_inserter(members), in_plane);
        std::erase_if(left, [&](const auto& triangle) { return std::ranges::all_of(triangle, in_plane); });
        faces.push_back(face_of(points, members, normal, tolerance));
    }
    return with_own_vertices(points, std::move(faces));
}

}  // namespace cairn
