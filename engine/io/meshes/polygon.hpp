#pragma once

#include <cairn/shape.hpp>
#include <cstddef>

namespace cairn {

/// Splitting a concave polygon takes time that grows with the cube of its corners, at worst.
inline constexpr std::size_t kMostConcaveCorners = 1024;

/// Adds triangles that cover a polygon of the mesh's vertices, which may be concave. Adds none and returns false if it
/// is concave and too large.
[[nodiscard]] bool add_polygon(Mesh& mesh, std::vector<std::uint32_t> corners);

}  // namespace cairn
