// Reads what a scene file says about its bodies and joints beyond their physics.
#pragma once

#include <cairn/scene.hpp>

#include "io/name_index.hpp"
#include "io/shape_reader.hpp"

namespace cairn {

inline constexpr auto kRigKeys = std::to_array<std::string_view>({"actuators", "sites", "visuals", "keyframes"});

/// Reads those keys of the top level into the scene.
void read_rig(JsonValue root, const NameIndex& bodies, const NameIndex& joints, ShapeReader& shapes, Scene& scene);

}  // namespace cairn
