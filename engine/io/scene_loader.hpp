#pragma once

#include <array>
#include <cairn/scene.hpp>
#include <map>
#include <utility>

namespace cairn {

/// Adds a scene to a world piece by piece. If the world refuses one, the error names its place in the scene.
class SceneLoader {
public:
    /// It takes the settings and the shapes from `scene`, which may gain shapes as the bodies come.
    SceneLoader(World& world, const Scene& scene) : world_(world), scene_(scene) {}

    void add(const SceneBody& body);
    /// Joints come after the bodies.
    void add(const SceneJoint& joint);
    /// Adds the shapes that no body used, and gives the world the scene's settings.
    void finish();

    std::vector<BodyId> bodies;
    std::vector<JointId> joints;

private:
    /// A key with a strict order even if the material holds a NaN.
    using MaterialBits = std::array<std::uint64_t, sizeof(Material) / sizeof(std::uint64_t)>;

    template <class Place, class Work>
    void blame(const Place& place, const Work& work) const;
    void add_geometry(std::size_t index, bool for_a_body);
    ShapeId shape_with(std::size_t geometry, const Material& material);
    [[nodiscard]] JointDef with_handles(const SceneJoint& joint) const;
    [[nodiscard]] BodyId handle_of(std::optional<std::size_t> body) const;

    World& world_;
    const Scene& scene_;
    std::vector<ShapeId> geometries_;
    std::map<std::pair<std::size_t, MaterialBits>, ShapeId> variants_;
};

}  // namespace cairn
