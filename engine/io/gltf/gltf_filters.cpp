#include "io/gltf/gltf_filters.hpp"

#include <algorithm>
#include <set>

namespace cairn {
namespace {

using Systems = std::set<std::string_view>;

constexpr std::size_t kMostSetsOfSystems = 31;

Systems systems_in(JsonValue filter, std::string_view key) {
    Systems systems;
    for (const JsonValue system : filter.elements_of(key)) systems.insert(system.string());
    return systems;
}

// The specification has A collide with B if
//   A.collisionSystems ⊆ B.collideWithSystems and A.collisionSystems ⊄ B.notCollideWithSystems,
// where the list that B lacks is the complement of the one that it has. So one system of A's that is in
// notCollideWithSystems is enough to keep them apart.
std::uint32_t mask_of(JsonValue filter, const std::map<Systems, std::uint32_t>& layers) {
    const bool accepts_any = !filter.find("collideWithSystems");
    const Systems accepted = systems_in(filter, "collideWithSystems");
    const Systems refused = systems_in(filter, "notCollideWithSystems");
    std::uint32_t mask = accepts_any ? kAllLayers : 1;
    for (const auto& [systems, layer] : layers) {
        const auto is_member = [&set = systems](std::string_view system) { return set.contains(system); };
        const bool collides = (accepts_any || std::ranges::count_if(accepted, is_member) == std::ssize(systems)) &&
                              std::ranges::none_of(refused, is_member);
        mask = collides ? mask | layer : mask & ~layer;
    }
    return mask;
}

}  // namespace

std::vector<CollisionFilter> read_collision_filters(const GltfList& filters, Warnings& warnings) {
    std::vector<CollisionFilter> found(filters.size());
    std::map<Systems, std::uint32_t> layers;
    for (std::size_t index = 0; index < filters.size(); ++index) {
        expect_only(filters[index], {"collisionSystems", "collideWithSystems", "notCollideWithSystems"}, warnings);
        const Systems systems = systems_in(filters[index], "collisionSystems");
        if (systems.empty()) continue;
        if (layers.size() < kMostSetsOfSystems) layers.try_emplace(systems, 2U << layers.size());
        if (const auto layer = layers.find(systems); layer != layers.end()) {
            found[index].layers = layer->second;
        } else {
            warnings.add("collisionFilters[" + std::to_string(index) + ']',
                         "collisionSystems is left out, since there are layers for only 31 different sets of systems");
        }
    }
    for (std::size_t index = 0; index < filters.size(); ++index) found[index].mask = mask_of(filters[index], layers);
    return found;
}

}  // namespace cairn
