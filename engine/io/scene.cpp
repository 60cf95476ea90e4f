#include <cairn/scene.hpp>

#include "api/transaction.hpp"
#include "checks/memory.hpp"
#include "io/scene_loader.hpp"

namespace cairn {

std::vector<BodyId> add_scene(World& world, const Scene& scene, std::vector<JointId>* joints) {
    const Transaction transaction(world);
    return check::memory({" for a scene of ", scene.bodies.size(), " bodies"}, [&] {
        SceneLoader loader(world, scene);
        loader.bodies.reserve(scene.bodies.size());
        for (const SceneBody& body : scene.bodies) loader.add(body);
        for (const SceneJoint& joint : scene.joints) loader.add(joint);
        loader.finish();
        if (joints != nullptr) *joints = std::move(loader.joints);
        return std::move(loader.bodies);
    });
}

Scene without_labels(Scene scene) {
    scene.name.clear();
    for (SceneShape& shape : scene.shapes) shape.name.clear();
    for (SceneBody& body : scene.bodies) body.name.clear();
    for (SceneJoint& joint : scene.joints) joint.name.clear();
    scene.expect = {};
    return scene;
}

}  // namespace cairn
