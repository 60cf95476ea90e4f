// The readers of mesh files. Each takes a file's bytes, and its path for messages.
#pragma once

#include <cairn/shape.hpp>
#include <filesystem>
#include <string_view>

namespace cairn {

/// A mesh for each of the file's objects. A file with no faces gives one mesh of its points.
std::vector<Mesh> read_obj(std::string_view text, const std::filesystem::path& file);
/// Reads binary STL and text STL.
Mesh read_stl(std::string_view bytes, const std::filesystem::path& file);

[[nodiscard]] bool is_mesh_format(const std::filesystem::path& file);
/// As read_mesh, but keeps an OBJ file's objects apart, since that is how convex decompositions are saved.
std::vector<Mesh> read_mesh_parts(const std::filesystem::path& file);

void append(Mesh& whole, const Mesh& part);

}  // namespace cairn
