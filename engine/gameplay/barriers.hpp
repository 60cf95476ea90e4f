// The nearest move that a set of planes allows.
#pragma once

#include <cairn/vec3_math.hpp>
#include <span>

namespace cairn {

/// Allows a move d if dot(normal, d) + room >= 0. Negative room is an overlap, which the move must undo.
struct Barrier {
    Vec3 normal{};
    double room = 0;

    [[nodiscard]] double room_after(const Vec3& move) const { return dot(normal, move) + room; }
};

/// Where the overlaps can't all be undone within `reach` of the wish, it undoes a part of each, or none.
[[nodiscard]] Vec3 nearest_allowed(const Vec3& wish, std::span<const Barrier> barriers, double reach);

}  // namespace cairn
