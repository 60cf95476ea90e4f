// libFuzzer's way in to each reader. Any input must be read, or refused with a cairn::Error. CAIRN_FUZZ names the
// reader, and files are written in the working folder. run.sh sets both.
#include <cairn/cairn.hpp>
#include <cairn/import.hpp>
#include <cairn/mesh_file.hpp>
#include <cairn/scene_file.hpp>
#include <cstdlib>
#include <map>
#include <sstream>

#include "records/recording.hpp"
#include "support/sealed.hpp"

namespace cairn::test {
namespace {

const char* written(const char* name, std::string_view input) {
    // Overwriting a file would wait for the disk.
    std::filesystem::remove(name);
    std::ofstream(name, std::ios::binary) << input;
    return name;
}

World make_world(Precision precision = Precision::Float) {
    return World({.device = DeviceKind::Cpu, .precision = precision, .threads = 1, .memory_limit = 64 << 20});
}

std::uint64_t build(const Scene& scene) {
    World world = make_world();
    add_scene(world, scene);
    return world.hash();
}

/// Both ways to load a file must make the same world.
void fuzz_scene(std::string_view input) {
    std::istringstream text{std::string(input)};
    World world = make_world();
    load_scene(world, text, "input.json");
    text.str(std::string(input));
    const Scene scene = read_scene(text, "input.json");
    if (build(scene) != world.hash()) std::abort();
    for (const Keyframe& keyframe : scene.keyframes) build(at_keyframe(scene, keyframe.name));
}

/// The device's arrays are guarded by the checksum alone, so this uses the records and takes no step.
void fuzz_snapshot(std::string_view input) {
    const auto given = std::as_bytes(std::span(input));
    const std::vector<std::byte> bytes = sealed({given.begin(), given.end()});
    World world = make_world(precision_of(bytes));
    world.restore(bytes);
    for (const BodyId body : world.bodies()) {
        world.redefine(body, world.definition(body));
        world.remove_body(body);
    }
    world.add_body({.shape = world.add_shape(Box{})});
}

/// Chance never gets past the checksums, so an input that is not a whole file is taken as blocks between marks.
void fuzz_recording(std::string_view input) {
    constexpr std::string_view kMark = "\n--\n";
    const char* name = written("input.recording", input);
    if (!tool::is_recording(name)) {
        std::filesystem::remove(name);
        std::ofstream out(name, std::ios::binary);
        tool::BlockWriter file(out, {"CAIRNREC", "recording", 1});
        for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + kMark.size()) {
            end = input.find(kMark, start);
            file.add(input.substr(start, end - start));
        }
        file.finish();
    }
    tool::Recording recording(name);
    for (std::int64_t step = recording.first_step(); step <= recording.last_step(); ++step)
        static_cast<void>(recording.frame(step));
}

void fuzz_urdf(std::string_view input) {
    build(import_urdf(written("input.urdf", input), {.servos = input.size() % 2 == 0}).scene);
}

void fuzz_gltf(std::string_view input) {
    build(import_gltf(written(input.starts_with("glTF") ? "input.glb" : "input.gltf", input)).scene);
}

void add_mesh_and_hull(const char* file) {
    const Mesh mesh = read_mesh(file);
    World world = make_world();
    world.add_shape(mesh);
    world.add_shape(Hull{mesh.vertices});
}

void fuzz_mesh(std::string_view input) {
    const bool is_obj = input.starts_with('v') || input.starts_with('#');
    add_mesh_and_hull(written(is_obj ? "input.obj" : "input.stl", input));
}

void fuzz_collada(std::string_view input) {
    add_mesh_and_hull(written("input.dae", input));
}

auto chosen_reader() {
    const std::map<std::string, void (*)(std::string_view)> readers{
        {"scene", fuzz_scene}, {"snapshot", fuzz_snapshot}, {"recording", fuzz_recording}, {"urdf", fuzz_urdf},
        {"gltf", fuzz_gltf},   {"mesh", fuzz_mesh},         {"collada", fuzz_collada}};
    const char* name = std::getenv("CAIRN_FUZZ");
    return readers.at(name != nullptr ? name : "scene");
}

}  // namespace
}  // namespace cairn::test

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const auto read = cairn::test::chosen_reader();
    try {
        read({data, size});
    } catch (const cairn::Error&) {
    }
    return 0;
}
