#pragma once

#include <array>
#include <cairn/actuators.hpp>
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
    /// Adds the shapes that nothing used, and gives the world the scene's settings and the actuators' first controls.
    Actuators finish();

    std::vector<BodyId> bodies;
    std::vector<JointId> joints;

private:
    /// A material's bits, as a map's key. Its doubles would have no strict order if one were a NaN.
    using MaterialBits = std::array<std::uint64_t, 9>;

    /// Calls work(). If that throws an Error of kind BadInput, the file's name and location() are put in front of the
    /// message.
    template <class Location, class Work>
    void with_location(const Location& location, const Work& work) const;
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
