// The queries of a character's capsule. Places are those of its feet.
#pragma once

#include <cairn/character.hpp>
#include <optional>
#include <vector>

#include "gameplay/barriers.hpp"

namespace cairn {

/// The shape is this much thinner than the character, and is kept this far from everything, so that a cast along a
/// surface meets neither it nor its seams.
inline double skin_of(const CharacterDef& def) {
    return def.radius / 32;
}

[[nodiscard]] Pose capsule_pose(const CharacterDef& def, const Vec3& feet);

/// A surface near the start of a move.
struct Obstacle {
    Hit hit{};
    Barrier barrier{};
};

struct Slide {
    Vec3 end{};
    std::vector<Obstacle> touched{};  ///< At the end.
};

struct Landing {
    Hit hit{};
    double drop = 0;
};

class Feeler {
public:
    Feeler(const World& world, const CharacterDef& def, ShapeId shape, BodyId body);

    [[nodiscard]] Vec3 level(const Vec3& v) const { return v - dot(v, def_.up) * def_.up; }
    [[nodiscard]] bool is_floor(const Vec3& normal) const { return dot(normal, def_.up) >= least_cosine_; }
    /// Faces up, but is no floor.
    [[nodiscard]] bool is_steep(const Vec3& normal) const;
    /// The rise of the steepest floor over a level distance.
    [[nodiscard]] double steepest_rise(double run) const;

    [[nodiscard]] std::vector<Obstacle> obstacles(const Vec3& feet, double reach) const;
    /// Goes as near to `feet + wish` as it can, and out of overlaps.
    [[nodiscard]] Slide slide(const Vec3& feet, const Vec3& wish) const;
    /// How far it can rise, up to `height`.
    [[nodiscard]] double headroom(const Vec3& feet, double height) const;
    /// The floor within `depth` below, if that is the first thing there. On an edge, the normal is that of the floor.
    [[nodiscard]] std::optional<Landing> landing(const Vec3& feet, double depth) const;

private:
    [[nodiscard]] std::optional<Hit> cast(const Vec3& feet, const Vec3& direction, double distance) const;
    [[nodiscard]] Vec3 allowed(const Vec3& wish, const std::vector<Obstacle>& near) const;

    const World& world_;
    const CharacterDef& def_;
    ShapeId shape_;
    Filter filter_;
    double skin_;
    double least_cosine_;
};

}  // namespace cairn
