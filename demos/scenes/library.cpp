#include "scenes/library.hpp"

#include <algorithm>
#include <array>
#include <cairn/error.hpp>
#include <cairn/messages.hpp>
#include <vector>

#include "scenes/demonstrations.hpp"
#include "scenes/reference.hpp"

namespace cairn::scenes {
namespace {

using enum SizeKind;

template <Scene (*Build)()>
Scene unsized(int /*size*/) {
    return Build();
}

constexpr std::size_t kReferenceScenes = 18;

constexpr auto kLibrary = std::to_array<Entry>({
    {"pile", "Crates, balls, pills and rocks pour into a bin", Bodies, 1000, pile, 30'000},
    {"terrain", "The same mix rains on a hilly triangle mesh", Bodies, 1000, terrain, 30'000},
    {"walls", "Stepped walls, twenty cubes tall, stand still", Bodies, 840, walls, 8400},
    {"pyramid", "A square pyramid of cubes stands still", Bodies, 500, pyramid, 5000},
    {"nets", "Nets of jointed beads swing from a pinned edge", Bodies, 1024, nets, 16'384},
    {"ragdolls", "Jointed figures land on each other in fours", Bodies, 704, ragdolls, 17'600},
    {"ragdoll", "A single jointed figure collapses", Fixed, 11, unsized<ragdoll>},
    {"tower", "A slightly crooked column of cubes stays up", Bodies, 30, tower},
    {"anvil", "Three cubes bear a far heavier one", MassRatio, 1000, anvil},
    {"wrecking_ball", "A heavy ball swings on a chain of light links", MassRatio, 100, wrecking_ball},
    {"hulls", "Rocks of 900 shapes and many sizes fill a bin", Bodies, 1000, hulls, 20'000},
    {"cylinders", "Barrels pour into a bin", Bodies, 500, cylinders, 20'000},
    {"chairs", "Chairs of six boxes pour into a bin", Bodies, 200, chairs, 5000},
    {"drum", "Debris tumbles in a turning drum", Bodies, 500, drum, 30'000},
    {"fine_mesh", "Debris rains on hills of small triangles", Bodies, 500, fine_mesh, 10'000},
    {"collapse", "A round brick tower falls over", Bodies, 1000, collapse, 30'000},
    {"bouncy", "The pile, with some restitution", Bodies, 1000, bouncy, 30'000},
    {"sleepy", "The pile, left to fall asleep", Bodies, 1000, sleepy, 30'000},

    {"dominoes", "A spiral of dominoes falls, one after another", Bodies, 200, dominoes, 0, {0, 0.65}},
    {"castle",
     "A wrecking ball breaches a castle of loose stones",
     Fixed,
     335,
     unsized<castle>,
     0,
     {-1.15, 0.42, 27, {-2, 4.5, 0}}},
    {"cradle",
     "Newton's cradle passes a blow along five balls",
     Fixed,
     5,
     unsized<cradle>,
     0,
     {0.3, 0.2, 4.8, {0, 1, 0}}},
    {"galton",
     "Balls fall through pegs into a bell curve",
     Fixed,
     136,
     unsized<galton>,
     0,
     {0.1, 0.1, 9.2, {0, 2.85, 0}}},
    {"rope_bridge",
     "Crates drop on planks that hang from ropes",
     Fixed,
     86,
     unsized<rope_bridge>,
     0,
     {0.45, 0.36, 18, {0.8, 2.2, 0}}},
    {"stairs",
     "Jointed figures tumble down a flight of stairs",
     Bodies,
     132,
     stairs,
     0,
     {0.75, 0.3, 14, {0, 2.3, 2.5}}},
    {"gears", "A motor turns a train of six gears", Fixed, 6, unsized<gears>, 0, {0.25, 0.15, 10.5, {0.4, 1.8, 0}}},
    {"sorter",
     "A conveyor sorts parcels into bins by their height",
     Fixed,
     12,
     unsized<sorter>,
     0,
     {0.55, 0.55, 13, {4.2, 0.6, 0.5}}},
    {"car", "A car to drive over hills, with the arrow keys", Fixed, 17, unsized<car>, 0, {0.5, 0.2, 12}, car_pilot},
    {"playground",
     "Stairs, ramps and toys for a character, with the arrow keys",
     Fixed,
     10,
     unsized<playground>,
     0,
     {0.15, 0.4, 15},
     playground_pilot},
    {"race_track",
     "Six cars lap a circuit; the arrow keys take one over",
     Fixed,
     6,
     unsized<race_track>,
     0,
     {-1.1, 0.36, 24},
     race_track_pilot},
    {"siege",
     "Exploding shells break up a wall of glued bricks",
     Fixed,
     84,
     unsized<siege>,
     0,
     {0.05, 0.24, 14.5, {-0.8, 0.7, 3}},
     siege_pilot},
    {"stroll",
     "An animated figure is knocked limp, and gets up",
     Fixed,
     12,
     unsized<stroll>,
     0,
     {0.9, 0.2, 5},
     stroll_pilot},
    {"harbour",
     "A boat, buoys and crates float in a current and a wind",
     Fixed,
     35,
     unsized<harbour>,
     0,
     {-0.35, 0.42, 25},
     harbour_pilot},
    {"traffic", "Cars drive in circles on rolling land", Bodies, 100, traffic, 1000, {0.6, 0.36, 60}},
});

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
    const Entry* entry = entry_of(scene);
    return entry && entry->pilot ? entry->pilot(world, scene) : nullptr;
}

const Entry* find(std::string_view name) {
    const auto* const found = std::ranges::find(kLibrary, name, &Entry::name);
    return found == kLibrary.end() ? nullptr : found;
}

const Entry* entry_of(const Scene& scene) {
    return scene.file.empty() ? find(scene.name) : nullptr;
}

std::string suggest_scene(std::string_view name) {
    std::vector<std::string_view> names;
    names.reserve(kLibrary.size());
    for (const Entry& entry : kLibrary) names.push_back(entry.name);
    return suggestion(name, names);
}

Scene make(std::string_view name, std::optional<int> size) {
    const Entry* entry = find(name);
    if (!entry) throw Error(Error::Kind::BadInput, "no built-in scene named " + in_quotes(name) + suggest_scene(name));
    if (size && (*size < 1 || *size > kLargestSize)) {
        throw Error(Error::Kind::BadInput, std::string(name) + ": the size must be from 1 to " +
                                               std::to_string(kLargestSize) + ", not " + std::to_string(*size));
    }
    Scene scene = entry->build(size.value_or(entry->default_size));
    scene.name = name;
    return scene;
}

}  // namespace cairn::scenes
