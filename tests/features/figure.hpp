// A ragdoll of eleven bones that stands along y and faces x, and an animation for it.
#pragma once

#include <cairn/cairn.hpp>

namespace cairn::test {

/// Each bone's frame is at its joint, and along the world's axes.
inline Skeleton add_figure(World& world, const Vec3& feet = {}) {
    std::vector<Bone> bones;
    const auto add = [&](int parent, const Vec3& joint, double length, double radius, bool is_hinge) {
        const Vec3 to_centre{0, length / 2, 0};
        const BodyId body =
            world.add_body({.shape = world.add_shape(Capsule{radius, std::abs(length) / 2 - radius / 2}),
                            .position = feet + joint + to_centre,
                            .angular_damping = 1});
        JointId id;
        if (parent >= 0 && is_hinge) {
            id = world.add_joint(HingeJoint{bones[parent].body, body, feet + joint, {0, 0, 1}, Limits{-2, 2}});
        } else if (parent >= 0) {
            id = world.add_joint(
                BallJoint{bones[parent].body, body, feet + joint, to_centre, 1.4, Limits{-0.8, 0.8}, 0.7});
        }
        bones.push_back({body, parent, id, {-to_centre}, 600});
        return int(bones.size()) - 1;
    };
    const int pelvis = add(-1, {0, 0.95, 0}, 0.18, 0.11, false);
    const int chest = add(pelvis, {0, 1.13, 0}, 0.35, 0.12, false);
    add(chest, {0, 1.55, 0}, 0.2, 0.09, false);
    for (const double side : {-1.0, 1.0}) {
        add(add(chest, {0, 1.45, 0.27 * side}, -0.3, 0.045, false), {0, 1.15, 0.27 * side}, -0.28, 0.04, true);
        add(add(pelvis, {0, 0.92, 0.11 * side}, -0.44, 0.07, false), {0, 0.48, 0.11 * side}, -0.45, 0.05, true);
    }
    return {world, bones};
}

/// Every joint swings about its rest by `size` times `wave`, and a ball joint about all its axes.
inline std::vector<Pose> swung(std::vector<Pose> rest, double wave, double size = 0.5) {
    for (std::size_t i = 1; i < rest.size(); ++i) {
        const bool is_limb = i > 2;
        const bool is_hinge = is_limb && i % 2 == 0;
        const double side = i > 6 ? 1 : -1;
        const double angle = size * wave * (is_limb ? side : 0.4);
        rest[i].rotation = rotation_about({0, 0, 1}, angle);
        if (!is_hinge)
            rest[i].rotation *= rotation_about({1, 0.5, 0}, is_limb ? -side * size * (1 + wave) / 3 : angle / 2);
    }
    return rest;
}

}  // namespace cairn::test
