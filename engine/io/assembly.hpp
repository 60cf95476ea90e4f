// What both importers do to put a scene together.
#pragma once

#include <cairn/scene.hpp>

namespace cairn {

/// Gives the body a new shape of these parts, and the material of the first. One part at the origin needs no compound.
void set_shape(Scene& scene, SceneBody& body, std::vector<Child> parts);

/// For a body with nothing to collide with: a small ball that touches nothing.
void set_ghost_shape(Scene& scene, SceneBody& body);

/// A plane at height 0, or under the lowest body that collides if that is lower.
void add_floor(Scene& scene);

}  // namespace cairn
