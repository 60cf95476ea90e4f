// The built-in scenes, which the command, the viewer, the tests and the benchmarks share.
#pragma once

#include <cairn/scene.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "scenes/pilot.hpp"

namespace cairn::scenes {

/// What a scene's size stands for.
enum class SizeKind {
    Bodies,     ///< About how many bodies move. Scenes made of whole walls or nets come as near as they can.
    MassRatio,  ///< Of the heavy body to a light one.
    Fixed,      ///< Nothing: the scene has one size.
};

inline constexpr int kLargestSize = 10'000'000;

/// From where a scene looks best.
struct Viewpoint {
    double heading = 0.6, elevation = 0.36;  ///< Radians. With both 0, the camera looks along -z.
    double distance = 0;                     ///< With 0, the camera takes in the bodies that move.
    Vec3 target{};
};

struct Entry {
    std::string_view name;
    std::string_view description;
    SizeKind size_kind;
    int default_size;  ///< Runs in seconds on a CPU.
    Scene (*build)(int size);
    int gpu_size = 0;  ///< What the viewer opens on a GPU, if not the default.
    Viewpoint viewpoint{};
    std::unique_ptr<Pilot> (*pilot)(World& world, const Scene& scene) = nullptr;
};

/// The reference scenes, and then the demonstrations.
std::span<const Entry> library();
/// Those that Cairn is measured on.
std::span<const Entry> reference_library();

/// A size that runs in about real time on the device, which must not be Auto.
int size_for(const Entry& entry, DeviceKind device);

/// For a world that holds nothing but the scene. Null unless it is a built-in scene that is played.
std::unique_ptr<Pilot> make_pilot(World& world, const Scene& scene);

/// Null if there is no such scene.
const Entry* find(std::string_view name);
/// Null unless the scene is a built-in one.
const Entry* entry_of(const Scene& scene);

/// The end of a message about a misspelt name.
std::string suggest_scene(std::string_view name);

/// The same name and size give the same bits on every machine. A scene that has one size ignores `size`.
Scene make(std::string_view name, std::optional<int> size = {});

}  // namespace cairn::scenes
