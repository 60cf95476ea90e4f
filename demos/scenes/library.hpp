// The built-in scenes, which the command, the viewer, the tests and the benchmarks share.
#pragma once

#include <cairn/scene.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cairn::scenes {

/// What a scene's size stands for.
enum class SizeKind {
    Bodies,     ///< About how many bodies move. Scenes made of whole walls or nets come as near as they can.
    MassRatio,  ///< Of the heavy body to a light one.
    Fixed,      ///< Nothing: the scene has one size.
};

inline constexpr int kLargestSize = 10'000'000;

struct Entry {
    std::string_view name;
    std::string_view description;
    SizeKind size_kind;
    int default_size;  ///< Runs in seconds on a CPU.
    Scene (*build)(int size);
};

std::span<const Entry> library();

/// Null if there is no such scene.
const Entry* find(std::string_view name);

/// The same name and size give the same bits on every machine. A scene that has one size ignores `size`.
Scene make(std::string_view name, std::optional<int> size = {});

/// The built-in scene of that name, or else the scene file at that path. Refuses a size that would have no effect.
Scene open(const std::string& name_or_path, std::optional<int> size = {});

}  // namespace cairn::scenes
