#pragma once

#include <array>
#include <cairn/scene.hpp>
#include <span>
#include <vector>

#include "viewer/surface.hpp"

namespace cairn::viewer {

enum class Role {
    Prop,    ///< Moves, or is small.
    Ground,  ///< Matt, with a grid on top.
    Wall,    ///< Like the ground, but it would hide the props, so it may be drawn as glass.
};

/// How a body is drawn.
struct Look {
    std::array<std::uint8_t, 3> colour{};  ///< sRGB
    Role role = Role::Prop;
};

/// The choices that a scene leaves to the viewer.
struct Staging {
    std::vector<Surface> surfaces;  ///< For each of the scene's shapes.
    std::vector<Look> looks;        ///< For each of its bodies.
};

/// `poses` are those at the scene's start.
Staging stage(const Scene& scene, std::span<const RenderPose> poses);

/// What the camera should take in: the bodies that move, and the room that they need to swing.
Bounds action_bounds(const Scene& scene, const Staging& staging, std::span<const RenderPose> poses);

}  // namespace cairn::viewer
