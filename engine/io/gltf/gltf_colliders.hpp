#pragma once

#include <cairn/scene.hpp>
#include <unordered_map>

#include "io/gltf/gltf_filters.hpp"
#include "io/gltf/gltf_meshes.hpp"
#include "io/warnings.hpp"

namespace cairn {

/// A node's `collider` or `trigger`.
struct GltfCollider {
    std::size_t node = 0;
    JsonValue json;
};

/// Turns colliders into the shapes, materials and layers of bodies.
class GltfColliders {
public:
    GltfColliders(GltfFile& file, Scene& scene, Warnings& warnings);

    /// Gives the body the shape, the material and the layers of these colliders. `frame` is the node whose pose the
    /// body has. Returns false if none of the colliders can be used.
    bool assign_shape(SceneBody& body, std::size_t frame, std::span<const GltfCollider> colliders);

private:
    /// The transform from a collider's `node` to the frame of the body at the node `frame`.
    [[nodiscard]] Affine placement(std::size_t frame, std::size_t node) const;
    std::optional<Child> read_part(const GltfCollider& collider, const Affine& transform, const BodyDef& body);
    std::optional<Geometry> read_implicit(JsonValue shape, bool is_static, const std::string& subject);
    Material read_material(JsonValue collider);
    [[nodiscard]] CollisionFilter filter_of(const GltfCollider& collider) const;

    GltfFile& file_;
    Scene& scene_;
    Warnings& warnings_;
    GltfMeshes meshes_;
    GltfList shapes_, materials_, filters_;
    std::vector<CollisionFilter> filter_bits_;  ///< For each of `filters_`.
    /// The shape's index and the material for each set of colliders seen so far, so that equal bodies share a shape.
    std::unordered_map<std::string, std::pair<std::size_t, Material>> shape_cache_;
};

}  // namespace cairn
