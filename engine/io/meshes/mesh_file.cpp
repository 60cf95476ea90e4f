#include <algorithm>
#include <cairn/mesh_file.hpp>

#include "io/file_reading.hpp"
#include "io/gltf/gltf_meshes.hpp"
#include "io/meshes/mesh_formats.hpp"
#include "shapes/convex_surface.hpp"

namespace cairn {
namespace {

using Path = std::filesystem::path;
using Parts = std::vector<Mesh>;

struct Format {
    std::string_view extension;
    Parts (*read)(std::string_view bytes, const Path& file);
};

template <Mesh (*Read)(std::string_view, const Path&)>
Parts in_one_part(std::string_view bytes, const Path& file) {
    Parts parts;
    parts.push_back(Read(bytes, file));
    return parts;
}

constexpr auto kFormats = std::to_array<Format>({
    {".obj", read_obj},
    {".stl", in_one_part<read_stl>},
    {".gltf", in_one_part<read_gltf_mesh>},
    {".glb", in_one_part<read_gltf_mesh>},
});

const Format* format_of(const Path& file) {
    const auto found = std::ranges::find(kFormats, extension_of(file), &Format::extension);
    return found == kFormats.end() ? nullptr : &*found;
}

}  // namespace

bool is_mesh_format(const Path& file) {
    return format_of(file) != nullptr;
}

Parts read_mesh_parts(const Path& file) {
    const Format* format = format_of(file);
    if (format == nullptr) refuse_file(file.string(), "a mesh must be an .obj, .stl, .gltf or .glb file; convert it");
    Parts parts = format->read(file_contents(file), file);
    if (parts.empty() || parts.front().vertices.empty()) refuse_file(file.string(), "the file has no vertices");
    return parts;
}

void append(Mesh& whole, const Mesh& part) {
    const auto first = static_cast<std::uint32_t>(whole.vertices.size());
    whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
    for (const auto& [a, b, c] : part.triangles) whole.triangles.push_back({first + a, first + b, first + c});
}

Mesh read_mesh(const Path& file) {
    return with_memory_check(file, [&] {
        Mesh whole;
        for (const Mesh& part : read_mesh_parts(file)) append(whole, part);
        return whole;
    });
}

Hull hull_of(const Mesh& mesh) {
    enum class Use : char { None, InLines, InSurface };
    std::vector<Use> uses(mesh.vertices.size());
    const auto vertex = [&](std::uint32_t index) { return vector_cast<double>(mesh.vertices[index]); };
    for (const auto& [a, b, c] : mesh.triangles) {
        if (std::max({a, b, c}) >= uses.size()) refuse_file("triangles", "a corner is past the last vertex");
        const Use use = is_line(vertex(a), vertex(b), vertex(c)) ? Use::InLines : Use::InSurface;
        for (const std::uint32_t corner : {a, b, c}) uses[corner] = std::max(uses[corner], use);
    }
    Hull hull;
    for (std::size_t index = 0; index < uses.size(); ++index) {
        if (uses[index] != Use::InLines) hull.points.push_back(mesh.vertices[index]);
    }
    return hull;
}

}  // namespace cairn
