#include <cairn/mesh_file.hpp>
#include <sstream>

#include "api/transaction.hpp"
#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

std::filesystem::path read_path(const char* file) {
    const std::string_view text = &required("file", file);
    return std::u8string(text.begin(), text.end());
}

/// The load is undone if there is no memory for C's copy of its result.
const cairn_loaded_scene* load(World& world, auto&&... source) {
    const Transaction transaction(world);
    return allocated<cairn_loaded_scene>(load_scene(world, source...));
}

}  // namespace

cairn_result cairn_load_scene(cairn_world* world, const char* file, const cairn_loaded_scene** scene) {
    return give_owned("scene", scene, [&] { return load(of(world), read_path(file)); });
}

cairn_result cairn_load_scene_text(cairn_world* world, const char* text, size_t length, const char* file,
                                   const cairn_loaded_scene** scene) {
    return give_owned("scene", scene, [&] {
        std::istringstream stream(std::string(std::string_view(required("text", text, length), length)));
        return load(of(world), stream, read_path(file));
    });
}

cairn_result cairn_read_mesh(const char* file, const cairn_geometry** mesh) {
    return give_owned("mesh", mesh, [&] { return allocated<cairn_geometry>(Geometry(read_mesh(read_path(file)))); });
}

cairn_result cairn_hull_of(const cairn_geometry* mesh, const cairn_geometry** hull) {
    return give_owned("hull", hull, [&] {
        const auto geometry = read<Geometry>("mesh", mesh);
        if (!std::holds_alternative<Mesh>(geometry)) refuse("mesh.type", "must be CAIRN_GEOMETRY_MESH");
        return allocated<cairn_geometry>(Geometry(hull_of(std::get<Mesh>(geometry))));
    });
}
