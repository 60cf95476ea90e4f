// Cooks a triangle mesh: welds equal vertices, finds the active edges and corners, and limits the contact normals that
// each may give. geometry/collision/triangle_pairs.hpp uses the limits to prevent ghost collisions.
//
// An edge's angle is the angle between the normals of its two triangles: positive if the edge is convex, zero if it is
// flat, and negative if it is concave. A vertex's fan is the triangles that meet at it.
#include <algorithm>
#include <numeric>
#include <span>

#include "math/functions.hpp"
#include "shapes/cooking.hpp"

namespace cairn::cooking {
namespace {

using Vector = Vector3<double>;

constexpr double kLimitSlack = 0.01;            // radians added to each limit, to cover the error in a normal
constexpr double kAngleTolerance = 1e-6;        // radians that may be only rounding
constexpr std::size_t kLargestFan = 512;        // a vertex with more triangles is judged by a sample of them
constexpr double kBoundaryAngle = kPi<double>;  // the angle of a boundary edge, which has no triangle beyond it

/// The least cosine for normals up to `angle` from the face's. -2 allows every normal.
double limit_for(double angle) {
    if (angle < kActiveEdgeAngle<double>) return kInactive<double>;
    return angle + kLimitSlack < kBoundaryAngle ? sine_cosine(angle + kLimitSlack).cosine : -2;
}

/// Corner k of triangle t has the number 3·t + k, and so has the half-edge that leaves it. This is the next in the same
/// triangle.
int next(int corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

int previous(int corner) {
    return next(next(corner));
}

/// A mesh with equal vertices joined and degenerate triangles dropped, in which a half-edge can find its twins.
class WeldedMesh {
public:
    explicit WeldedMesh(const Mesh& mesh) {
        const std::vector<Vector> given = checked_points("vertices", mesh.vertices);
        check_count("triangles", mesh.triangles.size());
        vertices_ = distinct_points(given);
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i) add_triangle(given, mesh.triangles[i], i);
        if (normals_.empty()) reject("triangles", "none of them has any area");

        by_edge_.resize(vertex_at_.size());
        std::iota(by_edge_.begin(), by_edge_.end(), 0);
        std::ranges::stable_sort(by_edge_, {}, [&](int corner) { return ends_of(corner); });
        for (int corner = 0; corner < int(vertex_at_.size()); ++corner) edge_angles_.push_back(edge_angle(corner));
    }

    [[nodiscard]] int triangle_count() const { return int(normals_.size()); }

    [[nodiscard]] MeshTriangle<double> triangle(int index) const {
        MeshTriangle<double> result{};
        result.normal = pack(normals_[index], source_indices_[index]);
        for (int i = 0; i < 3; ++i) {
            const int corner = 3 * index + i;
            result.corners[i] = pack(position(corner), limit_for(edge_angles_[corner]));
            result.outgoing_edges[i] = pack(outgoing_edge(corner), limit_at_corner(corner));
        }
        return result;
    }

private:
    void add_triangle(const std::vector<Vector>& given, const std::array<std::uint32_t, 3>& indices,
                      std::size_t source_index) {
        std::array<int, 3> welded{};
        for (int i = 0; i < 3; ++i) {
            if (indices[i] >= given.size()) {
                reject("triangles[" + std::to_string(source_index) + "]", "uses vertex " + std::to_string(indices[i]) +
                                                                              ", but the last is " +
                                                                              std::to_string(given.size() - 1));
            }
            welded[i] = int(std::ranges::lower_bound(vertices_, given[indices[i]], precedes) - vertices_.begin());
        }
        if (is_line(vertices_[welded[0]], vertices_[welded[1]], vertices_[welded[2]])) return;
        vertex_at_.insert(vertex_at_.end(), welded.begin(), welded.end());
        source_indices_.push_back(static_cast<int>(source_index));
        normals_.push_back(normalised(area_vector(vertices_, welded)));
    }

    [[nodiscard]] Vector position(int corner) const { return vertices_[vertex_at_[corner]]; }
    [[nodiscard]] Vector direction(int from, int to) const { return normalised(position(to) - position(from)); }
    [[nodiscard]] std::pair<int, int> ends_of(int edge) const { return {vertex_at_[edge], vertex_at_[next(edge)]}; }

    /// The half-edges whose pairs of vertices sort from `first` up to, but not including, `last`.
    [[nodiscard]] std::span<const int> edges_in(std::pair<int, int> first, std::pair<int, int> last) const {
        const auto ends = [&](int edge) { return ends_of(edge); };
        return {std::ranges::lower_bound(by_edge_, first, {}, ends),
                std::ranges::lower_bound(by_edge_, last, {}, ends)};
    }

    /// The corners of all the triangles that meet at this corner's vertex.
    [[nodiscard]] std::vector<int> fan_at(int corner) const {
        const std::span<const int> fan = edges_in({vertex_at_[corner], 0}, {vertex_at_[corner] + 1, 0});
        std::vector<int> sample;
        for (std::size_t i = 0; i < fan.size(); i += 1 + fan.size() / kLargestFan) sample.push_back(fan[i]);
        return sample;
    }

    /// The signed angle across an edge. Of several neighbours, the most concave counts. The back of a two-sided
    /// triangle is no neighbour.
    [[nodiscard]] double edge_angle(int edge) const {
        const Vector normal = normals_[edge / 3];
        const Vector outward = cross(direction(edge, next(edge)), normal);
        const auto [from, to] = ends_of(edge);
        double least = kBoundaryAngle;
        for (const int twin : edges_in({to, from}, {to, from + 1})) {
            const double angle = arctangent(dot(outward, normals_[twin / 3]), dot(normal, normals_[twin / 3]));
            const bool is_own_back = abs(angle) > kBoundaryAngle - kAngleTolerance;
            if (!is_own_back) least = lesser(least, angle);
        }
        return least;
    }

    /// The greater angle of the triangle's two edges at this corner.
    [[nodiscard]] double sharpest_angle_at(int corner) const {
        return greater(edge_angles_[corner], edge_angles_[previous(corner)]);
    }

    /// A corner's limit. A corner is inactive if no edge at its vertex is convex. It is also inactive if the vertex has
    /// active edges but this triangle has none of them, since their own triangles report the contact.
    [[nodiscard]] double limit_at_corner(int corner) const {
        double sharpest = -kBoundaryAngle;
        double least_cosine = 1;
        for (const int other : fan_at(corner)) {
            sharpest = greater(sharpest, sharpest_angle_at(other));
            least_cosine = lesser(least_cosine, dot(normals_[corner / 3], normals_[other / 3]));
        }
        const bool is_concave = sharpest < kAngleTolerance;
        const bool left_to_others =
            sharpest >= kActiveEdgeAngle<double> && sharpest_angle_at(corner) < kActiveEdgeAngle<double>;
        if (is_concave || left_to_others) return kInactive<double>;
        // A vertex's normals lie in the cone of its faces' normals. The widest angle to those bounds the cone only
        // while it is within a hemisphere.
        if (sharpest == kBoundaryAngle || least_cosine < 0) return limit_for(kBoundaryAngle);
        return limit_for(arctangent(sqrt(1 - square(least_cosine)), least_cosine));
    }

    /// The direction of the edge at this corner's vertex that leads most directly away from its triangle.
    [[nodiscard]] Vector outgoing_edge(int corner) const {
        const Vector inward = direction(corner, next(corner)) + direction(corner, previous(corner));
        Vector outgoing = direction(corner, next(corner));
        for (const int other : fan_at(corner)) {
            for (const Vector& way : {direction(other, next(other)), direction(other, previous(other))}) {
                if (dot(way, inward) < dot(outgoing, inward)) outgoing = way;
            }
        }
        return outgoing;
    }

    std::vector<Vector> vertices_;
    std::vector<int> source_indices_;  // of each triangle, in the mesh as given
    std::vector<Vector> normals_;      // of each triangle
    std::vector<int> vertex_at_;       // the vertex of each corner
    std::vector<double> edge_angles_;  // of each half-edge
    std::vector<int> by_edge_;         // the half-edges, sorted by the vertices at their ends
};

}  // namespace

CookedGeometry cook_shape(const Mesh& mesh) {
    const WeldedMesh welded(mesh);
    CookedGeometry cooked;
    cooked.collider.kind = ShapeKind::Mesh;
    cooked.triangles.reserve(welded.triangle_count());
    for (int i = 0; i < welded.triangle_count(); ++i) {
        cooked.triangles.push_back(welded.triangle(i));
        for (const Vector4<double>& corner : cooked.triangles.back().corners) enclose(cooked.collider, corner.xyz());
    }
    cooked.collider.spin_radius = cooked.collider.outer_radius;
    return cooked;
}

}  // namespace cairn::cooking
