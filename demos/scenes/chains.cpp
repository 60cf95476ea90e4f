// Scenes of bodies that hang from ball joints.
#include "scenes/builder.hpp"
#include "scenes/reference.hpp"

namespace cairn::scenes {
namespace {

/// Where everything starts, level.
constexpr double kHangingHeight = 20;
/// Between the centres of two joined bodies.
constexpr double kLinkPitch = 0.5;
constexpr int kBeadsAcross = 32;

void add_net(Scene& scene, std::size_t bead_shape, const Vec3& corner) {
    for (int column = 0; column < kBeadsAcross; ++column) {
        add_static_body(scene, bead_shape, {corner.x + column * kLinkPitch, kHangingHeight, corner.z});
    }
    for (int row = 1; row < kBeadsAcross; ++row) {
        for (int column = 0; column < kBeadsAcross; ++column) {
            const double x = corner.x + column * kLinkPitch;
            const double z = corner.z + row * kLinkPitch;
            const std::size_t bead = add_body(scene, bead_shape, {x, kHangingHeight, z});
            add_joint(scene, bead - kBeadsAcross, bead, BallJoint{.anchor = {x, kHangingHeight, z - kLinkPitch / 2}});
            if (column > 0)
                add_joint(scene, bead - 1, bead, BallJoint{.anchor = {x - kLinkPitch / 2, kHangingHeight, z}});
        }
    }
}

}  // namespace

Scene nets(int bodies) {
    constexpr double kBeadsInNet = kBeadsAcross * kBeadsAcross;
    const Plots plots = lay_out_plots(nearest_count(bodies / kBeadsInNet), 20, 40);
    Scene scene = awake_scene(300);
    const std::size_t bead_shape = add_shape(scene, "bead", Sphere{0.15});
    for (const Vec3& corner : plots.centres) add_net(scene, bead_shape, corner);
    return scene;
}

Scene wrecking_ball(int mass_ratio) {
    constexpr int kLinks = 20;
    constexpr Capsule kLink{.radius = 0.1, .half_height = 0.15};
    constexpr Sphere kBall{.radius = 0.5};
    // Both volumes leave out a factor of π.
    constexpr double kLinkVolume = kLink.radius * kLink.radius * (2 * kLink.half_height + 4 * kLink.radius / 3);
    constexpr double kBallVolume = 4 * kBall.radius * kBall.radius * kBall.radius / 3;

    Scene scene = awake_scene(600);
    const std::size_t link_shape = add_shape(scene, "link", kLink);
    add_static_body(scene, link_shape, {-kLinkPitch / 2, kHangingHeight, 0}, kOnItsSide);
    for (int i = 0; i < kLinks; ++i) {
        const std::size_t link = add_body(scene, link_shape, {(i + 0.5) * kLinkPitch, kHangingHeight, 0}, kOnItsSide);
        add_joint(scene, link - 1, link, BallJoint{.anchor = {i * kLinkPitch, kHangingHeight, 0}});
    }
    const double end = kLinks * kLinkPitch;
    const std::size_t ball = add_body(scene, add_shape(scene, "ball", kBall), {end + kBall.radius, kHangingHeight, 0});
    add_joint(scene, ball - 1, ball, BallJoint{.anchor = {end, kHangingHeight, 0}});
    double& density = scene.bodies[ball].def.density;
    density = rounded(density * mass_ratio * kLinkVolume / kBallVolume, 1);
    return scene;
}

}  // namespace cairn::scenes
