// Scenes, importers and recordings.
#include <cairn/actuators.hpp>
#include <cairn/jitter.hpp>
#include <cairn/mesh_file.hpp>
#include <cairn/output_file.hpp>
#include <cairn/scene_file.hpp>
#include <sstream>

#include "scenes/library.hpp"
#include "shared_world.hpp"

namespace cairn::python {
namespace {

using namespace nb::literals;
using Path = std::filesystem::path;

template <class Item>
std::vector<std::string> names_of(const std::vector<Item>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Item& item : items) names.emplace_back(item.name);
    return names;
}

void bind_scene(nb::module_& module) {
    nb::class_<Scene>(module, "Scene", "A world as plain data: what a scene file holds.")
        .def(nb::init<>())
        .def_rw("name", &Scene::name)
        .def_rw("gravity", &Scene::gravity)
        .def_rw("time_step", &Scene::time_step)
        .def_rw("steps", &Scene::steps, "The length of a run.")
        .def_rw("sleep", &Scene::sleep)
        .def_rw("substeps", &Scene::substeps)
        .def_rw("hit_speed", &Scene::hit_speed)
        .def_prop_ro("body_names", [](const Scene& scene) { return names_of(scene.bodies); })
        .def_prop_ro("joint_names", [](const Scene& scene) { return names_of(scene.joints); })
        .def_prop_ro("actuator_names", [](const Scene& scene) { return names_of(scene.actuators); })
        .def_prop_ro("keyframe_names", [](const Scene& scene) { return names_of(scene.keyframes); })
        .def(
            "to_json",
            [](const Scene& scene) {
                std::ostringstream text;
                write_scene(text, scene);
                return text.str();
            },
            "The text of its scene file.")
        .def_static(
            "from_json",
            [](const std::string& json, const Path& file) {
                std::istringstream text(json);
                return read_scene(text, file);
            },
            "text"_a, "file"_a = "scene.json",
            "`file` is not opened. It names the scene, and the folder of its meshes.");

    module.def("read_scene", nb::overload_cast<const Path&>(&read_scene), "file"_a)
        .def("save_scene", &save_scene, "file"_a, "scene"_a, "Writes the file whole or not at all.")
        .def(
            "scene_names",
            [] { return names_of(std::vector<scenes::Entry>(scenes::library().begin(), scenes::library().end())); },
            "Those of the built-in scenes.")
        .def(
            "make_scene", [](const std::string& name, std::optional<int> size) { return scenes::make(name, size); },
            "name"_a, "size"_a = nb::none(), "A built-in scene. For most, `size` is about how many bodies move.")
        .def(
            "jittered",
            [](const Scene& scene, double metres, std::uint64_t seed, std::uint64_t world) {
                return jittered(scene, {metres, seed}, world);
            },
            "scene"_a, "metres"_a, "seed"_a = 0, "world"_a = 0, "The scene with each dynamic body shifted at random.")
        .def(
            "at_keyframe", [](const Scene& scene, const std::string& name) { return at_keyframe(scene, name); },
            "scene"_a, "name"_a, "The scene with the states and the controls of one of its keyframes.")
        .def("add_scene", locked(+[](World& world, const Scene& scene) {
                 std::vector<JointId> joints;
                 const std::vector<BodyId> bodies = add_scene(world, scene, &joints);
                 return nb::make_tuple(bodies, joints);
             }),
             "world"_a, "scene"_a)
        .def("updated_scene",
             locked(+[](const World& world, const Scene& scene, const std::vector<BodyId>& bodies,
                        const std::vector<JointId>& joints) { return updated_scene(scene, world, bodies, joints); }),
             "world"_a, "scene"_a, "bodies"_a, "joints"_a);
}

std::vector<Limits> control_ranges(const Actuators& actuators) {
    std::vector<Limits> ranges;
    for (const SceneActuator& actuator : actuators.list()) ranges.push_back(actuator.control_range);
    return ranges;
}

void bind_actuators(nb::module_& module) {
    nb::class_<Actuators>(module, "Actuators",
                          "A scene's actuators. One serves every world that was made from the scene.")
        .def(nb::init<const Scene&>(), "scene"_a)
        .def("first_controls", &Actuators::first_controls)
        .def("control_ranges", &control_ranges)
        .def(
            "apply",
            [](const Actuators& self, const SharedWorld& world, const std::vector<JointId>& joints,
               const std::vector<double>& controls) {
                self.apply(SharedWorld::Lock(world, Use::Edit).get<World>(), joints, controls);
            },
            "world"_a, "joints"_a, "controls"_a,
            "Takes a control for each actuator, and the joints that add_scene gave.")
        .def(
            "attach_to",
            [](const Actuators& self, const SharedBatch& batch) {
                self.attach_to(SharedWorld::Lock(batch, Use::Edit).get<Batch>());
            },
            "batch"_a, "Lets Batch.set take `controls`. Each world must begin with the scene's joints.");
}

void bind_importers(nb::module_& module) {
    nb::class_<Import>(module, "Import", "Another program's file as a scene.")
        .def(
            "__init__",
            [](Import* self, const Scene& scene, const std::vector<std::string>& warnings) {
                new (self) Import{scene, warnings};
            },
            "scene"_a, "warnings"_a)
        .def_ro("scene", &Import::scene)
        .def_ro("warnings", &Import::warnings, "Each names something in the file that was changed or left out.")
        .def_ro("links", &Import::links, "Where each link of a URDF file went.");
    module.def("import_file", &import_file, "file"_a, "options"_a)
        .def("import_urdf", &import_urdf, "file"_a, "options"_a)
        .def("import_gltf", &import_gltf, "file"_a, "options"_a)
        .def("read_mesh", &read_mesh, "file"_a, "All the triangles in an .obj, .stl, .dae, .gltf or .glb file.")
        .def("hull_of", &hull_of, "mesh"_a);
}

/// Keeps the compressed frames in memory, so that the file is written whole or not at all.
class RecordingWriter {
public:
    RecordingWriter(const Path& file, const Scene& scene, Precision precision)
        : file_(file), writer_(std::in_place, bytes_, tool::RunInfo{.scene = scene, .precision = precision}) {}

