#pragma once

#include <cairn/scene.hpp>

#include "io/affine.hpp"
#include "io/json_value.hpp"
#include "io/lumps.hpp"
#include "io/warnings.hpp"

namespace cairn {

/// Kinematic if it says so, or if its mass and its inertia are both infinite.
Motion motion_kind(JsonValue motion);

/// Gives a body that has its shape the rest of a node's `motion`. `solid` is that shape's lump, and `node` is the
/// node's place in the world. Returns the body's lump in its own frame, with no mass if it is kinematic.
Lump read_motion(JsonValue motion, const AffineParts& node, const Lump& solid, BodyDef& body,
                 const std::string& subject, Warnings& warnings);

}  // namespace cairn
