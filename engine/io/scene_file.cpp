#include <cairn/scene_file.hpp>
#include <system_error>

#include "checks/checks.hpp"
#include "io/finder.hpp"
#include "io/input_file.hpp"
#include "io/joint_reader.hpp"
#include "io/key_reader.hpp"
#include "io/shape_reader.hpp"

namespace cairn {
namespace {

/// Room for over ten million bodies. It keeps a file that is no scene at all from filling the memory.
constexpr int kMostGibibytes = 4;

void check_version(JsonValue version) {
    const int number = version.count();
    if (number == 0) version.fail("versions start at 1");
    if (number > kSceneVersion) {
        version.fail("this file has version " + std::to_string(number) + ", and this Cairn reads up to " +
                     std::to_string(kSceneVersion) + "; use a newer Cairn");
    }
}

std::vector<SceneBody> read_bodies(JsonValue bodies, ShapeReader& shapes) {
    const std::vector<std::string_view> allowed = keys_of<BodyDef, Material>({"shape", "name"});
    const std::vector<JsonValue> list = bodies.elements();
    std::vector<SceneBody> found;
    found.reserve(list.size());
    for (const JsonValue entry : list) {
        entry.allow_keys(allowed);
        if (entry.find("density") && entry.find("mass")) entry.fail(R"(give "density" or "mass", not both)");
        SceneBody& body = found.emplace_back();
        if (const auto name = entry.find("name")) body.name = name->string();
        body.shape = shapes.index_of(entry.at("shape"));
        read_keys(entry, body.def);
        read_keys(entry, body.material);
    }
    return found;
}

EndRegion read_region(JsonValue entry, const Finder& bodies) {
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

Expectations read_expectations(JsonValue value, const std::vector<SceneBody>& bodies) {
    value.allow_keys(keys_of<Expectations>({"ends_in"}));
    Expectations expect;
    read_keys(value, expect);
    if (expect.baseline_every == 0) value.at("baseline_every").fail_as_not("a count from 1 up");
    if (const auto gap = value.find("max_joint_gap")) require_not_negative(*gap);
    if (const auto tolerance = value.find("tolerance")) {
        for (const JsonValue bound : tolerance->members()) require_not_negative(bound);
    }

    Finder finder("body", "bodies");
    for (const SceneBody& body : bodies) finder.add(body.name);
    for (const JsonValue entry : value.elements_of("ends_in")) expect.ends_in.push_back(read_region(entry, finder));
    return expect;
}

Scene parse_scene(std::istream& text, const std::filesystem::path& file) {
    const JsonDocument document = parse_json(text, file.string());
    const JsonValue root(document);
    // A newer file may have keys that are unknown here, and its version is then the fault to report.
    if (const auto version = root.find("version")) check_version(*version);
    root.allow_keys(keys_of<Scene>({"$schema", "version", "name", "shapes", "bodies", "joints", "expect"}));

    Scene scene{.name = file.stem().string(), .file = file.string()};
    if (const auto value = root.find("name")) scene.name = value->string();
    read_keys(root, scene);
    scene.time_step = root.blamed_for([&] { return check::time_step(scene.time_step); });

    ShapeReader shapes(scene.shapes, file);
    if (const auto value = root.find("shapes")) shapes.read_named(*value);
    scene.bodies = read_bodies(root.at("bodies"), shapes);
    if (const auto value = root.find("joints")) scene.joints = read_joints(*value, scene.bodies);
    if (const auto value = root.find("expect")) scene.expect = read_expectations(*value, scene.bodies);
    return scene;
}

}  // namespace

Scene read_scene(std::istream& text, const std::filesystem::path& file) {
    return reading(file, [&] { return parse_scene(text, file); });
}

Scene read_scene(const std::filesystem::path& file) {
    return reading(file, [&] {
        std::ifstream text = open_file(file, kMostGibibytes);
        try {
            return parse_scene(text, file);
        } catch (const std::system_error& cause) {
            refuse_file(file.string(), "cannot be read: " + cause.code().message());
        }
    });
}

}  // namespace cairn
