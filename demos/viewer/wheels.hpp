// A vehicle's wheels are casts and not bodies, so they have poses and looks of their own.
#pragma once

#include <cairn/scene.hpp>
#include <span>
#include <vector>

#include "viewer/staging.hpp"

namespace cairn::viewer {

/// Adds a look for each wheel of each of the scene's vehicles, in order. Wheels of one size share a surface.
void stage_wheels(Staging& staging, const Scene& scene, int segments);

/// In the same order. `joints` and `bodies` are the handles of the scene's. Where a vehicle is gone or its chassis is
/// disabled, the rotation is all zeros.
std::vector<RenderPose> wheel_poses(const World& world, const Scene& scene, std::span<const JointId> joints,
                                    std::span<const BodyId> bodies);

}  // namespace cairn::viewer
