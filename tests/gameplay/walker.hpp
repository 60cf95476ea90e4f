#pragma once

#include "support/world.hpp"

namespace cairn::test {

/// A character in a world.
struct Walker : Character {
    explicit Walker(TestWorld& its_world, const CharacterDef& def = {}) : Character(its_world, def), world(its_world) {}

    /// Calls `watch` after every step.
    template <class Watch>
    void walk(const Vec3& velocity, double seconds, const Watch& watch) {
        for (long left = std::lround(seconds / kTimeStep); left > 0; --left) {
            step({.velocity = velocity});
            watch();
        }
    }

    /// Returns the number of steps that it ended in the air.
    int walk(const Vec3& velocity, double seconds) {
        int airborne = 0;
        walk(velocity, seconds, [&] { airborne += int(!on_ground()); });
        return airborne;
    }

    void stand(double seconds) { walk({}, seconds); }

    void step(const CharacterInput& input) {
        move(world, input, kTimeStep);
        world.step(kTimeStep);
    }

    TestWorld& world;
};

}  // namespace cairn::test
