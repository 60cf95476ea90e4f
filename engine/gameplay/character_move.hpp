#pragma once

#include <cairn/character.hpp>

#include "gameplay/character_queries.hpp"

namespace cairn {

/// One step of a character. It first moves through the world as the world is now. It is then carried to where its
/// ground is forecast to be after the world's step. The next move corrects any error in that forecast.
class CharacterMove {
public:
    CharacterMove(World& world, Character& character, double time_step);

    void run(const CharacterInput& input);

private:
    void catch_up_with_ground();
    void walk(const Vec3& velocity);
    bool step_up(const Vec3& desired, double progress);
    void move_in_air(const Vec3& velocity);
    void stand_on(const Vec3& feet, const GroundHit& ground_hit);
    void leave_ground(double jump_speed);
    void ride_ground();
    void move_with_ground(const Vec3& desired, double time_ahead);
    void push_bodies(const std::vector<Obstacle>& touched, const Vec3& velocity);
    void apply_weight();
    [[nodiscard]] std::optional<GroundHit> support_among(const std::vector<Obstacle>& touched) const;
    [[nodiscard]] Vec3 belt_velocity() const;
    [[nodiscard]] Vec3 ground_velocity() const;

    World& world_;
    Character& character_;
    const CharacterDef& def_;
    CharacterState& state_;
    CharacterQueries queries_;
    double time_step_;
    std::vector<Push> forces_;  // Applied at the end, so that a move that throws leaves none behind.
};

}  // namespace cairn
