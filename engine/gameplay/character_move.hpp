#pragma once

#include <cairn/character.hpp>

#include "gameplay/feeler.hpp"

namespace cairn {

/// One step of a character. It walks through the world as that is now, and is then carried to where its ground should
/// be after the world's step. The next move makes up for any error in that forecast.
class CharacterMove {
public:
    CharacterMove(World& world, Character& character, double time_step);

    void run(const CharacterInput& input);

private:
    void catch_up_with_ground();
    void walk(const Vec3& velocity);
    bool step_up(const Vec3& wish, double progress);
    void fly(const Vec3& velocity);
    void stand_on(const Vec3& feet, const Landing& landing);
    void leave_ground(double jump_speed);
    void ride();
    void carry(const Vec3& wish, double time_ahead);
    void push(const std::vector<Obstacle>& touched, const Vec3& velocity);
    void weigh();
    [[nodiscard]] std::optional<Landing> support_among(const std::vector<Obstacle>& touched) const;
    [[nodiscard]] Vec3 belt_velocity() const;
    [[nodiscard]] Vec3 ground_velocity() const;

    World& world_;
    Character& character_;
    const CharacterDef& def_;
    CharacterState& state_;
    Feeler feeler_;
    double time_step_;
    std::vector<Push> forces_;  // applied at the end, so that a move that fails leaves none
};

}  // namespace cairn
