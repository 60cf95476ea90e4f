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

/// Characters that move one after another.
struct Crowd {
    explicit Crowd(TestWorld& its_world) : world(its_world) {}

    void add(const CharacterDef& def) { members.emplace_back(world, def); }

    template <class InputOf>
    void step(const InputOf& input_of) {
        for (Character& each : members) each.move(world, input_of(each), kTimeStep);
        world.step(kTimeStep);
    }

    /// The least distance between the axes of two capsules, which are upright and of the default radius.
    [[nodiscard]] double nearest_two() const {
        double least = kUnlimited;
        for (std::size_t i = 0; i < members.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                Vec3 apart = members[i].position() - members[j].position();
                apart.y = std::max({apart.y + 0.6 - members[j].height(), -apart.y + 0.6 - members[i].height(), 0.0});
                least = std::min(least, length(apart));
            }
        }
        return least;
    }

    TestWorld& world;
    std::vector<Character> members;
};

}  // namespace cairn::test
