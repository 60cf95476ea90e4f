// Shape casts and overlap tests with a character's capsule. A character's position is always that of its feet.
#pragma once

#include <cairn/character.hpp>
#include <optional>
#include <vector>

#include "gameplay/collision_planes.hpp"

namespace cairn {

/// The skin width. The capsule is this much thinner than the character and is kept this far from every surface, so that
/// a cast along a surface hits neither the surface nor the seams between its triangles.
inline double skin_of(const CharacterDef& def) {
    return def.radius / 32;
}

/// The pose of the capsule's centre, with its axis along `def.up`.
[[nodiscard]] Pose capsule_pose(const CharacterDef& def, const Vec3& feet);

/// A surface near the start of a move.
struct Obstacle {
    Hit hit{};
    CollisionPlane plane{};
};

struct SlideResult {
    Vec3 end{};
    std::vector<Obstacle> touched{};  ///< The surfaces that the capsule touches at `end`.
};

/// A floor under the character, and how far the character must drop to stand on it.
struct GroundHit {
    Hit hit{};
    double drop = 0;
};

/// A surface is a floor if its slope is at most `max_slope`. These calls only read the world.
class CharacterQueries {
public:
    CharacterQueries(const World& world, const CharacterDef& def, ShapeId shape, BodyId body);

    /// The part of `v` at right angles to the character's up.
    [[nodiscard]] Vec3 horizontal(const Vec3& v) const { return v - dot(v, def_.up) * def_.up; }
    [[nodiscard]] bool is_floor(const Vec3& normal) const { return dot(normal, def_.up) >= min_floor_cosine_; }
    /// Whether the surface faces upwards, but is too steep to be a floor.
    [[nodiscard]] bool is_steep(const Vec3& normal) const;
    /// How far the steepest floor rises over the horizontal distance `run`.
    [[nodiscard]] double steepest_rise(double run) const;

    /// The surfaces within `range` of the character.
    [[nodiscard]] std::vector<Obstacle> obstacles(const Vec3& feet, double range) const;
    /// Collide and slide: moves as near to `feet + desired` as the surfaces allow, and out of any overlaps.
    [[nodiscard]] SlideResult slide(const Vec3& feet, const Vec3& desired) const;
    /// How far the character can rise before it hits something, up to `height`.
    [[nodiscard]] double headroom(const Vec3& feet, double height) const;
    /// The floor within `depth` below the feet. Empty if there is none, or if something else is hit first. On the edge
    /// of a step, the hit has the normal of the step's top.
    [[nodiscard]] std::optional<GroundHit> find_ground(const Vec3& feet, double depth) const;

private:
    [[nodiscard]] std::optional<Hit> cast(const Vec3& feet, const Vec3& direction, double distance) const;
    /// The displacement nearest to `desired` that these obstacles allow, with the rules for floors and steep slopes.
    [[nodiscard]] Vec3 constrain_move(const Vec3& desired, const std::vector<Obstacle>& near) const;

    const World& world_;
    const CharacterDef& def_;
    ShapeId shape_;
    Filter filter_;
    double skin_;
    double min_floor_cosine_;
};

}  // namespace cairn
