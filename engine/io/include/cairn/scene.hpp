#pragma once

#include <cairn/world.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace cairn {

struct SceneShape {
    std::string name{};  ///< Empty for a shape that was written inside a body.
    Geometry geometry{};
};

struct SceneBody {
    std::string name{};
    std::size_t shape = 0;  ///< An index into Scene::shapes.
    Material material{};
    BodyDef def{};  ///< Its shape handle is not used.
};

struct SceneJoint {
    std::optional<std::size_t> body_a{}, body_b{};  ///< Indices into Scene::bodies. Empty means the world.
    JointDef def{};                                 ///< Its body handles are not used.
};

/// A world as plain data: what a scene file holds.
struct Scene {
    std::string name{};
    std::string file{};  ///< Where it was read from, for messages. Empty for a scene that code made.
    Vec3 gravity{0, -9.81, 0};
    double time_step = 1.0 / 60;
    int steps = 600;  ///< The length of a run.
    bool sleep = true;
    std::vector<SceneShape> shapes{};
    std::vector<SceneBody> bodies{};
    std::vector<SceneJoint> joints{};
};

/// Adds the scene's contents to the world and gives the world its gravity and its sleep setting. Returns the handles of
/// the bodies, in the scene's order.
///
/// If the world refuses something, the error names its place in the scene, and what came before it stays in the world.
std::vector<BodyId> add_scene(World& world, const Scene& scene);

}  // namespace cairn
