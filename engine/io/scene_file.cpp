#include <cairn/scene_file.hpp>
#include <system_error>

#include "api/transaction.hpp"
#include "io/file_reading.hpp"
#include "io/scene_loader.hpp"
#include "io/scene_reader.hpp"

namespace cairn {
namespace {

/// Room for over ten million bodies. It keeps a file that is no scene at all from filling the memory.
constexpr int kMostGibibytes = 4;

Scene read_whole(std::istream& text, const std::filesystem::path& file) {
    Scene scene;
    SceneReader reader(text, file, scene);
    scene.bodies.reserve(reader.body_count());
    scene.joints.reserve(reader.joint_count());
    reader.read([&](SceneBody&& body) { scene.bodies.push_back(std::move(body)); },
                [&](SceneJoint&& joint) { scene.joints.push_back(std::move(joint)); });
    return scene;
}

LoadedScene read_into(World& world, std::istream& text, const std::filesystem::path& file) {
    Scene scene;
    SceneReader reader(text, file, scene);
    LoadedScene loaded{.name = scene.name, .time_step = scene.time_step, .steps = scene.steps};

    const Transaction transaction(world);
    SceneLoader loader(world, scene);
    reader.read(
        [&](SceneBody&& body) {
            loader.add(body);
            if (!body.name.empty()) loaded.named_bodies.emplace_back(std::move(body.name), loader.bodies.back());
        },
        [&](SceneJoint&& joint) {
            loader.add(joint);
            if (!joint.name.empty()) loaded.named_joints.emplace_back(std::move(joint.name), loader.joints.back());
        });
    loaded.actuators = loader.finish();
    loaded.sites = std::move(scene.sites);
    loaded.bodies = std::move(loader.bodies);
    loaded.joints = std::move(loader.joints);
    return loaded;
}

/// Calls read(the file's text).
template <class Read>
auto with_text_of(const std::filesystem::path& file, const Read& read) {
    return with_memory_check(file, [&] {
        std::ifstream text = open_file(file, kMostGibibytes);
        try {
            return read(text);
        } catch (const std::system_error& cause) {
            refuse_file(file.string(), "cannot be read: " + cause.code().message());
        }
    });
}

}  // namespace

Scene read_scene(const std::filesystem::path& file) {
    return with_text_of(file, [&](std::istream& text) { return read_whole(text, file); });
}

Scene read_scene(std::istream& text, const std::filesystem::path& file) {
    return with_memory_check(file, [&] { return read_whole(text, file); });
}

LoadedScene load_scene(World& world, const std::filesystem::path& file) {
    return with_text_of(file, [&](std::istream& text) { return read_into(world, text, file); });
}

LoadedScene load_scene(World& world, std::istream& text, const std::filesystem::path& file) {
    return with_memory_check(file, [&] { return read_into(world, text, file); });
}

}  // namespace cairn
