// The bodies around a character that can move, and which of them will run into it in the coming step.
#pragma once

#include <span>
#include <vector>

#include "gameplay/character_queries.hpp"

namespace cairn {

/// A dynamic or kinematic body, with its motion over the coming step: to its target, or else at its velocity.
struct NearBody {
    BodyId id{};
    ShapeId shape{};
    Pose pose{};
    Extent extent{};
    double mass = 0;  ///< Infinite if it is kinematic.
    Vec3 centre{};    ///< Of mass.
    Vec3 travel{};    ///< Of the centre.
    Vec3 spin{};      ///< The axis times the angle.

    [[nodiscard]] bool is_kinematic() const { return mass == kUnlimited; }
    [[nodiscard]] bool is_moving() const { return travel != Vec3{} || spin != Vec3{}; }
    /// How far its surface at `hit` advances along the normal there.
    [[nodiscard]] double advance(const Hit& hit) const {
        return dot(hit.normal, travel + cross(spin, hit.point - centre));
    }
};

/// A surface that will touch the character in the step. The plane is where the surface will be at the end of it.
struct Intrusion : Obstacle {
    const NearBody* body = nullptr;
    bool is_direct = true;  ///< If not, `body` drives other bodies before it, and `hit` is on the last of those.
};

/// Gathered once for each move. These calls only read the world.
class CharacterSurroundings {
public:
    /// `reach` is how far the character may go by itself in the step.
    CharacterSurroundings(const World& world, const CharacterDef& def, BodyId body, const Vec3& feet, double reach,
                          double time_step);

    /// All but the characters, in order of index.
    [[nodiscard]] const std::vector<NearBody>& bodies() const { return bodies_; }
    /// Takes a body out of bodies().
    void forget(BodyId body);
    /// The other characters, as seen from ground that moves by `carry` in the step. One that has not moved yet is taken
    /// to stand on the same ground. If it does not, it gives way in its own move.
    [[nodiscard]] std::vector<Neighbour> neighbours(const Vec3& carry) const;

    /// What meets a character that starts at `feet`, is carried by `carry` on `ground`, and is shoved by `shove`. The
    /// planes constrain the shove.
    [[nodiscard]] std::vector<Intrusion> intrusions(const CharacterQueries& queries, const Vec3& feet, BodyId ground,
                                                    const Vec3& carry, const Vec3& shove) const;
    /// A dynamic body, and then those beside it that move with it, as a car does with its wheel. They strike as one.
    [[nodiscard]] std::vector<const NearBody*> convoy(const NearBody& body) const;

private:
    [[nodiscard]] std::optional<Intrusion> through_others(const CharacterQueries& queries, const Vec3& feet,
                                                          const NearBody& body, const Vec3& carry) const;

    const World& world_;
    const CharacterDef& def_;
    std::vector<NearBody> bodies_;
    std::vector<Neighbour> moved_, unmoved_;  // characters with a target, and without
};

}  // namespace cairn
