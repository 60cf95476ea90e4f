#include "gameplay/barriers.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace cairn {
namespace {

constexpr double kSlack = 1e-6;     // Metres. Above the noise in the normals of one flat surface.
constexpr double kParallel = 1e-8;  // The squared sine below which planes have no crease.
constexpr int kMaxPivots = 16;

/// The point nearest to the wish that lies on the last plane and is allowed by the rest. It is on that plane alone, in
/// a crease with one other, or in a corner with two.
std::optional<Vec3> nearest_on_last(const Vec3& wish, std::span<const Barrier> barriers) {
    const Barrier& last = barriers.back();
    std::optional<Vec3> best;
    const auto offer = [&](const Vec3& move) {
        if (best && dot(move - wish, move - wish) >= dot(*best - wish, *best - wish)) return;
        if (std::ranges::all_of(barriers, [&](const Barrier& b) { return b.room_after(move) >= -kSlack; })) best = move;
    };
    const Vec3 on_plane = wish - last.room_after(wish) * last.normal;
    offer(on_plane);
    for (std::size_t i = 0; i + 1 < barriers.size(); ++i) {
        const Vec3 crease = cross(last.normal, barriers[i].normal);
        if (dot(crease, crease) < kParallel) continue;
        const Vec3 in_crease =
            on_plane - barriers[i].room_after(on_plane) / dot(crease, crease) * cross(crease, last.normal);
        offer(in_crease);
        for (std::size_t j = 0; j < i; ++j) {
            const double rate = dot(barriers[j].normal, crease);
            if (rate * rate >= kParallel * dot(crease, crease))
                offer(in_crease - barriers[j].room_after(in_crease) / rate * crease);
        }
    }
    return best;
}

/// Takes in the most violated plane until none is violated, so that planes which don't bind cost little.
std::optional<Vec3> project(const Vec3& wish, std::span<const Barrier> barriers) {
    std::vector<Barrier> binding;
    std::optional<Vec3> move = wish;
    for (int pivots = 0; move && pivots < kMaxPivots; ++pivots) {
        const auto worst =
            std::ranges::min_element(barriers, {}, [&](const Barrier& b) { return b.room_after(*move); });
        if (worst == barriers.end() || worst->room_after(*move) >= -kSlack) return move;
        binding.push_back(*worst);
        move = nearest_on_last(wish, binding);
    }
    return {};
}

}  // namespace

Vec3 nearest_allowed(const Vec3& wish, std::span<const Barrier> barriers, double reach) {
    std::vector<Barrier> eased(barriers.begin(), barriers.end());
    for (const double share : {0.5, 0.25, 0.0, 0.0}) {
        const std::optional<Vec3> move = project(wish, eased);
        if (move && length(*move - wish) <= reach) return *move;
        for (Barrier& barrier : eased)
            if (barrier.room < 0) barrier.room *= share;
    }
    return {};
}

}  // namespace cairn
