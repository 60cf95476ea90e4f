#include "scene_run.hpp"

#include <algorithm>
#include <cairn/error.hpp>
#include <cairn/input_file.hpp>
#include <cairn/scene_file.hpp>
#include <iostream>

#include "records/snapshot_file.hpp"
#include "scenes/library.hpp"
#include "scenes/open.hpp"
#include "wording.hpp"

namespace cairn::tool {
namespace {

/// A scene's joints went into an empty world, so each one's index is its place.
std::vector<JointId> joints_by_place(const World& world, const Scene& scene) {
    std::vector<JointId> joints(scene.joints.size());
    for (const JointId joint : world.joints()) {
        if (joint.index < joints.size()) joints[joint.index] = joint;
    }
    return joints;
}

SceneRun restore(const Options& options, WorldDef def, bool precision_must_hold) {
    if (options.size) refuse_file(options.scene, "only a built-in scene can be given a size");
    if (any_given(options.import)) refuse_file(options.scene, "only an imported file takes the flags for importing");
    SnapshotFile file = read_snapshot_file(options.scene);
    if (precision_must_hold && def.precision != file.origin.precision) {
        refuse_file(options.scene, "this snapshot was saved in " + name_of(file.origin.precision) +
                                       ", and can go on only in that; leave out --precision");
    }
    def.precision = file.origin.precision;
    SceneRun run{.origin = std::move(file.origin), .world = World(def), .bodies = {}, .joints = {}};
    try {
        run.world.restore(std::as_bytes(std::span(file.state)));
    } catch (const Error& error) {
        throw Error(error.kind(), options.scene + ": " + error.what());
    }
    Scene& scene = run.origin.scene;
    if (scene.bodies.empty()) scene = updated_scene(scene, run.world, {}, {});
    run.bodies = run.world.bodies();
    if (run.bodies.size() != scene.bodies.size()) refuse_file(options.scene, "its scene and its state do not agree");
    run.joints = joints_by_place(run.world, scene);
    return run;
}

SceneRun go_on(const Options& options) {
    SceneRun run = restore(options, options.world, options.precision_given);
    Origin& origin = run.origin;
    if (origin.simulation_version != kSimulationVersion) {
        std::cerr << "cairn: warning: " << options.scene << " is from simulation version " << origin.simulation_version
                  << " and this is " << kSimulationVersion << ", so it will not go on as it would have there\n";
        origin.simulation_version = kSimulationVersion;
    }
    if (const int substeps = options.world.settings.substeps; substeps != 0) {
        Settings settings = run.world.settings();
        origin.scene.substeps = settings.substeps = substeps;
        run.world.set_settings(settings);
    }
    origin.steps_left = options.steps.value_or(origin.steps_left > 0 ? origin.steps_left : origin.scene.steps);
    return run;
}

SceneRun begin(Options options) {
    Scene scene = jittered(open_scene(options), options.jitter, options.first_world);
    SceneRun run{.origin = {}, .world = World(options.world), .bodies = {}, .joints = {}};
    run.bodies = add_scene(run.world, scene, &run.joints);
    scene.substeps = run.world.settings().substeps;
    run.origin.precision = run.world.precision();
    run.origin.steps_left = options.steps.value_or(scene.steps);
    run.origin.scene = std::move(scene);
    return run;
}

SceneRun load(const Options& options) {
    SceneRun run{.origin = {}, .world = World(options.world), .bodies = {}, .joints = {}};
    LoadedScene loaded = load_scene(run.world, options.scene);
    run.origin.scene = {.name = std::move(loaded.name), .time_step = loaded.time_step};
    run.origin.steps_left = options.steps.value_or(loaded.steps);
    run.bodies = std::move(loaded.bodies);
    run.joints = std::move(loaded.joints);
    run.named_bodies = std::move(loaded.named_bodies);
    return run;
}

bool is_scene_file(const std::filesystem::path& file) {
    return extension_of(file) == ".json" && !is_snapshot(file) && !is_recording(file);
}

std::string name_of_body(const SceneRun& run, std::size_t place) {
    if (!run.origin.scene.bodies.empty()) return run.origin.scene.bodies[place].name;
    const auto named = std::ranges::lower_bound(run.named_bodies, run.bodies[place].index, {},
                                                [](const auto& entry) { return entry.second.index; });
    return named != run.named_bodies.end() && named->second == run.bodies[place] ? named->first : std::string();
}

}  // namespace

void SceneRun::note_frozen() {
    for (const BodyId body : world.events().frozen) {
        const auto place = std::ranges::lower_bound(bodies, body.index, {}, &BodyId::index);
        frozen.push_back({static_cast<std::size_t>(place - bodies.begin()), origin.step});
    }
}

std::string SceneRun::describe(const FrozenBody& lost) const {
    return numbered("body", lost.body, name_of_body(*this, lost.body)) + " blew up at step " +
           std::to_string(lost.step) + ", and was frozen";
}

Frame SceneRun::frame(bool with_bodies) const {
    return {origin.step, world.hash(), with_bodies ? world.states(bodies) : std::vector<BodyState>()};
}

SceneRun start_run(const Options& options) {
    return names_file(options, is_snapshot) && options.jitter.metres == 0 ? go_on(options) : begin(options);
}

SceneRun start_lean_run(const Options& options) {
    const bool is_as_written = !options.size && !any_given(options.import) && options.jitter.metres == 0;
    return is_as_written && names_file(options, is_scene_file) ? load(options) : start_run(options);
}

Scene open_scene(Options& options) {
    if (names_file(options, is_recording)) {
        refuse_file(options.scene,
                    "a recording can't be stepped; `cairn view`, `cairn diff` and `cairn export` read it");
    }
    if (!names_file(options, is_snapshot)) return scenes::open(options.scene, options.size, options.import);
    const SceneRun run = restore(options, {.device = DeviceKind::Cpu, .threads = 1}, false);
    if (run.origin.scene.joints.empty() && !run.world.joints().empty())
        refuse_file(options.scene, "the bytes of World::save don't describe their joints, so they can only be run on");
    if (!options.precision_given) options.world.precision = run.origin.precision;
    return updated_scene(run.origin.scene, run.world, run.bodies, run.joints);
}

bool names_file(const Options& options, bool (*is_kind)(const std::filesystem::path&)) {
    return scenes::find(options.scene) == nullptr && is_kind(options.scene);
}

}  // namespace cairn::tool
