#pragma once

#include <cairn/scene.hpp>
#include <span>
#include <vector>

#include "viewer/colour.hpp"
#include "viewer/surface.hpp"

namespace cairn::viewer {

enum class Role {
    Prop,    ///< Moves, or is small.
    Ground,  ///< Matt, with a grid on top.
    Wall,    ///< Like the ground, but it would hide the props, so it may be drawn as glass.
    Fluid,   ///< Translucent, and casts no shadow.
};

/// How a body is drawn.
struct Look {
    int surface = 0;
    Srgb colour{};
    Role role = Role::Prop;
    bool moves = true;
    glm::vec3 belt_velocity{0};  ///< A conveyor's, in its own frame. Or a fluid's current, in the world's.
    float opacity = 1;           ///< Of a fluid.
};

/// The choices that a scene leaves to the viewer.
struct Staging {
    std::vector<Surface> surfaces;
    std::vector<Look> looks;               ///< By a body's index. Every slot that a shot may take has a ball's.
    std::vector<Look> wheels;              ///< Of all the vehicles, in the order of Frame::wheels.
    std::vector<SceneActuator> actuators;  ///< Each gets a slider.
    Bounds action;                         ///< At the start.
    float land_size = 0;  ///< The diagonal of the static meshes and height fields, which haze must not hide.
};

/// The world holds the scene, at its start.
Staging stage(const Scene& scene, const World& world, double ball_radius);

/// What the camera should take in: the bodies that move, and the room that they need to swing. `bodies` starts
/// with those of the scene.
Bounds action_bounds(const Scene& scene, std::span<const BodyId> bodies, const Staging& staging,
                     std::span<const RenderPose> poses);

}  // namespace cairn::viewer
