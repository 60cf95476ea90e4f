// The format is in docs/scene-format.md.
#pragma once

#include <cairn/actuators.hpp>
#include <cairn/scene.hpp>
#include <filesystem>
#include <istream>
#include <ostream>
#include <utility>

namespace cairn {

/// The newest version of the format. Every older one is read too.
inline constexpr int kSceneVersion = 1;

/// Throws cairn::Error, naming the file, the place in it and the cause. Whether the numbers make physical sense is
/// checked by add_scene.
[[nodiscard]] Scene read_scene(const std::filesystem::path& file);

/// `file` is not opened. It gives the name for messages, the scene's default name, and the folder of its mesh files.
[[nodiscard]] Scene read_scene(std::istream& text, const std::filesystem::path& file);

/// What a scene file put in a world. Each list is in the file's order.
struct LoadedScene {
    std::string name{};
    double time_step = 0;
    int steps = 0;  ///< The length of a run.
    std::vector<BodyId> bodies{};
    std::vector<JointId> joints{};
    std::vector<std::pair<std::string, BodyId>> named_bodies{};
    std::vector<std::pair<std::string, JointId>> named_joints{};
    Actuators actuators{};
    std::vector<SceneSite> sites{};
};

/// Does to the world what read_scene and add_scene would, without the memory that a Scene takes. After an error, the
/// world is as it was.
LoadedScene load_scene(World& world, const std::filesystem::path& file);
LoadedScene load_scene(World& world, std::istream& text, const std::filesystem::path& file);

/// Writes JSON that reads back to the same bits, in any locale. Every shape is written out, under a name that is made
/// up if it lacks one of its own. Throws cairn::Error for a NaN, or for a body whose shape is missing.
void write_scene(std::ostream& out, const Scene& scene);

/// Writes the file whole or not at all.
void save_scene(const std::filesystem::path& file, const Scene& scene);

}  // namespace cairn
