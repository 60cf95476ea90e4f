#include <cairn/import.hpp>
#include <cairn/input_file.hpp>
#include <cairn/scene_file.hpp>

namespace cairn {
namespace {

bool any_for_robots(const ImportOptions& options) {
    return options.base != Base::Auto || options.servos || options.self_collision || !options.pose.empty() ||
           !options.package_paths.empty();
}

}  // namespace

bool any_given(const ImportOptions& options) {
    return options.floor || any_for_robots(options);
}

Import import_file(const std::filesystem::path& file, const ImportOptions& options) {
    const std::string extension = extension_of(file);
    if (extension == ".urdf") return import_urdf(file, options);
    if (extension == ".xacro") refuse_file(file.string(), "macros are not expanded; run `xacro` to make a .urdf file");
    if (extension == ".xml" || extension == ".mjcf")
        refuse_file(file.string(),
                    "an MJCF model must be converted first; run `python -m cairn convert MODEL SCENE.json`");
    if (any_for_robots(options)) {
        refuse_file(file.string(),
                    "a base, servos, a pose, self-collision and package paths are for a .urdf file only");
    }
    if (extension == ".gltf" || extension == ".glb") return import_gltf(file, options);
    if (options.floor) refuse_file(file.string(), "only a .urdf, .gltf or .glb file can be given a floor");
    return {.scene = read_scene(file)};
}

}  // namespace cairn
