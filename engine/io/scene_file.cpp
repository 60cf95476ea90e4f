#include <cairn/error.hpp>
#include <cairn/scene_file.hpp>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "io/joint_reader.hpp"
#include "io/json_value.hpp"
#include "io/shape_reader.hpp"

namespace cairn {
namespace {

/// Room for over ten million bodies. It keeps a file that is no scene at all from filling the memory.
constexpr std::uintmax_t kLargestFile = std::uintmax_t{4} << 30;

constexpr auto kMotions = std::to_array<std::pair<std::string_view, Motion>>({
    {"dynamic", Motion::Dynamic},
    {"static", Motion::Static},
    {"kinematic", Motion::Kinematic},
});

void check_version(JsonValue version) {
    const int number = version.count();
    if (number == 0) version.fail("versions start at 1");
    if (number > kSceneVersion) {
        version.fail("this file has version " + std::to_string(number) + ", and this Cairn reads up to " +
                     std::to_string(kSceneVersion) + "; use a newer Cairn");
    }
}

Material read_material(JsonValue body) {
    Material material;
    if (const auto value = body.find("friction")) material.friction = value->number();
    if (const auto value = body.find("restitution")) material.restitution = value->number();
    if (const auto value = body.find("rolling_resistance")) material.rolling_resistance = value->number();
    return material;
}

BodyDef read_body_def(JsonValue body) {
    if (body.find("density") && body.find("mass")) body.fail(R"(give "density" or "mass", not both)");
    BodyDef def;
    if (const auto value = body.find("position")) def.position = value->vector();
    if (const auto value = body.find("rotation")) def.rotation = value->quaternion();
    if (const auto value = body.find("motion")) def.motion = value->choice("motion", kMotions);
    if (const auto value = body.find("density")) def.density = value->number();
    if (const auto value = body.find("mass")) def.mass = value->number();
    if (const auto value = body.find("velocity")) def.velocity = value->vector();
    if (const auto value = body.find("angular_velocity")) def.angular_velocity = value->vector();
    if (const auto value = body.find("linear_damping")) def.linear_damping = value->number();
    if (const auto value = body.find("angular_damping")) def.angular_damping = value->number();
    if (const auto value = body.find("surface_velocity")) def.surface_velocity = value->vector();
    return def;
}

std::vector<SceneBody> read_bodies(JsonValue bodies, ShapeReader& shapes) {
    const std::vector<JsonValue> list = bodies.elements();
    std::vector<SceneBody> found;
    found.reserve(list.size());
    for (const JsonValue body : list) {
        body.allow_keys({"shape", "name", "position", "rotation", "motion", "density", "mass", "velocity",
                         "angular_velocity", "friction", "restitution", "rolling_resistance", "linear_damping",
                         "angular_damping", "surface_velocity"});
        const std::optional<JsonValue> name = body.find("name");
        found.push_back({.name = name ? name->string() : std::string(),
                         .shape = shapes.index_of(body.at("shape")),
                         .material = read_material(body),
                         .def = read_body_def(body)});
    }
    return found;
}

Error cannot_read(const std::filesystem::path& file, const std::string& cause) {
    return {Error::Kind::BadInput, file.string() + ": cannot be read: " + cause};
}

}  // namespace

Scene read_scene(std::istream& text, const std::filesystem::path& file) {
    const JsonDocument document = parse_json(text, file.string());
    const JsonValue root(document);
    // A newer file may have keys that are unknown here, and its version is then the fault to report.
    if (const auto version = root.find("version")) check_version(*version);
    root.allow_keys({"version", "name", "gravity", "time_step", "steps", "sleep", "shapes", "bodies", "joints"});

    Scene scene{.name = file.stem().string(), .file = file.string()};
    if (const auto value = root.find("name")) scene.name = value->string();
    if (const auto value = root.find("gravity")) scene.gravity = value->vector();
    if (const auto value = root.find("time_step")) scene.time_step = value->number();
    if (scene.time_step <= 0) root.at("time_step").fail_as_not("a time above 0");
    if (const auto value = root.find("steps")) scene.steps = value->count();
    if (const auto value = root.find("sleep")) scene.sleep = value->boolean();

    ShapeReader shapes(scene.shapes);
    if (const auto value = root.find("shapes")) shapes.read_named(*value);
    scene.bodies = read_bodies(root.at("bodies"), shapes);
    if (const auto value = root.find("joints")) scene.joints = read_joints(*value, scene.bodies);
    return scene;
}

Scene read_scene(const std::filesystem::path& file) {
    std::ifstream text(file, std::ios::binary);
    if (!text) throw cannot_read(file, std::generic_category().message(errno));
    try {
        if (is_regular_file(file) && file_size(file) > kLargestFile) {
            throw cannot_read(file, "a scene file may be " + std::to_string(kLargestFile >> 30) + " GiB at most");
        }
        return read_scene(text, file);
    } catch (const std::system_error& cause) {
        throw cannot_read(file, cause.code().message());
    }
}

}  // namespace cairn
