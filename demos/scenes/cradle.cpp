// Newton's cradle, 2 m tall.
#include "scenes/parts.hpp"

namespace cairn::scenes {

Scene cradle() {
    constexpr int kBalls = 5;
    constexpr double kRadius = 0.2;
    // Balls that touch would share one bounce. Each passes it to the next if the gap takes more than a step to close.
    constexpr double kGap = 0.005;
    constexpr double kTop = 2;
    constexpr double kDrop = 1.5;
    constexpr double kRail = 0.55;
    constexpr double kEnd = 1.1;

    Scene scene{.time_step = 1.0 / 600, .steps = 6000, .sleep = false};
    add_ground(scene);
    std::vector<Child> bars{block({-1.3, 0, -0.75}, {1.3, 0.1, 0.75})};
    std::vector<Child> hanging{{Sphere{kRadius}}};
    for (const double z : {-kRail, kRail}) {
        bars.push_back(rod({-kEnd, kTop, z}, {kEnd, kTop, z}, 0.03));
        for (const double x : {-kEnd, kEnd}) bars.push_back(rod({x, 0.1, z}, {x, kTop, z}, 0.03));
        hanging.push_back(rod(kRadius * kY, {0, kDrop, z}, 0.005));
        hanging.back().relative_density = 1e-3;
    }
    const std::size_t frame = add_structure(scene, "frame", bars);
    scene.bodies[frame].def.user_data = kIron;
    const std::size_t shape = add_shape(scene, "ball", Compound{hanging});
    for (int index = 0; index < kBalls; ++index) {
        const Vec3 pivot{centred(index, kBalls) * (2 * kRadius + kGap), kTop, 0};
        const Quat swing = rotation_about(kZ, index == 0 ? -0.6 : 0);
        const std::size_t ball = add_body(scene, shape, pivot + rotate(swing, -kDrop * kY), swing);
        scene.bodies[ball].material = {.friction = 0, .restitution = 1};
        scene.bodies[ball].def.user_data = kSteel;
        add_joint(scene, frame, ball, HingeJoint{.anchor = pivot, .axis = kZ});
    }
    return scene;
}

}  // namespace cairn::scenes
