// Finds which edges and corners of a mesh stand out, and which contact normals each of them can really have.
#include <algorithm>
#include <numeric>
#include <span>

#include "math/functions.hpp"
#include "shapes/cooking.hpp"

namespace cairn::cooking {
namespace {

using Vector = Vector3<double>;

constexpr double kLimitSlack = 0.01;      // radians added to each limit, to cover the error in a normal
constexpr double kRoundingTurn = 1e-6;    // radians
constexpr std::size_t kLargestFan = 512;  // a vertex with more triangles is judged by a sample of them
constexpr double kOpen = kPi<double>;     // the turn at an edge with nothing beyond it

double limit_for(double turn) {
    if (turn < kFlatTurn<double>) return kInactive<double>;
    return turn + kLimitSlack < kOpen ? sine_cosine(turn + kLimitSlack).cosine : -2;
}

/// A triangle's corner, and the edge that leaves it, share the number 3·triangle + corner.
int next(int corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

int previous(int corner) {
    return next(next(corner));
}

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
        for (int corner = 0; corner < int(vertex_at_.size()); ++corner) turns_.push_back(turn_at(corner));
    }

    [[nodiscard]] int triangle_count() const { return int(normals_.size()); }

    [[nodiscard]] MeshTriangle<double> triangle(int index) const {
        MeshTriangle<double> result{};
        result.normal = pack(normals_[index], numbers_[index]);
        for (int i = 0; i < 3; ++i) {
            const int corner = 3 * index + i;
            result.corners[i] = pack(position(corner), limit_for(turns_[corner]));
            result.onward[i] = pack(onward_from(corner), corner_limit(corner));
        }
        return result;
    }

private:
    void add_triangle(const std::vector<Vector>& given, const std::array<std::uint32_t, 3>& indices,
                      std::size_t number) {
        std::array<int, 3> welded{};
        for (int i = 0; i < 3; ++i) {
            if (indices[i] >= given.size()) {
                reject("triangles[" + std::to_string(number) + "]", "uses vertex " + std::to_string(indices[i]) +
                                                                        ", but the last is " +
                                                                        std::to_string(given.size() - 1));
            }
            welded[i] = int(std::ranges::lower_bound(vertices_, given[indices[i]], precedes) - vertices_.begin());
        }
        if (is_line(vertices_[welded[0]], vertices_[welded[1]], vertices_[welded[2]])) return;
        vertex_at_.insert(vertex_at_.end(), welded.begin(), welded.end());
        numbers_.push_back(static_cast<int>(number));
        normals_.push_back(normalised(area_vector(vertices_, welded)));
    }

    [[nodiscard]] Vector position(int corner) const { return vertices_[vertex_at_[corner]]; }
    [[nodiscard]] Vector direction(int from, int to) const { return normalised(position(to) - position(from)); }
    [[nodiscard]] std::pair<int, int> ends_of(int edge) const { return {vertex_at_[edge], vertex_at_[next(edge)]}; }

    /// The edges whose ends sort from `first` up to, but not including, `last`.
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

    /// Radians that the surface falls away across an edge: negative in a crease. Of several neighbours, the highest.
    [[nodiscard]] double turn_at(int edge) const {
        const Vector normal = normals_[edge / 3];
        const Vector outward = cross(direction(edge, next(edge)), normal);
        const auto [from, to] = ends_of(edge);
        double least = kOpen;
        for (const int twin : edges_in({to, from}, {to, from + 1})) {
            const double turn = arctangent(dot(outward, normals_[twin / 3]), dot(normal, normals_[twin / 3]));
            const bool is_own_back = abs(turn) > kOpen - kRoundingTurn;
            if (!is_own_back) least = lesser(least, turn);
        }
        return least;
    }

    [[nodiscard]] double sharpest_turn_at(int corner) const {
        return greater(turns_[corner], turns_[previous(corner)]);
    }

    [[nodiscard]] double corner_limit(int corner) const {
        double sharpest = -kOpen;
        double least_cosine = 1;
        for (const int other : fan_at(corner)) {
            sharpest = greater(sharpest, sharpest_turn_at(other));
            least_cosine = lesser(least_cosine, dot(normals_[corner / 3], normals_[other / 3]));
        }
        const bool in_hollow = sharpest < kRoundingTurn;
        const bool left_to_others = sharpest >= kFlatTurn<double> && sharpest_turn_at(corner) < kFlatTurn<double>;
        if (in_hollow || left_to_others) return kInactive<double>;
        // A vertex's normals lie among those of its faces, which bounds them only within a hemisphere.
        if (sharpest == kOpen || least_cosine < 0) return limit_for(kOpen);
        return limit_for(arctangent(sqrt(1 - square(least_cosine)), least_cosine));
    }

    /// Along the edge at this corner's vertex that leads most directly away from its triangle.
    [[nodiscard]] Vector onward_from(int corner) const {
        const Vector inward = direction(corner, next(corner)) + direction(corner, previous(corner));
        Vector onward = direction(corner, next(corner));
        for (const int other : fan_at(corner)) {
            for (const Vector& way : {direction(other, next(other)), direction(other, previous(other))}) {
                if (dot(way, inward) < dot(onward, inward)) onward = way;
            }
        }
        return onward;
    }

    std::vector<Vector> vertices_;
    std::vector<int> numbers_;     // of each triangle, as given
    std::vector<Vector> normals_;  // of each triangle
    std::vector<int> vertex_at_;   // each corner
    std::vector<double> turns_;    // at each edge
    std::vector<int> by_edge_;     // corners, in order of the vertices at the ends of their edges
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
