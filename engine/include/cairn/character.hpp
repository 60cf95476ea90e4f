#pragma once

#include <array>
#include <cairn/world.hpp>
#include <cstdint>

namespace cairn {

struct CharacterDef {
    Vec3 position{};  ///< Of its feet.
    Vec3 up{0, 1, 0};
    double radius = 0.3;
    double height = 1.8;        ///< From feet to crown. At least twice the radius.
    double max_slope = 0.8;     ///< The steepest that it stands on, in radians: 45.8°.
    double step_height = 0.35;  ///< The most that it steps up, and down without falling.
    double mass = 80;  ///< Against what strikes it. It weighs on a body underfoot, up to ten times that body's mass.
    double push_force = 400;   ///< The most with which it pushes dynamic bodies, all together.
    std::uint32_t layers = 1;  ///< This, `mask` and `user_data` are those of its body.
    std::uint32_t mask = kAllLayers;
    std::uint64_t user_data = 0;
    double grip = 0.8;       ///< The coefficient of friction with which its feet resist being knocked along.
    bool immovable = false;  ///< Dynamic bodies meet it as they would a wall, whatever their mass.
};

/// What the player wants in one step.
struct CharacterInput {
    Vec3 velocity{};        ///< Relative to the ground, or in the air to `flight`. The part along `up` is ignored.
    double jump_speed = 0;  ///< Above 0, it leaves the ground at this speed. In the air, it has no effect.
};

/// As it will be once the world has stepped.
struct CharacterState {
    Vec3 position{};  ///< Of its feet.
    Vec3 velocity{};  ///< The mean over the step.
    Vec3 flight{};    ///< The velocity that gravity, a jump and the platform that it left have given it.
    BodyId ground{};  ///< What it stands on. A default handle in the air, or sliding down a steep slope.
    Vec3 ground_point{}, ground_normal{};
    double turn = 0;       ///< How far the ground turned it about `up` in the step. Add it to a camera's heading.
    Vec3 knock{};          ///< The level velocity that blows have given it. On the ground, `grip` takes it away.
    BodyId struck_by{};    ///< The dynamic body that gave it the hardest blow in the step, if any did.
    bool crushed = false;  ///< It is squeezed, and has no room to give way.

    friend bool operator==(const CharacterState&, const CharacterState&) = default;
};

/// A capsule that walks. It is moved by queries, and a kinematic body follows it for rays, sensors and bodies to meet.
///
/// It is plain data and owns nothing. For rollback, copy it when the world is saved, and copy it back on a restore.
class Character {
public:
    /// Adds a shape and a body to the world.
    Character(World& world, const CharacterDef& def);

    /// Call it once before each step of the world, with the same time step, and after platforms have their targets.
    /// A step of 0 only clears `turn` and `struck_by`, as the world's clears its events.
    void move(World& world, const CharacterInput& input, double time_step);
    /// Puts its feet at a point, in the air with that velocity. To launch it from where it stands, pass position().
    void teleport(World& world, const Vec3& position, const Vec3& velocity = {});
    /// Changes its height about its feet, to crouch or to stand. Returns false, and changes nothing, if there is no
    /// room.
    bool set_height(World& world, double height);
    /// Takes its body and its shape out of the world.
    void remove(World& world) const;

    [[nodiscard]] const CharacterState& state() const noexcept { return state_; }
    [[nodiscard]] Vec3 position() const noexcept { return state_.position; }
    [[nodiscard]] double height() const noexcept { return def_.height; }
    [[nodiscard]] bool on_ground() const noexcept { return bool(state_.ground); }
    /// Its frame is at the middle of the capsule.
    [[nodiscard]] BodyId body() const noexcept { return body_; }

private:
    friend class CharacterMove;

    /// A body that has crushed the character and is passing through it, with its normal when that began.
    struct Crusher {
        BodyId body{};
        Vec3 normal{};
    };

    CharacterDef def_;
    ShapeId shape_;
    BodyId body_;
    CharacterState state_;
    Vec3 foothold_;            ///< A point in the ground's frame,
    Vec3 forecast_;            ///< and where the ground's velocity should take that point.
    Vec3 last_centre_;         ///< Of the capsule, when the last move began.
    bool is_passing_ = false;  ///< It is part of the way through triangles that it entered from behind.
    std::array<Crusher, 6> crushers_{};
};

}  // namespace cairn
