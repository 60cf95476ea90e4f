// The plane solver of the character controller: projects a displacement onto the region that a set of planes allows.
#pragma once

#include <cairn/vec3_math.hpp>
#include <span>

namespace cairn {

/// A surface near the character, as a constraint on its displacement d: dot(normal, d) + separation >= 0. The normal
/// has length 1 and points at the character. A negative separation is an overlap, which the move must undo.
struct CollisionPlane {
    Vec3 normal{};
    double separation = 0;

    [[nodiscard]] double separation_after(const Vec3& move) const { return dot(normal, move) + separation; }
};

/// The displacement nearest to `desired` that satisfies every plane. If there is none within `max_correction` of
/// `desired`, it tries again with the overlaps scaled down, and then ignored. If that fails too, it returns zero.
[[nodiscard]] Vec3 nearest_allowed_move(const Vec3& desired, std::span<const CollisionPlane> planes,
                                        double max_correction);

}  // namespace cairn
