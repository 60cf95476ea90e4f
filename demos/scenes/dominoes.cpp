// A run of dominoes that spirals outwards. The first is given a push.
#include "scenes/parts.hpp"

namespace cairn::scenes {

Scene dominoes(int bodies) {
    constexpr Vec3 kHalf{0.04, 0.25, 0.125};
    constexpr double kSpacing = 0.3;
    constexpr double kBetweenTurns = 0.7;
    constexpr double kPush = 3;
    constexpr int kStepsForEach = 10;

    Scene scene{.steps = 120 + kStepsForEach * bodies};
    add_ground(scene);
    const std::size_t shape = add_shape(scene, "domino", Box{kHalf});
    double angle = 0;
    for (int index = 0; index < bodies; ++index) {
        const double radius = 1.2 + kBetweenTurns * angle / (2 * kPi);
        const Quat turn = rotation_about(kY, angle);
        SceneBody& domino = scene.bodies[add_body(scene, shape, rotate(turn, {0, kHalf.y, radius}), turn)];
        domino.material.friction = 0.3;
        angle += kSpacing / radius;
    }
    scene.bodies[0].material.friction = 1;
    scene.bodies[1].def.velocity = kPush * kHalf.y * kX;
    scene.bodies[1].def.angular_velocity = -kPush * kZ;
    return scene;
}

}  // namespace cairn::scenes
