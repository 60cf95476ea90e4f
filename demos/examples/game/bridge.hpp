// Hinged planks that carry a person, but not a car.
#pragma once

#include "level.hpp"

namespace game {

inline void add_bridge(cairn::World& world) {
    constexpr int kPlanks = 8;
    constexpr double kPitch = kGorgeWidth / kPlanks;
    // A bridge with no sag would be under a huge tension.
    const auto hinge_at = [](int i) { return cairn::Vec3{0, -0.05 - 0.04 * i * (kPlanks - i), kPitch * i}; };
    const auto join = [&](cairn::BodyId a, cairn::BodyId b, int i) {
        world.add_joint(cairn::HingeJoint{.body_a = a, .body_b = b, .anchor = hinge_at(i), .axis = {1, 0, 0}},
                        {.break_force = 15000});
    };

    const cairn::ShapeId shape = world.add_shape(cairn::Box{{2, 0.05, 0.47 * kPitch}}, {.friction = 1});
    cairn::BodyId last;  // At first, the world.
    for (int i = 0; i < kPlanks; ++i) {
        const cairn::Vec3 span = hinge_at(i + 1) - hinge_at(i);
        const cairn::BodyId plank = world.add_body({.shape = shape,
                                                    .position = hinge_at(i) + 0.5 * span,
                                                    .rotation = cairn::rotation_about({1, 0, 0}, -span.y / span.z),
                                                    .mass = 40,
                                                    .linear_damping = 1});
        join(last, plank, i);
        last = plank;
    }
    join(last, {}, kPlanks);
}

}  // namespace game
