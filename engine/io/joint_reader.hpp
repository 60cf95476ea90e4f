#pragma once

#include <cairn/scene.hpp>

#include "io/json_value.hpp"

namespace cairn {

/// Reads the `joints` array of a scene file whose bodies have been read.
std::vector<SceneJoint> read_joints(JsonValue joints, const std::vector<SceneBody>& bodies);

}  // namespace cairn
