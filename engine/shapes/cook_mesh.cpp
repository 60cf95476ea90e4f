// Cooks a triangle mesh: drops the triangles that have no area, welds equal vertices, and finds the bends of the edges
// and corners, as packed_triangle.hpp defines them. Each vertex's fan is judged by itself, so that little is kept for
// the whole mesh.
#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

#include "checks/checks.hpp"
#include "math/hash.hpp"
#include "shapes/cooking.hpp"

namespace cairn::cooking {
namespace {

using Vector = Vector3<double>;

static_assert(kLargestCount <= 1 << PackedTriangle::kIndexBits);

constexpr std::size_t kLargestFan = 512;  // a vertex with more triangles is judged by a sample of them
constexpr double kOpposite = 1e-6;        // radians by which the two sides of a triangle may differ through rounding

// Cooking is compiled for any CPU, so each fma of vector.hpp is a call. These have none.
double plain_dot(const Vector& a, const Vector& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

Vector plain_cross(const Vector& a, const Vector& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vector plain_unit(const Vector& v) {
    return v * (1 / sqrt(plain_dot(v, v)));
}

/// Corner k of triangle t has the number 3·t + k. This is the vertex `steps` further round the triangle.
int vertex_at(const CookedMesh& mesh, int corner, int steps = 0) {
    return mesh.triangles[corner / 3].vertex((corner + steps) % 3);
}

CookedMesh with_checked_triangles(const Mesh& given) {
    CookedMesh mesh{.vertices = checked_points("vertices", given.vertices)};
    check_count("triangles", given.triangles.size());
    check_materials(given.materials, "triangle_materials", given.triangle_materials, given.triangles.size(), false);
    mesh.triangles.reserve(given.triangles.size());
    for (std::uint32_t i = 0; i < given.triangles.size(); ++i) {
        for (const std::uint32_t vertex : given.triangles[i]) {
            if (vertex < mesh.vertices.size()) continue;
            reject("triangles[" + std::to_string(i) + "]", "uses vertex " + std::to_string(vertex) +
                                                               ", but the last is " +
                                                               std::to_string(mesh.vertices.size() - 1));
        }
        const auto [a, b, c] = given.triangles[i];
        const bool has_area = !is_line(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]);
        (has_area ? mesh.triangles : mesh.dropped).emplace_back(given.triangles[i], i);
    }
    if (mesh.triangles.empty()) reject("triangles", "none of them has any area");
    return mesh;
}

/// For each vertex, the first that is in the same place but for rounding, as at the join of a ring that was made with
/// sines. Places are cells of a very fine grid, found by a hash table with linear probing.
std::vector<int> welded(const std::vector<Vector>& vertices) {
    constexpr double kCells = 0x1p40;  // from the origin to the furthest vertex
    double furthest = kTiny<double>;
    for (const Vector& vertex : vertices) furthest = std::max(furthest, greatest_of(abs_each(vertex)));
    // The cells are shifted by an odd share, so that no round number lies between two.
    const auto cell_of = [scale = kCells / furthest](const Vector& vertex) {
        const auto cell = [&](double x) { return std::int64_t(x * scale + (2 * kCells + 0.382)); };
        return std::bit_cast<std::array<std::uint32_t, 6>>(std::array{cell(vertex.x), cell(vertex.y), cell(vertex.z)});
    };
    std::vector<int> table(std::bit_ceil(2 * vertices.size()), -1);
    const std::size_t mask = table.size() - 1;
    std::vector<int> firsts(vertices.size());
    for (int i = 0; i < std::ssize(vertices); ++i) {
        const auto words = cell_of(vertices[i]);
        std::uint32_t hash = 0;
        for (const std::uint32_t word : words) hash = mix(hash, word);
        std::size_t place = hash & mask;
        while (table[place] >= 0 && cell_of(vertices[table[place]]) != words) place = (place + 1) & mask;
        if (table[place] < 0) table[place] = i;
        firsts[i] = table[place];
    }
    return firsts;
}

/// The corners that meet at each welded vertex, by a counting sort.
class CornersByVertex {
public:
    CornersByVertex(const CookedMesh& mesh, const std::vector<int>& welded)
        : starts_(mesh.vertices.size() + 1), corners_(3 * mesh.triangles.size()) {
        const int count = int(corners_.size());
        for (int corner = 0; corner < count; ++corner) ++starts_[welded[vertex_at(mesh, corner)]];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (int corner = count - 1; corner >= 0; --corner)
            corners_[--starts_[welded[vertex_at(mesh, corner)]]] = corner;
    }

    std::span<const int> operator[](int vertex) const {
        return {corners_.begin() + starts_[vertex], corners_.begin() + starts_[vertex + 1]};
    }

private:
    std::vector<int> starts_, corners_;
};

/// Judges the triangles at one vertex after another: each one's corner there, and its edge that leaves the vertex.
class FanJudge {
public:
    FanJudge(CookedMesh& mesh, const std::vector<int>& welded) : mesh_(mesh), welded_(welded) {}

    void judge(int vertex, std::span<const int> corners) {
        fan_.clear();
        for (const int corner : corners) fan_.push_back(wedge_at(mesh_.vertices[vertex], corner));
        std::ranges::sort(fan_, {}, [](const Wedge& w) { return std::pair(w.leaving.end, w.corner); });
        bend_edges();
        double sharpest = -kBoundaryBend<double>;
        for (const Wedge& wedge : fan_) sharpest = greater(sharpest, wedge.sharpest());
        for (const Wedge& wedge : fan_) {
            PackedTriangle& triangle = mesh_.triangles[wedge.corner / 3];
            triangle.set_edge(wedge.corner % 3, wedge.leaving.bend);
            const double bend = corner_bend(wedge.sharpest(), sharpest, least_cosine(wedge));
            if (bend >= kActiveBend<double>) triangle.set_corner(wedge.corner % 3, bend, outgoing_vertex(wedge));
        }
    }

private:
    /// An edge, as seen from the vertex.
    struct Spoke {
        int end;  // a welded vertex
        Vector direction;
        double bend = kBoundaryBend<double>;
    };

    /// One triangle of the fan.
    struct Wedge {
        int corner;
        Spoke leaving, arriving;
        Vector normal;

        [[nodiscard]] double sharpest() const { return greater(leaving.bend, arriving.bend); }
    };

    [[nodiscard]] Wedge wedge_at(const Vector& centre, int corner) const {
        const int next = welded_[vertex_at(mesh_, corner, 1)];
        const int previous = welded_[vertex_at(mesh_, corner, 2)];
        const Vector to_next = mesh_.vertices[next] - centre;
        const Vector to_previous = mesh_.vertices[previous] - centre;
        return {corner,
                {next, plain_unit(to_next)},
                {previous, plain_unit(to_previous)},
                plain_unit(plain_cross(to_next, to_previous))};
    }

    /// Of several neighbours across an edge, the most concave counts. The back of a two-sided triangle is no neighbour.
    void bend_edges() {
        const auto leads_to = [](const Wedge& w) { return w.leaving.end; };
        for (Wedge& right : fan_) {
            const auto first = std::ranges::lower_bound(fan_, right.arriving.end, {}, leads_to);
            for (Wedge& left : std::span(first, std::ranges::upper_bound(fan_, right.arriving.end, {}, leads_to))) {
                const Vector sum = left.normal + right.normal;
                if (plain_dot(sum, sum) < square(kOpposite)) continue;
                const Vector change = left.normal - right.normal;
                const bool is_concave = plain_dot(plain_cross(left.leaving.direction, left.normal), right.normal) < 0;
                const double bend = sqrt(plain_dot(change, change)) * (is_concave ? -0.5 : 0.5);
                left.leaving.bend = lesser(left.leaving.bend, bend);
                right.arriving.bend = lesser(right.arriving.bend, bend);
            }
        }
    }

    [[nodiscard]] std::size_t sample_stride() const { return 1 + fan_.size() / kLargestFan; }

    [[nodiscard]] double least_cosine(const Wedge& own) const {
        double least = 1;
        for (std::size_t i = 0; i < fan_.size(); i += sample_stride())
            least = lesser(least, plain_dot(own.normal, fan_[i].normal));
        return least;
    }

    /// The end of the spoke that leads most directly away from a triangle.
    [[nodiscard]] int outgoing_vertex(const Wedge& own) const {
        const Vector inward = own.leaving.direction + own.arriving.direction;
        int outgoing = own.leaving.end;
        double least = plain_dot(own.leaving.direction, inward);
        for (std::size_t i = 0; i < fan_.size(); i += sample_stride()) {
            for (const Spoke* spoke : {&fan_[i].leaving, &fan_[i].arriving}) {
                const double lean = plain_dot(spoke->direction, inward);
                outgoing = lean < least ? spoke->end : outgoing;
                least = lesser(least, lean);
            }
        }
        return outgoing;
    }

    CookedMesh& mesh_;
    const std::vector<int>& welded_;
    std::vector<Wedge> fan_;  // by the ends of their leaving edges
};

}  // namespace

CookedGeometry cook_shape(const Mesh& mesh) {
    CookedGeometry cooked{.mesh = with_checked_triangles(mesh)};
    const std::vector<int> firsts = welded(cooked.mesh.vertices);
    const CornersByVertex corners(cooked.mesh, firsts);
    FanJudge fans(cooked.mesh, firsts);
    for (int vertex = 0; vertex < std::ssize(firsts); ++vertex) {
        if (corners[vertex].empty()) continue;
        fans.judge(vertex, corners[vertex]);
        enclose(cooked.collider, cooked.mesh.vertices[vertex]);
    }
    cooked.collider.kind = ShapeKind::Mesh;
    cooked.collider.spin_radius = cooked.collider.outer_radius;
    return cooked;
}

Mesh mesh_of(const CookedMesh& cooked) {
    Mesh mesh;
    mesh.vertices.reserve(cooked.vertices.size());
    for (const Vector& vertex : cooked.vertices) mesh.vertices.push_back(to_public(vertex));
    mesh.triangles.resize(cooked.triangles.size() + cooked.dropped.size());
    for (const std::vector<PackedTriangle>* triangles : {&cooked.triangles, &cooked.dropped}) {
        for (const PackedTriangle& triangle : *triangles) {
            for (int i = 0; i < 3; ++i) mesh.triangles[triangle.source_index()][i] = triangle.vertex(i);
        }
    }
    return mesh;
}

}  // namespace cairn::cooking
