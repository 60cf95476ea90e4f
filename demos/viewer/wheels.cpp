#include "viewer/wheels.hpp"

#include <algorithm>
#include <map>

namespace cairn::viewer {
namespace {

constexpr Srgb kTyreColour{52, 54, 60};
constexpr Srgb kHubColour{196, 202, 212};

/// The bar across the hub shows it turning.
Surface wheel_surface(const Wheel& wheel, int segments) {
    // A wheel that is cast as a ray may have no width.
    const double half_width = std::max(wheel.width / 2, wheel.radius / 20);
    Surface surface;
    add_painted(surface, Cylinder{wheel.radius, half_width}, {}, kTyreColour, segments);
    add_painted(surface, Cylinder{0.55 * wheel.radius, 1.05 * half_width}, {}, kHubColour, segments);
    add_painted(surface, Box{{0.55 * wheel.radius, 1.1 * half_width, 0.1 * wheel.radius}}, {}, kTyreColour, segments);
    return surface;
}

RenderPose to_render_pose(const Pose& pose) {
    const glm::vec3 position = to_glm(pose.position);
    const auto [x, y, z, w] = pose.rotation;
    return {{position.x, position.y, position.z},
            {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)}};
}

}  // namespace

void stage_wheels(Staging& staging, const Scene& scene, int segments) {
    std::map<std::pair<double, double>, int> surfaces;
    for (const SceneJoint& joint : scene.joints) {
        const auto* vehicle = std::get_if<VehicleJoint>(&joint.def);
        if (!vehicle) continue;
        for (const Wheel& wheel : vehicle->wheels) {
            const auto [found, is_new] =
                surfaces.try_emplace({wheel.radius, wheel.width}, static_cast<int>(staging.surfaces.size()));
            if (is_new) staging.surfaces.push_back(wheel_surface(wheel, segments));
            staging.wheels.push_back({.surface = found->second});
        }
    }
}

std::vector<RenderPose> wheel_poses(const World& world, const Scene& scene, std::span<const JointId> joints,
                                    std::span<const BodyId> bodies) {
    std::vector<RenderPose> poses;
    std::vector<JointId> shown;
    std::vector<std::size_t> first_wheels;
    for (std::size_t index = 0; index < std::min(joints.size(), scene.joints.size()); ++index) {
        const SceneJoint& joint = scene.joints[index];
        const auto* vehicle = std::get_if<VehicleJoint>(&joint.def);
        if (!vehicle) continue;
        if (world.contains(joints[index]) && world.definition(bodies[*joint.body_a]).enabled) {
            shown.push_back(joints[index]);
            first_wheels.push_back(poses.size());
        }
        poses.insert(poses.end(), vehicle->wheels.size(), {.rotation = {}});
    }
    if (shown.empty()) return poses;
    const std::vector<VehicleState> states = world.vehicle_states(shown);
    for (std::size_t vehicle = 0; vehicle < states.size(); ++vehicle) {
        std::size_t slot = first_wheels[vehicle];
        for (const WheelState& wheel : states[vehicle].wheels) poses[slot++] = to_render_pose(wheel.pose);
    }
    return poses;
}

}  // namespace cairn::viewer
