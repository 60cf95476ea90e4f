// Ten capsules. The neck, shoulders and hips have cone and twist limits, and the elbows and knees are hinges.
#pragma once

#include "level.hpp"

namespace game {

/// Returns its torso.
inline cairn::BodyId add_ragdoll(cairn::World& world, const cairn::Vec3& feet) {
    const auto add_bone = [&](double x, double low, double high, double radius) {
        const cairn::ShapeId shape = world.add_shape(cairn::Capsule{radius, (high - low) / 2 - radius});
        const cairn::BodyId bone = world.add_body({.shape = shape,
                                                   .position = feet + cairn::Vec3{x, (low + high) / 2, 0},
                                                   .angular_damping = 1,
                                                   .layers = kRagdolls});
        world.remove_shape(shape);  // It now goes when the bone does.
        return bone;
    };
    const auto add_socket = [&](cairn::BodyId a, cairn::BodyId b, double x, double y, double cone) {
        world.add_joint(cairn::BallJoint{.body_a = a,
                                         .body_b = b,
                                         .anchor = feet + cairn::Vec3{x, y, 0},
                                         .axis = {0, 1, 0},
                                         .cone = cone,
                                         .twist = cairn::Limits{-0.5, 0.5}});
    };

    const cairn::BodyId torso = add_bone(0, 0.9, 1.5, 0.16);
    add_socket(torso, add_bone(0, 1.52, 1.8, 0.11), 0, 1.5, 0.6);
    const auto add_limb = [&](double x, double top, double bone, double radius, double cone, cairn::Limits bend) {
        const cairn::BodyId upper = add_bone(x, top - bone, top, radius);
        const cairn::BodyId lower = add_bone(x, top - 2 * bone, top - bone, radius);
        add_socket(torso, upper, x, top, cone);
        world.add_joint(cairn::HingeJoint{
            .body_a = upper, .body_b = lower, .anchor = feet + cairn::Vec3{x, top - bone, 0}, .limits = bend});
    };
    for (const double side : {-1.0, 1.0}) {
        add_limb(0.24 * side, 1.45, 0.3, 0.05, 1.5, {-2.4, 0});
        add_limb(0.1 * side, 0.9, 0.45, 0.075, 1, {0, 2.4});
    }
    return torso;
}

}  // namespace game
