// Two banks with a gorge between them, from z = 0 to 8. Steps lead to a terrace on the far one.
#pragma once

#include <cairn/cairn.hpp>

namespace game {

inline constexpr double kGorgeWidth = 8;

/// Collision layers.
inline constexpr std::uint32_t kScenery = 1, kPlayer = 2, kCar = 4, kRagdolls = 8, kShots = 16;

struct Level {
    cairn::BodyId terrace;  ///< A trigger for the player,
    cairn::BodyId river;    ///< and one for the car.

    explicit Level(cairn::World& world) {
        const auto add_box = [&](const cairn::Vec3& low, const cairn::Vec3& high, cairn::BodyDef def = {}) {
            def.shape = world.add_shape(cairn::Box{0.5 * (high - low)}, {.friction = 1});
            def.position = 0.5 * (low + high);
            def.motion = cairn::Motion::Static;
            return world.add_body(def);
        };
        add_box({-40, -10, -60}, {40, 0, 0});
        add_box({-40, -10, kGorgeWidth}, {40, 0, 60});
        add_box({-40, -11, 0}, {40, -10, kGorgeWidth});
        for (int i = 0; i < 5; ++i) add_box({-2, 0.2 * i, 12 + 0.3 * i}, {2, 0.2 * (i + 1), 18});
        terrace = add_box({-2, 1, 15}, {2, 3, 18}, {.mask = kPlayer, .sensor = true});
        river = add_box({-40, -10, 0}, {40, -6, kGorgeWidth}, {.mask = kCar, .sensor = true});
    }
};

}  // namespace game
