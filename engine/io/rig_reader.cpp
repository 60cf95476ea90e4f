#include "io/rig_reader.hpp"

#include "io/key_reader.hpp"

namespace cairn {
namespace {

/// Reads the keys of Item's table. The entry may also have those in `others`, which are left to the caller.
template <class Item>
Item read_item(JsonValue entry, std::vector<std::string_view> others) {
    entry.allow_keys(keys_of<Item>(std::move(others)));
    Item item;
    read_keys(entry, item);
    return item;
}

SceneActuator read_actuator(JsonValue entry, const NameIndex& joints) {
    auto actuator = read_item<SceneActuator>(entry, {"joints"});
    for (const JsonValue each : entry.at("joints").elements()) {
        auto& transmission = actuator.joints.emplace_back(read_item<Transmission>(each, {"joint"}));
        transmission.joint = joints.find(each.at("joint"));
    }
    return actuator;
}

SceneSite read_site(JsonValue entry, const NameIndex& bodies) {
    auto site = read_item<SceneSite>(entry, {"body"});
    if (const JsonValue body = entry.at("body"); body.kind() != JsonKind::Null) site.body = bodies.find(body);
    return site;
}

SceneVisual read_visual(JsonValue entry, const NameIndex& bodies, ShapeReader& shapes) {
    auto visual = read_item<SceneVisual>(entry, {"body", "shape"});
    visual.body = bodies.find(entry.at("body"));
    visual.shape = shapes.index_of(entry.at("shape"));
    const auto [red, green, blue] = visual.colour;
    if (std::min({red, green, blue}) < 0 || std::max({red, green, blue}) > 1)
        entry.at("colour").fail("red, green and blue must each be from 0 to 1");
    return visual;
}

Keyframe read_keyframe(JsonValue entry, const NameIndex& bodies, const NameIndex& joints, std::size_t actuators) {
    auto keyframe = read_item<Keyframe>(entry, {"bodies", "joints"});
    for (const JsonValue each : entry.elements_of("bodies")) {
        const auto state = read_item<BodyState>(each, {"body"});
        keyframe.bodies.push_back({bodies.find(each.at("body")), state});
    }
    for (const JsonValue each : entry.elements_of("joints")) {
        auto& joint = keyframe.joints.emplace_back(read_item<KeyframeJoint>(each, {"joint"}));
        joint.joint = joints.find(each.at("joint"));
    }
    if (!keyframe.controls.empty() && keyframe.controls.size() != actuators) {
        entry.at("controls")
            .fail("no match between these " + std::to_string(keyframe.controls.size()) + " and the scene's " +
                  std::to_string(actuators) + " actuators; give one for each");
    }
    return keyframe;
}

}  // namespace

void read_rig(JsonValue root, const NameIndex& bodies, const NameIndex& joints, ShapeReader& shapes, Scene& scene) {
    for (const JsonValue entry : root.elements_of("actuators")) scene.actuators.push_back(read_actuator(entry, joints));
    for (const JsonValue entry : root.elements_of("sites")) scene.sites.push_back(read_site(entry, bodies));
    for (const JsonValue entry : root.elements_of("visuals"))
        scene.visuals.push_back(read_visual(entry, bodies, shapes));
    for (const JsonValue entry : root.elements_of("keyframes"))
        scene.keyframes.push_back(read_keyframe(entry, bodies, joints, scene.actuators.size()));
}

}  // namespace cairn
