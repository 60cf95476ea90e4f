#pragma once

#include "io/gltf/gltf_file.hpp"

namespace cairn {

inline constexpr std::string_view kRigidBodies = "KHR_physics_rigid_bodies";
inline constexpr std::string_view kImplicitShapes = "KHR_implicit_shapes";

/// Warns of the extensions that are not read and might matter. Refuses a file that requires one for its physics.
void check_extensions(const GltfFile& file, Warnings& warnings);

}  // namespace cairn
