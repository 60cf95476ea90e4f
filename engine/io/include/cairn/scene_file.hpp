// The format is in docs/scene-format.md.
#pragma once

#include <cairn/scene.hpp>
#include <filesystem>
#include <istream>

namespace cairn {

/// The newest version of the format. Every older one is read too.
inline constexpr int kSceneVersion = 1;

/// Throws cairn::Error, naming the file, the place in it and the cause. Whether the numbers make physical sense is
/// checked by add_scene.
[[nodiscard]] Scene read_scene(const std::filesystem::path& file);

/// `file` is only the name to use in messages, and the source of the scene's default name.
[[nodiscard]] Scene read_scene(std::istream& text, const std::filesystem::path& file);

}  // namespace cairn
