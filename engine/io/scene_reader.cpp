#include "io/scene_reader.hpp"

#include <cairn/scene_file.hpp>

#include "checks/checks.hpp"
#include "io/joint_reader.hpp"
#include "io/key_reader.hpp"
#include "io/rig_reader.hpp"

namespace cairn {
namespace {

void check_version(JsonValue version) {
    const int number = version.count();
    if (number == 0) version.fail("versions start at 1");
    if (number > kSceneVersion) {
        version.fail("this file has version " + std::to_string(number) + ", and this Cairn reads up to " +
                     std::to_string(kSceneVersion) + "; use a newer Cairn");
    }
}

NameIndex names_in(std::span<const JsonValue> entries, NameIndex names) {
    names.reserve(entries.size());
    for (const JsonValue entry : entries) names.add(name_of(entry));
    return names;
}

EndRegion read_region(JsonValue entry, const NameIndex& bodies) {
    entry.allow_keys(keys_of<EndRegion>({"body"}));
    EndRegion region{.body = bodies.find(entry.at("body"))};
    read_keys(entry, region);
    const auto& [body, low, high] = region;
    if (low.x > high.x || low.y > high.y || low.z > high.z) entry.fail(R"("low" is above "high" along some axis)");
    return region;
}

void require_not_negative(JsonValue bound) {
    if (bound.kind() == JsonKind::Number && bound.number() < 0) bound.fail_as_not("a number from 0 up");
}

Expectations read_expectations(JsonValue value, const NameIndex& bodies) {
    value.allow_keys(keys_of<Expectations>({"ends_in"}));
    Expectations expect;
    read_keys(value, expect);
    if (expect.baseline_every == 0) value.at("baseline_every").fail_as_not("a count from 1 up");
    if (const auto gap = value.find("max_joint_gap")) require_not_negative(*gap);
    if (const auto gain = value.find("max_energy_gain")) require_not_negative(*gain);
    if (const auto tolerance = value.find("tolerance")) {
        for (const JsonValue bound : tolerance->members()) require_not_negative(bound);
    }
    for (const JsonValue entry : value.elements_of("ends_in")) expect.ends_in.push_back(read_region(entry, bodies));
    return expect;
}

}  // namespace

SceneReader::SceneReader(std::istream& text, const std::filesystem::path& file, Scene& scene)
    : document_(parse_json(text, file.string())), scene_(scene), shapes_(scene.shapes, file) {
    // A newer file may have keys that are unknown here, and its version is then the fault to report.
    if (const auto version = root_.find("version")) check_version(*version);
    root_.allow_keys(keys_of<Scene>({"$schema", "version", "name", "shapes", "bodies", "joints", "expect", "actuators",
                                     "sites", "visuals", "keyframes"}));

    scene.file = file.string();
    const std::optional<JsonValue> name = root_.find("name");
    scene.name = name ? std::string(name->string()) : file.stem().string();
    read_keys(root_, scene);
    scene.time_step = root_.with_location([&] { return check::time_step(scene.time_step); });

    if (const auto value = root_.find("shapes")) shapes_.read_named(*value);
    bodies_ = root_.at("bodies").elements();
    joints_ = root_.elements_of("joints");
}

void SceneReader::read(const std::function<void(SceneBody&&)>& take_body,
                       const std::function<void(SceneJoint&&)>& take_joint) {
    for (const JsonValue entry : bodies_) take_body(read_body(entry));
    const std::optional<JsonValue> expect = root_.find("expect");
    const bool has_rig =
        std::ranges::any_of(kRigKeys, [&](std::string_view key) { return root_.find(key).has_value(); });
    if (joints_.empty() && !expect && !has_rig) return;

    const NameIndex names = names_in(bodies_, {"body", "bodies"});
    JointReader reader(bodies_, names);
    for (const JsonValue entry : joints_) take_joint(reader.read(entry));
    if (expect) scene_.expect = read_expectations(*expect, names);
    if (has_rig) read_rig(root_, names, names_in(joints_, {"joint", "joints"}), shapes_, scene_);
}

SceneBody SceneReader::read_body(JsonValue entry) {
    static const std::vector<std::string_view> allowed = keys_of<BodyDef, Material>({"shape", "name"});
    entry.allow_keys(allowed);
    if (entry.find("density") && entry.find("mass")) entry.fail(R"(give "density" or "mass", not both)");
    SceneBody body{.name = std::string(name_of(entry)), .shape = shapes_.index_of(entry.at("shape"))};
    read_keys(entry, body.def);
    read_keys(entry, body.material);
    return body;
}

}  // namespace cairn
