// From what a user types for a scene to the scene.
#pragma once

#include <cairn/import.hpp>
#include <cairn/scene.hpp>
#include <optional>
#include <string>

namespace cairn::scenes {

/// The built-in scene of that name, or else the scene file or the model at that path. Prints an importer's warnings on
/// standard error. Refuses a size or options that would have no effect.
Scene open(const std::string& name_or_path, std::optional<int> size = {}, const ImportOptions& import = {});

}  // namespace cairn::scenes
