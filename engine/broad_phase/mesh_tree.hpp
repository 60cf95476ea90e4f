#pragma once

#include <vector>

#include "broad_phase/bounds.hpp"
#include "shapes/collider_view.hpp"

namespace cairn {

/// Puts a mesh's triangles in the order of a Tree's leaves, and returns that tree's nodes.
[[nodiscard]] std::vector<Bounds> build_mesh_tree(std::vector<MeshTriangle<double>>& triangles);

}  // namespace cairn
