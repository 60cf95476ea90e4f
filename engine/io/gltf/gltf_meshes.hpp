#pragma once

#include "io/copy_budget.hpp"
#include "io/gltf/gltf_file.hpp"

namespace cairn {

/// Reads the triangles of a glTF file's meshes, with their morph targets at the file's weights. Skins are not applied.
class GltfMeshes {
public:
    explicit GltfMeshes(GltfFile& file);

    /// The mesh whose index `reference` holds, in its own frame. If the node `user` has morph weights, they replace the
    /// mesh's.
    Mesh mesh(JsonValue reference, const std::optional<JsonValue>& user = {});
    /// The meshes of a node and all its descendants, merged, in the node's own frame.
    Mesh subtree(std::size_t node);
    /// Every mesh of the default scene, where its node puts it.
    Mesh whole_scene();
    /// Counts memory against the file's budget for shapes. If that runs out, the error names `cause`.
    void spend(JsonValue cause, std::size_t bytes);

private:
    /// Where an accessor's elements are. `bytes` starts at the first, and `component` is the code of their type.
    struct AccessorBytes {
        std::string_view bytes;
        std::size_t stride = 0;
        int component = 0;
    };

    Mesh read_primitive(JsonValue primitive, const std::vector<JsonValue>& weights);
    std::vector<Vec3> read_points(JsonValue reference);
    std::vector<double> read_accessor(JsonValue accessor, std::size_t width);
    AccessorBytes locate(JsonValue source, JsonValue component_type, std::size_t count, std::size_t width);

    GltfFile& file_;
    GltfList meshes_, accessors_, views_;
    CopyBudget budget_;
};

Mesh read_gltf_mesh(std::string_view bytes, const std::filesystem::path& file);

}  // namespace cairn
