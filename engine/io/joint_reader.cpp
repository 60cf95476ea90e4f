#include "io/joint_reader.hpp"

#include "io/key_reader.hpp"

namespace cairn {
namespace {

/// A fixed joint accepts an "axis" and ignores it, because programs that write scenes often give every joint one.
template <class Joint>
constexpr bool kIgnoresAxis = std::is_same_v<Joint, FixedJoint>;

/// The key that says what the joint acts on.
template <class Joint>
constexpr std::string_view kEndsKey = "bodies";
template <>
constexpr std::string_view kEndsKey<GearJoint> = "joints";
template <>
constexpr std::string_view kEndsKey<VehicleJoint> = "body";

template <class Joint>
std::vector<std::string_view> keys_of_joint() {
    std::vector<std::string_view> own{"type", "name", kEndsKey<Joint>};
    if constexpr (requires(Joint joint) { joint.anchor; }) own.emplace_back("anchor");
    if constexpr (requires(Joint joint) { joint.anchor_a; }) own.insert(own.end(), {"anchor_a", "anchor_b"});
    if constexpr (kIgnoresAxis<Joint>) own.emplace_back("axis");
    return keys_of<Joint, JointOptions>(own);
}

}  // namespace

SceneJoint JointReader::read(JsonValue entry) {
    SceneJoint joint{.def = alternative<JointDef>(entry.at("type").index_among("joint type", kJointTypes))};
    std::visit([&](auto& typed) { read(entry, joint, typed); }, joint.def);
    const std::string_view name = name_of(entry);
    joint.name = name;
    joint_names_.add(name);
    return joint;
}

template <class Joint>
void JointReader::read(JsonValue entry, SceneJoint& joint, Joint& typed) const {
    static const std::vector<std::string_view> allowed = keys_of_joint<Joint>();
    entry.allow_keys(allowed);
    const JsonValue ends = entry.at(kEndsKey<Joint>);
    if constexpr (std::is_same_v<Joint, GearJoint>) {
        read_gear_ends(ends, joint);
    } else if constexpr (std::is_same_v<Joint, VehicleJoint>) {
        joint.body_a = body_names_.find(ends);
    } else {
        read_bodies(ends, joint);
    }
    read_keys(entry, typed);
    read_keys(entry, joint.options);
    if constexpr (requires { typed.anchor; }) typed.anchor = anchor(entry, "anchor", joint, joint.body_b.has_value());
    if constexpr (requires { typed.anchor_a; }) {
        typed.anchor_a = anchor(entry, "anchor_a", joint, false);
        typed.anchor_b = anchor(entry, "anchor_b", joint, true);
    }
    if (const auto axis = entry.find("axis"); axis && kIgnoresAxis<Joint>) static_cast<void>(axis->vector());
}

void JointReader::read_bodies(JsonValue list, SceneJoint& joint) const {
    const std::vector<JsonValue> pair = list.elements(2, "two bodies");
    if (pair[0].kind() != JsonKind::Null) joint.body_a = body_names_.find(pair[0]);
    if (pair[1].kind() != JsonKind::Null) joint.body_b = body_names_.find(pair[1]);
    if (joint.body_a == joint.body_b) list.fail("a joint needs two different bodies");
}

void JointReader::read_gear_ends(JsonValue list, SceneJoint& joint) const {
    const std::vector<JsonValue> pair = list.elements(2, "two earlier joints");
    joint.first = joint_names_.find(pair[0]);
    joint.second = joint_names_.find(pair[1]);
}

// Reads the anchor `key`. If it is not given, it is the position of body b or of body a, as `on_b` says. If that end is
// the world, the key is required.
Vec3 JointReader::anchor(JsonValue entry, std::string_view key, const SceneJoint& joint, bool on_b) const {
    const std::optional<std::size_t>& body = on_b ? joint.body_b : joint.body_a;
    if (!body || entry.find(key)) return entry.at(key).vector();
    const std::optional<Pose>& pose = on_b ? joint.options.pose_b : joint.options.pose_a;
    if (pose) return pose->position;
    const std::optional<JsonValue> position = bodies_[*body].find("position");
    return position ? position->vector() : Vec3{};
}

}  // namespace cairn
