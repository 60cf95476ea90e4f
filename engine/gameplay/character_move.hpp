#pragma once

#include <cairn/character.hpp>

#include "gameplay/character_surroundings.hpp"

namespace cairn {

/// One step of a character. It first moves through the world as the world is now. It then gives way to whatever will
/// run into it during the world's step, and last is carried to where its ground is forecast to be after that step. The
/// next move corrects any error in those forecasts.
class CharacterMove {
public:
    CharacterMove(World& world, Character& character, const CharacterInput& input, double time_step);

    void run();

private:
    /// What the ground does to the point under the feet in the step.
    struct Ride {
        Vec3 displacement{};
        double turn = 0;
    };

    /// A plane that the character must get out of.
    struct Pusher {
        Intrusion intrusion{};
        double mass = 0;  ///< With all that moves with it.
        bool can_crush = false;
    };

    // Its own motion: character_move.cpp.
    void look_around();
    Vec3 slow_knock();
    void block_knock(const std::vector<Obstacle>& touched);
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
    [[nodiscard]] Ride forecast_ride() const;
    [[nodiscard]] Vec3 carry() const;
    [[nodiscard]] Vec3 point_of_push(const Hit& hit) const;
    [[nodiscard]] double effective_mass(BodyId body, const Vec3& point, const Vec3& direction) const;

    // What others do to it: character_shove.cpp.
    void keep_crushers();
    void give_way(const Vec3& own_velocity);
    std::vector<Intrusion> find_intrusions();
    std::vector<Pusher> find_pushers(const std::vector<Intrusion>& intrusions, const Vec3& own_velocity);
    std::optional<Pusher> take_blow(const Intrusion& intrusion, const Vec3& own_velocity);
    void add_knock(BodyId striker, const Vec3& change);
    void shove(const Vec3& desired, std::vector<Pusher>& pushers);
    void note_crush(const Pusher& pusher, double depth);
    [[nodiscard]] std::vector<Intrusion> intrusions_after(const Vec3& move) const;
    [[nodiscard]] bool is_coming(const Intrusion& intrusion) const;
    [[nodiscard]] std::optional<Pusher> steady_push(const Intrusion& intrusion) const;
    [[nodiscard]] Vec3 push_of_neighbours() const;
    [[nodiscard]] Vec3 forced_move(const CharacterQueries& firm, const Vec3& desired,
                                   const std::vector<Pusher>& pushers) const;
    [[nodiscard]] bool is_wedged(const Vec3& before) const;
    [[nodiscard]] bool is_crusher(BodyId body) const;
    [[nodiscard]] double weight() const { return def_.mass * length(world_.settings().gravity); }

    World& world_;
    Character& character_;
    const CharacterDef& def_;
    CharacterState& state_;
    const CharacterInput& input_;
    CharacterQueries queries_;
    double time_step_;
    CharacterSurroundings surroundings_;
    Vec3 start_;  // of the feet, once they have caught up with the ground
    bool was_crushed_;
    double hardest_blow_ = 0;              // m/s
    std::vector<Push> forces_, impulses_;  // Applied at the end, so that a move that throws leaves none behind.
};

}  // namespace cairn
