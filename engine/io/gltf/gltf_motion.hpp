#pragma once

#include <cairn/scene.hpp>

#include "io/affine.hpp"
#include "io/json_value.hpp"
#include "io/mass_part.hpp"
#include "io/warnings.hpp"

namespace cairn {

/// Kinematic if the `motion` object says so, or if its mass and its inertia are both infinite. Otherwise dynamic.
Motion motion_kind(JsonValue motion);

/// Reads a node's `motion` into the body: its velocities, mass, inertia and gravity scale. `solid` is the mass of the
/// body's shape at the default density, and `node` is the node's transform in the world. Returns the body's mass
/// properties in its own frame, with a mass of 0 if it is kinematic.
MassPart read_motion(JsonValue motion, const AffineParts& node, const MassPart& solid, BodyDef& body,
                     const std::string& subject, Warnings& warnings);

}  // namespace cairn
