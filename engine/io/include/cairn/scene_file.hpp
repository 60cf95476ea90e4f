// The format is in docs/scene-format.md.
#pragma once

#include <cairn/scene.hpp>
#include <filesystem>
#include <istream>
#include <ostream>

namespace cairn {

/// The newest version of the format. Every older one is read too.
inline constexpr int kSceneVersion = 1;

/// Throws cairn::Error, naming the file, the place in it and the cause. Whether the numbers make physical sense is
/// checked by add_scene.
[[nodiscard]] Scene read_scene(const std::filesystem::path& file);

/// `file` is not opened. It gives the name for messages, the scene's default name, and the folder of its mesh files.
[[nodiscard]] Scene read_scene(std::istream& text, const std::filesystem::path& file);

/// Writes JSON that reads back to the same bits, in any locale. Every shape is written out, under a name that is made
/// up if it lacks one of its own. Throws cairn::Error for a NaN, or for a body whose shape is missing.
void write_scene(std::ostream& out, const Scene& scene);

/// Writes the file whole or not at all.
void save_scene(const std::filesystem::path& file, const Scene& scene);

}  // namespace cairn
