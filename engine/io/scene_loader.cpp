#include "io/scene_loader.hpp"

#include <algorithm>
#include <bit>
#include <cairn/error.hpp>
#include <cairn/messages.hpp>

#include "api/transaction.hpp"
#include "checks/memory.hpp"

namespace cairn {
namespace {

void check_index(const char* what, std::size_t index, std::size_t size) {
    if (index < size) return;
    throw Error(Error::Kind::BadInput, "the scene has no " + std::string(what) + ' ' + std::to_string(index));
}

/// An entry's location as a scene file's errors give it, such as `bodies[3] ("door")`.
std::string location_in(const char* list, std::size_t index, const std::string& name = {}) {
    return list + ('[' + std::to_string(index) + ']') + (name.empty() ? name : " (" + in_quotes(name) + ')');
}

}  // namespace

template <class Location, class Work>
void SceneLoader::with_location(const Location& location, const Work& work) const {
    try {
        work();
    } catch (const Error& error) {
        if (error.kind() != Error::Kind::BadInput) throw;
        const auto prefix = [](const std::string& part) { return part.empty() ? part : part + ": "; };
        throw Error(error.kind(),
                    prefix(scene_.file.empty() ? scene_.name : scene_.file) + prefix(location()) + error.what());
    }
}

// A shape is added to the world when a body first uses it, so the order of a file's shapes does not affect the result.
void SceneLoader::add(const SceneBody& body) {
    const auto location = [&] { return location_in("bodies", bodies.size(), body.name); };
    with_location(location, [&] { check_index("shape", body.shape, scene_.shapes.size()); });
    add_geometry(body.shape, true);
    with_location(location, [&] {
        BodyDef def = body.def;
        def.shape = shape_with(body.shape, body.material);
        bodies.push_back(world_.add_body(def));
    });
}

void SceneLoader::add(const SceneJoint& joint) {
    with_location([&] { return location_in("joints", joints.size(), joint.name); },
                  [&] { joints.push_back(world_.add_joint(with_handles(joint), joint.options)); });
}

Actuators SceneLoader::finish() {
    std::vector<bool> is_drawn(scene_.shapes.size());
    for (std::size_t index = 0; index < scene_.visuals.size(); ++index) {
        const SceneVisual& visual = scene_.visuals[index];
        with_location([&] { return location_in("visuals", index); },
                      [&] {
                          check_index("body", visual.body, bodies.size());
                          check_index("shape", visual.shape, scene_.shapes.size());
                      });
        is_drawn[visual.shape] = true;
    }
    for (std::size_t index = 0; index < scene_.shapes.size(); ++index) {
        if (!is_drawn[index]) add_geometry(index, false);
    }

    Settings settings = world_.settings();
    settings.gravity = scene_.gravity;
    settings.sleep = scene_.sleep;
    settings.hit_speed = scene_.hit_speed;
    if (settings.substeps == 0) settings.substeps = scene_.substeps;
    Actuators actuators;
    with_location([] { return std::string(); },
                  [&] {
                      actuators = Actuators(scene_.actuators, world_, joints);
                      actuators.apply(world_, joints, actuators.first_controls());
                      world_.set_settings(settings);
                  });
    return actuators;
}

// Adds a scene's shape to the world, unless it is there. It gets the default material, so that an error here is the
// geometry's. shape_with() applies a body's material, and an error there is the body's.
void SceneLoader::add_geometry(std::size_t index, bool for_a_body) {
    geometries_.resize(scene_.shapes.size());
    if (geometries_[index]) return;
    const SceneShape& shape = scene_.shapes[index];
    const bool in_place = for_a_body && shape.name.empty();
    with_location([&] { return in_place ? location_in("bodies", bodies.size()) + ".shape" : "shapes." + shape.name; },
                  [&] { geometries_[index] = world_.add_shape(shape.geometry); });
}

ShapeId SceneLoader::shape_with(std::size_t geometry, const Material& material) {
    if (material == Material{}) return geometries_[geometry];
    const auto& [friction, restitution, rolling_resistance, priority, at_rest, friction_rule, restitution_rule, id] =
        material;
    const std::array numbers{friction,
                             restitution,
                             rolling_resistance,
                             double(priority),
                             double(at_rest.has_value()),
                             at_rest.value_or(0),
                             double(friction_rule),
                             double(restitution_rule),
                             double(id)};
    ShapeId& shape = variants_[{geometry, std::bit_cast<MaterialBits>(numbers)}];
    if (!shape) shape = world_.add_shape(geometries_[geometry], material);
    return shape;
}

JointDef SceneLoader::with_handles(const SceneJoint& joint) const {
    JointDef def = joint.def;
    std::visit(
        [&](auto& typed) {
            if constexpr (requires { typed.body_a; }) {
                typed.body_a = handle_of(joint.body_a);
                typed.body_b = handle_of(joint.body_b);
            } else if constexpr (requires { typed.chassis; }) {
                typed.chassis = handle_of(joint.body_a);
            } else {
                check_index("earlier joint", std::max(joint.first, joint.second), joints.size());
                typed.first = joints[joint.first];
                typed.second = joints[joint.second];
            }
        },
        def);
    return def;
}

BodyId SceneLoader::handle_of(std::optional<std::size_t> body) const {
    if (!body) return {};
    check_index("body", *body, bodies.size());
    return bodies[*body];
}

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
    for (SceneActuator& actuator : scene.actuators) actuator.name.clear();
    scene.expect = {};
    scene.sites.clear();
    scene.visuals.clear();
    scene.keyframes.clear();
    return scene;
}

}  // namespace cairn
