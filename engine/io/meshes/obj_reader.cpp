#include <algorithm>
#include <cairn/messages.hpp>
#include <cairn/vec3_math.hpp>
#include <unordered_map>

#include "io/meshes/mesh_formats.hpp"
#include "io/meshes/text_lines.hpp"

namespace cairn {
namespace {

/// The most corners in a concave face. At worst, ear clipping takes time in proportion to the cube of their count.
inline constexpr std::size_t kMostConcaveCorners = 1024;

/// Triangulates a polygon by ear clipping. An ear is a convex corner whose triangle holds no other corner.
class EarClipper {
public:
    EarClipper(Mesh& mesh, std::vector<std::uint32_t>& corners) : mesh_(mesh), corners_(corners) {
        for (std::size_t k = 2; k < corners.size(); ++k) normal_ = normal_ + cross(at(k - 1) - at(0), at(k) - at(0));
    }

    [[nodiscard]] bool is_convex() const {
        // A corner on a straight edge may come out slightly concave through rounding.
        const double slack = 1e-9 * dot(normal_, normal_);
        for (std::size_t k = 0; k < corners_.size(); ++k) {
            if (signed_area(at(k), at(k + 1), at(k + 2)) < -slack) return false;
        }
        return true;
    }

    /// Moves ears from the polygon to the mesh until three corners are left. Stops early if it finds no ear, as in a
    /// polygon that crosses itself.
    void clip() {
        for (std::size_t k = 0, misses = 0; corners_.size() > 3 && misses < corners_.size(); ++k) {
            k %= corners_.size();
            ++misses;
            if (!is_ear(k)) continue;
            const std::size_t tip = (k + 1) % corners_.size();
            mesh_.triangles.push_back({corners_[k], corners_[tip], corners_[(k + 2) % corners_.size()]});
            corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(tip));
            misses = 0;
        }
    }

private:
    [[nodiscard]] const Vec3& at(std::size_t k) const { return mesh_.vertices[corners_[k % corners_.size()]]; }
    [[nodiscard]] double signed_area(const Vec3& a, const Vec3& b, const Vec3& c) const {
        return dot(normal_, cross(b - a, c - a));
    }

    [[nodiscard]] bool is_ear(std::size_t k) const {
        const Vec3 a = at(k), b = at(k + 1), c = at(k + 2);
        return signed_area(a, b, c) > 0 && std::ranges::none_of(corners_, [&](std::uint32_t corner) {
                   const Vec3& p = mesh_.vertices[corner];
                   return signed_area(a, b, p) >= 0 && signed_area(b, c, p) >= 0 && signed_area(c, a, p) >= 0 &&
                          p != a && p != b && p != c;
               });
    }

    Mesh& mesh_;
    std::vector<std::uint32_t>& corners_;
    Vec3 normal_;
};

/// Adds triangles that cover a polygon of the mesh's vertices, which may be concave. Adds none and returns false if it
/// is concave and too large.
bool add_polygon(Mesh& mesh, std::vector<std::uint32_t> corners) {
    if (EarClipper clipper(mesh, corners); corners.size() > 3 && !clipper.is_convex()) {
        if (corners.size() > kMostConcaveCorners) return false;
        clipper.clip();
    }
    for (std::size_t k = 2; k < corners.size(); ++k) mesh.triangles.push_back({corners[0], corners[k - 1], corners[k]});
    return true;
}

/// The index, from 0, of a face's vertex. It is written as "7", "7/2" or "7//3", or as "-1" for the latest vertex.
std::uint32_t read_corner(const TextLines& lines, std::string_view word, std::size_t vertices) {
    const std::optional<std::int64_t> given = parse_integer<std::int64_t>(word.substr(0, word.find('/')));
    if (!given) lines.fail("expected the number of a vertex, found " + in_quotes(word));
    const std::int64_t number = *given;
    const auto count = static_cast<std::int64_t>(vertices);
    if (number == 0 || number > count || number < -count) {
        lines.fail("no vertex " + std::to_string(number) + "; there are " + std::to_string(count) +
                   " so far, numbered from 1");
    }
    return static_cast<std::uint32_t>(number > 0 ? number - 1 : count + number);
}

void read_face(TextLines& lines, Mesh& mesh) {
    std::vector<std::uint32_t> corners;
    for (std::string_view word = lines.word(); !word.empty(); word = lines.word()) {
        corners.push_back(read_corner(lines, word, mesh.vertices.size()));
    }
    if (corners.size() < 3) lines.fail("a face needs three corners or more");
    if (!add_polygon(mesh, std::move(corners))) {
        lines.fail("a concave face may have " + std::to_string(kMostConcaveCorners) +
                   " corners at most; export triangles");
    }
}

/// The triangles from `first` up to `end`, as a mesh with only the vertices that they use.
Mesh part_of(const Mesh& whole, std::size_t first, std::size_t end) {
    Mesh part;
    std::unordered_map<std::uint32_t, std::uint32_t> new_indices;
    for (std::size_t index = first; index < end; ++index) {
        for (std::uint32_t& corner : part.triangles.emplace_back(whole.triangles[index])) {
            const auto [place, is_new] =
                new_indices.try_emplace(corner, static_cast<std::uint32_t>(part.vertices.size()));
            if (is_new) part.vertices.push_back(whole.vertices[corner]);
            corner = place->second;
        }
    }
    return part;
}

}  // namespace

std::vector<Mesh> read_obj(std::string_view text, const std::filesystem::path& file) {
    Mesh whole;
    std::vector<Mesh> parts;
    std::size_t taken = 0;
    const auto end_object = [&] {
        if (taken < whole.triangles.size()) parts.push_back(part_of(whole, taken, whole.triangles.size()));
        taken = whole.triangles.size();
    };
    for (TextLines lines(text, file); lines.next_line();) {
        const std::string_view keyword = lines.word();
        if (keyword == "v") whole.vertices.push_back(lines.point());
        if (keyword == "f") read_face(lines, whole);
        if (keyword == "o") end_object();
        if (keyword == "surf") lines.fail("curved surfaces are not read; export polygons");
    }
    end_object();
    if (parts.empty()) parts.push_back(std::move(whole));
    return parts;
}

}  // namespace cairn
