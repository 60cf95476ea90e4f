#include "scenes/open.hpp"

#include <cairn/error.hpp>
#include <cairn/input_file.hpp>
#include <cairn/messages.hpp>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <sstream>

#include "scenes/library.hpp"

namespace cairn::scenes {
namespace {

ImportOptions with_ros_packages(ImportOptions options, const std::filesystem::path& file) {
    const char* listed = std::getenv("ROS_PACKAGE_PATH");
    if (listed == nullptr || extension_of(file) != ".urdf") return options;
    std::istringstream folders(listed);
    for (std::string folder; std::getline(folders, folder, ':');) options.package_paths.emplace_back(folder);
    return options;
}

}  // namespace

Scene open(const std::string& name_or_path, std::optional<int> size, const ImportOptions& import) {
    if (const Entry* entry = find(name_or_path)) {
        if (size && entry->size_kind == SizeKind::Fixed) refuse_file(name_or_path, "this scene has only one size");
        if (any_given(import)) refuse_file(name_or_path, "only an imported file takes the flags for importing");
        return make(name_or_path, size);
    }
    const std::filesystem::path path = name_or_path;
    std::error_code ignored;
    if (!path.has_parent_path() && !path.has_extension() && !exists(path, ignored)) {
        throw Error(Error::Kind::BadInput,
                    "no file or built-in scene named " + in_quotes(name_or_path) + suggest_scene(name_or_path));
    }
    if (size) refuse_file(name_or_path, "only a built-in scene can be given a size");
    Import found = import_file(path, with_ros_packages(import, path));
    for (const std::string& warning : found.warnings) std::cerr << "cairn: warning: " << warning << '\n';
    return std::move(found.scene);
}

}  // namespace cairn::scenes
