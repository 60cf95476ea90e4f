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

/// Takes out, straightest first, the corners that stand within `tolerance` of the line between their neighbours.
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
    std::ranges::rotate(corners, std::ranges::min_element(corners));
    Vector area{};
    for (std::size_t i = 2; i < corners.size(); ++i) {
        area += area_vector(points, {corners[0], corners[i - 1], corners[i]});
    }
    const Vector normal = normalised(area);
    double offset = -kHuge<double>;
    for (const int corner : corners) offset = greater(offset, dot(normal, points[corner]));
    return {normal, offset, corners};
}

std::vector<Polyhedron::Edge> edges_between(const std::vector<Polyhedron::Face>& faces) {
    std::map<std::pair<int, int>, int> face_on_left;
    std::vector<Polyhedron::Edge> edges;
    for (int face = 0; face < int(faces.size()); ++face) {
        int from = faces[face].corners.back();
        for (const int to : faces[face].corners) {
            const auto twin = face_on_left.find({to, from});
            if (twin != face_on_left.end()) edges.push_back({from, to, face, twin->second});
            face_on_left[{from, to}] = face;
            from = to;
        }
    }
    return edges;
}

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
    polyhedron.edges = edges_between(faces);
    polyhedron.faces = std::move(faces);
    return polyhedron;
}

}  // namespace

Polyhedron merge_faces(const Points& points, const Surface& surface, double tolerance) {
    const std::vector<int> vertices = vertices_of(surface);
    // The largest triangles have the most trustworthy planes, so they take in the rest.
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
