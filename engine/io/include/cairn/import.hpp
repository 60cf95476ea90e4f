// Other programs' files as scenes. docs/importing.md says how each part of them is taken.
#pragma once

#include <cairn/scene.hpp>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cairn {

enum class Base {
    Auto,  ///< Fixed if the root link is named "world", or it and the links fixed to it have no mass.
    Fixed,
    Floating,
};

/// All but `floor` are for URDF only.
struct ImportOptions {
    /// A plane at height 0, or under the model if that is lower. By default, only a floating robot gets one.
    std::optional<bool> floor{};
    Base base = Base::Auto;
    /// Each joint that has an effort limit holds its first position, with up to that effort and within its velocity
    /// limit.
    bool servos = false;
    bool self_collision = false;
    std::map<std::string, double> pose{};                ///< First positions, by the names of joints.
    std::vector<std::filesystem::path> package_paths{};  ///< Packages, or folders of them, for package:// paths.
};

/// Without `self_collision`, a robot's bodies are in this layer and collide with every other.
inline constexpr std::uint32_t kRobotLayer = 2;

/// Where a link went. Links that are fixed together become one body.
struct ImportedLink {
    std::size_t body = 0;  ///< An index into Scene::bodies.
    Pose pose{};           ///< In that body's frame.
};

struct Import {
    Scene scene{};
    std::vector<std::string> warnings{};  ///< Each names the file, and something in it that was changed or left out.
    std::map<std::string, ImportedLink> links{};
};

// These throw cairn::Error, naming the file, the place in it and the cause.

/// The robot is turned so that its z is the scene's y.
[[nodiscard]] Import import_urdf(const std::filesystem::path& file, const ImportOptions& options = {});
/// A .gltf or .glb file with KHR_physics_rigid_bodies.
[[nodiscard]] Import import_gltf(const std::filesystem::path& file, const ImportOptions& options = {});
/// Chooses by the extension, and takes any other file as a scene file. Refuses options that would have no effect.
[[nodiscard]] Import import_file(const std::filesystem::path& file, const ImportOptions& options = {});

/// Whether any of them differs from its default.
[[nodiscard]] bool any_given(const ImportOptions& options);

}  // namespace cairn