    void add(const World& world, const std::vector<BodyId>& bodies) {
        if (!writer_) throw Error(Error::Kind::BadInput, file_.path().string() + ": the recording has been closed");
        writer_->add({frames_, world.hash(), world.states(bodies)});
        ++frames_;
    }

    void close() {
        if (writer_) writer_->finish();
        writer_.reset();
        file_.write([&](std::ostream& out) { out << bytes_.view(); });
    }

private:
    OutputFile file_;
    std::ostringstream bytes_;
    std::optional<tool::RecordingWriter> writer_;
    std::int64_t frames_ = 0;
};

Frame frame_of(tool::Recording& recording, std::int64_t step) {
    if (step >= recording.first_step() && step <= recording.last_step()) return recording.frame(step);
    throw nb::index_error(("step: the recording goes from " + std::to_string(recording.first_step()) + " to " +
                           std::to_string(recording.last_step()) + ", so it has no step " + std::to_string(step))
                              .c_str());
}

void bind_recordings(nb::module_& module) {
    nb::class_<tool::Recording>(module, "Recording", "A file that `cairn run --record` or a Recorder wrote.")
        .def(nb::init<const Path&>(), "file"_a)
        .def_prop_ro(
            "scene", [](const tool::Recording& self) { return self.info().scene; }, nb::rv_policy::move)
        .def_prop_ro("precision", [](const tool::Recording& self) { return self.info().precision; })
        .def_prop_ro("first_step", &tool::Recording::first_step)
        .def_prop_ro("last_step", &tool::Recording::last_step)
        .def("frame", &frame_of, "step"_a);
    nb::class_<RecordingWriter>(module, "RecordingWriter")
        .def(nb::init<const Path&, const Scene&, Precision>(), "file"_a, "scene"_a, "precision"_a)
        .def(
            "add",
            [](RecordingWriter& self, const SharedWorld& world, const std::vector<BodyId>& bodies) {
                self.add(SharedWorld::Lock(world, Use::Read).get<World>(), bodies);
            },
            "world"_a, "bodies"_a)
        .def("close", &RecordingWriter::close);
}

}  // namespace

void bind_scenes(nb::module_& module) {
    bind_scene(module);
    bind_actuators(module);
    bind_importers(module);
    bind_recordings(module);
}

}  // namespace cairn::python
