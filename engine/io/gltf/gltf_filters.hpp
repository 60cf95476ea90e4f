#pragma once

#include <cairn/body.hpp>
#include <cairn/shape.hpp>

#include "io/gltf/gltf_file.hpp"

namespace cairn {

/// The layers and the mask for each of a file's `collisionFilters`, in their order.
///
/// In KHR_physics_rigid_bodies, a filter accepts a collider only if it accepts every system that the collider is in,
/// whereas a mask accepts a body for any one of its layers. So a layer stands for a whole set of systems, and each
/// collider has one layer. Bit 0 is for the empty set, which every filter accepts.
std::vector<CollisionFilter> read_collision_filters(const GltfList& filters, Warnings& warnings);

}  // namespace cairn
