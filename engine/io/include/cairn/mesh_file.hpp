#pragma once

#include <cairn/shape.hpp>
#include <filesystem>

namespace cairn {

/// All the triangles in an .obj, .stl, .gltf or .glb file, in the file's own axes and units. Its vertices also serve as
/// the points of a Hull. Throws cairn::Error, naming the file, the place in it and the cause.
[[nodiscard]] Mesh read_mesh(const std::filesystem::path& file);

}  // namespace cairn
