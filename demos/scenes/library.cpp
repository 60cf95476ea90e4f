#include "scenes/library.hpp"

#include <algorithm>
#include <array>
#include <cairn/error.hpp>
#include <cairn/scene_file.hpp>
#include <filesystem>
#include <vector>

#include "io/spelling.hpp"
#include "scenes/reference.hpp"

namespace cairn::scenes {
namespace {

using enum SizeKind;

constexpr std::size_t kReferenceScenes = 10;

constexpr auto kLibrary = std::to_array<Entry>({
    {"pile", "Crates, balls, pills and rocks pour into a bin", Bodies, 1000, pile, 30'000},
    {"terrain", "The same mix rains on a hilly triangle mesh", Bodies, 1000, terrain, 30'000},
    {"walls", "Stepped walls, twenty cubes tall, stand still", Bodies, 840, walls, 8400},
    {"pyramid", "A square pyramid of cubes stands still", Bodies, 500, pyramid, 5000},
    {"nets", "Nets of jointed beads swing from a pinned edge", Bodies, 1024, nets, 16'384},
    {"ragdolls", "Jointed figures land on each other in fours", Bodies, 704, ragdolls, 17'600},
    {"ragdoll", "A single jointed figure collapses", Fixed, 11, [](int /*size*/) { return ragdoll(); }},
    {"tower", "A slightly crooked column of cubes stays up", Bodies, 30, tower},
    {"anvil", "Three cubes bear a far heavier one", MassRatio, 1000, anvil},
    {"wrecking_ball", "A heavy ball swings on a chain of light links", MassRatio, 100, wrecking_ball},
});

[[noreturn]] void refuse(const std::string& message) {
    throw Error(Error::Kind::BadInput, message);
}

std::string suggest_scene(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Entry& entry : kLibrary) names.push_back(entry.name);
    return suggestion(name, names);
}

}  // namespace

std::span<const Entry> library() {
    return kLibrary;
}

std::span<const Entry> reference_library() {
    return library().first(kReferenceScenes);
}

int size_for(const Entry& entry, DeviceKind device) {
    return device == DeviceKind::Cuda && entry.gpu_size > 0 ? entry.gpu_size : entry.default_size;
}

std::unique_ptr<Pilot> make_pilot(World& world, const Scene& scene) {
    const Entry* entry = scene.file.empty() ? find(scene.name) : nullptr;
    return entry && entry->pilot ? entry->pilot(world, scene) : nullptr;
}

const Entry* find(std::string_view name) {
    const auto* const found = std::ranges::find(kLibrary, name, &Entry::name);
    return found == kLibrary.end() ? nullptr : found;
}

Scene make(std::string_view name, std::optional<int> size) {
    const Entry* entry = find(name);
    if (!entry) refuse("no built-in scene named " + in_quotes(name) + suggest_scene(name));
    if (size && (*size < 1 || *size > kLargestSize)) {
        refuse(std::string(name) + ": the size must be from 1 to " + std::to_string(kLargestSize) + ", not " +
               std::to_string(*size));
    }
    Scene scene = entry->build(size.value_or(entry->default_size));
    scene.name = name;
    return scene;
}

Scene open(const std::string& name_or_path, std::optional<int> size) {
    if (const Entry* entry = find(name_or_path)) {
        if (size && entry->size_kind == Fixed) refuse(name_or_path + ": this scene has only one size");
        return make(name_or_path, size);
    }
    const std::filesystem::path path = name_or_path;
    std::error_code ignored;
    if (!path.has_parent_path() && !path.has_extension() && !exists(path, ignored)) {
        refuse("no file or built-in scene named " + in_quotes(name_or_path) + suggest_scene(name_or_path));
    }
    if (size) refuse(name_or_path + ": only a built-in scene can be given a size");
    return read_scene(path);
}

}  // namespace cairn::scenes
