// Shape casts and overlap tests with a character's capsule. A character's position is always that of its feet.
#pragma once

#include <cairn/character.hpp>
#include <optional>
#include <span>
#include <vector>

#include "gameplay/character_body.hpp"
#include "gameplay/collision_planes.hpp"

namespace cairn {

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

    [[nodiscard]] bool is_one_way(BodyId body) const { return world_.definition(body).one_way.has_value(); }
    /// Whether the hit is on a one-way platform, where that is not solid.
    [[nodiscard]] bool is_open_side(const Hit& hit) const;

    /// From now on, the queries pass through this body.
    void ignore(BodyId body);
    /// Slides meet these in place of their bodies, which should be ignored.
    void set_neighbours(std::vector<Neighbour> neighbours) { neighbours_ = std::move(neighbours); }
    /// Ignores a body that is inside the character, but lets no slide go further against its normal.
    void add_crusher(const Hit& hit);
    /// Triangles are one-sided, so one that the character entered from behind is ignored until it is clear of it. This
    /// tells which they are, from the capsule's centre one step ago and whether it was passing through any then.
    /// Returns whether it is now.
    bool find_passage(const Vec3& feet, const Vec3& last_centre, bool was_passing, double time_step);

    /// The surfaces within `range` of the character: of all bodies, or of `only` that one.
    [[nodiscard]] std::vector<Obstacle> obstacles(const Vec3& feet, double range, BodyId only = {}) const;
    /// The first surface that the capsule meets, likewise.
    [[nodiscard]] std::optional<Hit> cast(const Vec3& feet, const Vec3& direction, double distance,
                                          BodyId only = {}) const;
    /// Collide and slide: moves as near to `feet + desired` as the surfaces allow. It leaves overlaps with floors, with
    /// static bodies and with the planes of `pushers`, and goes no deeper into any other.
    [[nodiscard]] SlideResult slide(const Vec3& feet, const Vec3& desired,
                                    std::span<const Obstacle> pushers = {}) const;
    /// How far the character can rise before it hits something, up to `height`.
    [[nodiscard]] double headroom(const Vec3& feet, double height) const;
    /// The floor within `depth` below the feet. Empty if there is none, or if something else is hit first. On the edge
    /// of a step, the hit has the normal of the step's top.
    [[nodiscard]] std::optional<GroundHit> find_ground(const Vec3& feet, double depth) const;

private:
    [[nodiscard]] Filter filter(BodyId only = {}) const;
    [[nodiscard]] bool is_one_sided(BodyId body) const;
    [[nodiscard]] bool is_deep_in_triangle(const Hit& hit) const;
    /// Whether an overlap's hit is on a triangle, or a part of a one-way platform, that the capsule is passing through.
    [[nodiscard]] bool is_in_passage(const Hit& hit) const;
    /// Whether a cast's hit may be one that the capsule passes through.
    [[nodiscard]] bool may_pass(const Hit& hit, const Vec3& centre_at_hit) const;
    /// A cast against one body that leaves out the parts that are being passed through, and open sides.
    [[nodiscard]] std::optional<Hit> cast_in_passage(const Vec3& feet, const Vec3& direction, double distance,
                                                     BodyId body) const;
    /// The planes with which a slide of up to `distance` starts.
    [[nodiscard]] std::vector<Obstacle> first_obstacles(const Vec3& feet, double distance) const;
    /// The displacement nearest to `desired` that these obstacles allow, with the rules for floors and steep slopes.
    /// It strays from `desired` by at most `slack` more than that and the deepest overlap.
    [[nodiscard]] Vec3 constrain_move(const Vec3& desired, const std::vector<Obstacle>& near, double slack) const;

    const World& world_;
    const CharacterDef& def_;
    ShapeId shape_;
    BodyId body_;
    double skin_;
    double min_floor_cosine_;
    std::vector<BodyId> ignored_;  // in order
    std::vector<Neighbour> neighbours_;
    std::vector<Obstacle> crushers_;
    bool passes_triangles_ = false;  // those that it is deep in
};

}  // namespace cairn
