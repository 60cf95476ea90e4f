#include "io/files.hpp"

#include <fstream>
#include <sstream>

namespace cairn::test {
namespace {

template <class Named>
std::size_t index_of(const std::vector<Named>& list, const std::string& name) {
    for (std::size_t index = 0; index < list.size(); ++index) {
        if (list[index].name == name) return index;
    }
    throw std::out_of_range("nothing is named " + name);
}

}  // namespace

std::filesystem::path io_fixture(const std::string& name) {
    return std::filesystem::path(CAIRN_SOURCE_DIR) / "tests/io/fixtures" / name;
}

std::string contents(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return text.str();
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    INFO(from);
    REQUIRE(text.find(from) != std::string::npos);
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string in_utf16(const std::string& text) {
    std::string wide;
    for (const char letter : text) wide += {letter, '\0'};
    return wide;
}

std::string saved(const Scene& scene) {
    std::ostringstream text;
    write_scene(text, scene);
    return text.str();
}

Scene parsed(const std::string& text) {
    std::istringstream stream(text);
    return read_scene(stream, io_fixture("sample.json"));
}

Run::Run(Scene given) : scene(std::move(given)), bodies(add_scene(world, scene, &joints)) {}

Run& Run::step(int steps) {
    for (int count = 0; count < steps; ++count) world.step(scene.time_step);
    return *this;
}

const SceneBody& Run::data(const std::string& body_name) const {
    return scene.bodies[index_of(scene.bodies, body_name)];
}

BodyId Run::body(const std::string& name) const {
    return bodies[index_of(scene.bodies, name)];
}

JointId Run::joint(const std::string& name) const {
    return joints[index_of(scene.joints, name)];
}

}  // namespace cairn::test
