// The bounding volume hierarchy over the parts of one mesh or compound (the mid phase), built once on the host.
#pragma once

#include <vector>

#include "geometry/bounds.hpp"
#include "shapes/cooked_geometry.hpp"

namespace cairn {

/// Puts a mesh's triangles, or a compound's children, in the order of a Tree's leaves. Returns that tree's nodes.
[[nodiscard]] std::vector<Bounds> build_part_tree(CookedGeometry& geometry);

}  // namespace cairn
