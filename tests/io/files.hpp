// What the tests of readers and importers share.
#pragma once

#include <cairn/cairn.hpp>
#include <cairn/scene_file.hpp>
#include <string>

#include "support/vectors.hpp"
#include "tools/workspace.hpp"

namespace cairn::test {

std::filesystem::path io_fixture(const std::string& name);
std::string contents(const std::filesystem::path& file);
/// Replaces every `from`, of which there must be one.
std::string replaced(std::string text, const std::string& from, const std::string& to);
/// Little-endian, with no byte order mark, from ASCII.
std::string in_utf16(const std::string& text);
std::string saved(const Scene& scene);
/// As if it lay among the fixtures.
Scene parsed(const std::string& text);

/// The bytes of numbers, on a little-endian machine.
template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A scene in a world of its own, on the CPU.
struct Run {
    explicit Run(Scene given);

    Run& step(int steps);
    [[nodiscard]] const SceneBody& data(const std::string& body_name) const;
    [[nodiscard]] BodyId body(const std::string& name) const;
    [[nodiscard]] JointId joint(const std::string& name) const;
    [[nodiscard]] Vec3 position(const std::string& name) const { return world.position(body(name)); }
    [[nodiscard]] double travel(const std::string& name) const { return world.joint_state(joint(name)).position; }

    Scene scene;
    World world{{.device = DeviceKind::Cpu, .threads = 1}};
    std::vector<JointId> joints;
    std::vector<BodyId> bodies;
};

}  // namespace cairn::test
