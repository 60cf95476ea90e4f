// The masses of parts, and of what they make together.
#pragma once

#include <cairn/body.hpp>
#include <cairn/shape.hpp>
#include <cairn/vec3_math.hpp>
#include <span>
#include <vector>

namespace cairn {

struct Lump {
    double mass = 0;
    Pose frame{};    ///< The centre of mass and the principal axes.
    Vec3 moments{};  ///< About those axes.

    /// About a line through `point`, along a direction of length 1.
    [[nodiscard]] double moment_about(const Vec3& point, const Vec3& direction) const;
    [[nodiscard]] Lump with_mass(double wanted) const { return {wanted, frame, moments * (wanted / mass)}; }
    [[nodiscard]] Lump moved(const Pose& pose) const { return {mass, pose * frame, moments}; }
};

/// Of a solid shape at the default density. Throws for one that the engine would refuse.
[[nodiscard]] Lump lump_of(const Geometry& geometry);
/// From an inertia tensor about the origin: its xx, yy and zz, and its yz, zx and xy. The mass must be positive.
[[nodiscard]] Lump lump_of(double mass, const Vec3& diagonal, const Vec3& products);
/// Its mass is 0 if theirs is.
[[nodiscard]] Lump together(std::span<const Lump> lumps);

/// Gives the body the lump's mass, centre and inertia.
void weigh(BodyDef& def, const Lump& lump);

}  // namespace cairn
