#pragma once

#include <cairn/world.hpp>
#include <memory>

namespace cairn::scenes {

/// What a player asks for.
struct Stick {
    double forward = 0, right = 0;  ///< From -1 to 1.
    bool jump = false;              ///< A car brakes.
    Vec3 ahead{0, 0, -1};           ///< The level direction in which the player looks.
};

/// The game code of a scene that is played: it turns a stick into edits of the world.
class Pilot {
public:
    virtual ~Pilot() = default;

    /// Call it before each step.
    virtual void steer(World& world, const Stick& stick, double time_step) = 0;
    /// What a camera should follow, or a default handle if there is nothing to steer.
    [[nodiscard]] virtual BodyId body() const = 0;
    /// To keep beside a snapshot of the world.
    [[nodiscard]] virtual std::unique_ptr<Pilot> clone() const = 0;
};

}  // namespace cairn::scenes
