#include <cairn/version.hpp>
#include <cmath>

#include "support.hpp"

using namespace c_test;

TEST_CASE("C: the library gives its versions") {
    CHECK(std::string(cairn_version()) == CAIRN_VERSION);
    CHECK(cairn_simulation_version() == cairn::kSimulationVersion);
}

TEST_CASE("C: a world takes its def and its settings") {
    auto settings = made_by(cairn_settings_init);
    settings.gravity = {6, 0, 0};
    auto def = made_by(cairn_world_def_init);
    def.precision = CAIRN_PRECISION_DOUBLE;
    def.settings = &settings;
    def.tag = 77;
    const Fixture f(def);
    CHECK(f.cube.world == 77);
    CHECK(get<cairn_precision>(cairn_world_precision, f.world) == CAIRN_PRECISION_DOUBLE);
    CHECK(get<cairn_device_kind>(cairn_world_device, f.world) == CAIRN_DEVICE_CPU);
    CHECK(get<int32_t>(cairn_world_gpu, f.world) == -1);

    settings = get<cairn_settings>(cairn_world_settings, f.world);
    settings.profile = true;
    OK(cairn_world_set_settings(f.world, &settings));
    const cairn_body_id body = f.add(f.cube_at({}));
    OK(cairn_world_start_step(f.world, kStep));
    OK(cairn_world_wait(f.world));
    CHECK_THAT(f.state(body).velocity.x, near(0.1, 1e-12));

    const auto* statistics = get<const cairn_statistics*>(cairn_world_statistics, f.world);
    CHECK(statistics->awake_bodies == 1);
    REQUIRE(statistics->stage_count > 0);
    CHECK_FALSE(std::string(statistics->stages[0].name).empty());
    cairn_free(statistics);
}

TEST_CASE("C: a world logs to a callback, and has the same bits on a game's scheduler") {
    int tasks = 0;
    std::string log;
    auto def = made_by(cairn_world_def_init);
    def.threads = 4;
    def.scheduler = [](void* data, int32_t count, cairn_task task, void* task_data) {
        *static_cast<int*>(data) += count;
        while (count > 0) task(task_data, --count);
    };
    def.scheduler_data = &tasks;
    def.log = [](void* data, cairn_log_level level, const char* line) {
        *static_cast<std::string*>(data) += (level == CAIRN_LOG_WARNING ? "Warning: " : "Note: ") + std::string(line);
    };
    def.log_data = &log;

    const Fixture scheduled(def), plain;
    for (const Fixture* f : {&scheduled, &plain}) {
        for (int i = 0; i < 2000; ++i) f->add(f->cube_at({0.99 * i, 0, 0}));
        f->step(2);
    }
    CHECK(tasks > 0);
    CHECK(scheduled.hash() == plain.hash());

    const float force[6]{NAN};
    OK(cairn_world_apply_device_forces(scheduled.world, force, 1, true));
    scheduled.step();
    CHECK_THAT(log, says("Warning: body 0"));
}

TEST_CASE("C: a snapshot and saved bytes each go back to the same bits") {
    const Fixture f, copy;
    f.add(f.cube_at({}));
    auto* const snapshot = get<cairn_snapshot*>(cairn_snapshot_create);
    CHECK(get<bool>(cairn_snapshot_empty, snapshot));
    OK(cairn_world_save(f.world, snapshot));
    CHECK(get<size_t>(cairn_snapshot_memory_bytes, snapshot) > 0);
    const uint8_t* bytes = nullptr;
    const auto count = get<size_t>(cairn_world_save_bytes, f.world, &bytes);
    const uint64_t saved = f.hash();
    f.step();
    CHECK(f.hash() != saved);

    OK(cairn_world_restore(f.world, snapshot));
    CHECK(f.hash() == saved);
    CHECK(get<cairn_precision>(cairn_precision_of, bytes, count) == CAIRN_PRECISION_FLOAT);
    REFUSED(cairn_world_restore_bytes(copy.world, bytes, count - 1), "snapshot");
    OK(cairn_world_restore_bytes(copy.world, bytes, count));
    CHECK(copy.hash() == saved);
    cairn_free(bytes);
    cairn_snapshot_destroy(snapshot);
}

TEST_CASE("C: a fixed step takes the steps that are due, and blends poses") {
    const Fixture f;
    cairn_body_def body = f.cube_at({}, CAIRN_MOTION_KINEMATIC);
    body.velocity.x = 1;
    f.add(body);
    auto def = made_by(cairn_fixed_step_def_init);
    def.time_step = 0.1;
    auto* const loop = get<cairn_fixed_step*>(cairn_fixed_step_create, &def);
    CHECK(get<int32_t>(cairn_fixed_step_advance, loop, f.world, 0.25, nullptr, nullptr, nullptr) == 2);
    CHECK_THAT(get<double>(cairn_fixed_step_blend, loop), near(0.5, 1e-9));

    const cairn_render_pose* poses = nullptr;
    REQUIRE(get<size_t>(cairn_fixed_step_poses, loop, f.world, &poses) == 1);
    CHECK_THAT(poses[0].position[0], near(0.15, 1e-6));
    REQUIRE(get<size_t>(cairn_world_poses, f.world, &poses) == 1);
    CHECK_THAT(poses[0].position[0], near(0.2, 1e-6));
    CHECK(poses[0].rotation[3] == 1);
    cairn_fixed_step_destroy(loop);
}

TEST_CASE("C: a cube has twelve debug lines") {
    const Fixture f;
    f.add(f.cube_at({}, CAIRN_MOTION_STATIC));
    const auto lines = list<cairn_debug_line>(cairn_debug_lines, f.world, nullptr);
    REQUIRE(lines.size() == 12);
    CHECK(lines[11].colour[3] == 255);
    auto view = made_by(cairn_debug_view_init);
    view.has_region = true;
    view.region = {{5, 5, 5}, {6, 6, 6}};
    CHECK(list<cairn_debug_line>(cairn_debug_lines, f.world, &view).empty());
}

TEST_CASE("C: arrays on the device carry forces in, and poses and velocities out") {
    const Fixture f;
    f.add(f.cube_at({0, 0, 4}));
    const float force[6]{60000};
    OK(cairn_world_wait_for_stream(f.world, get<void*>(cairn_world_stream, f.world)));
    OK(cairn_world_apply_device_forces(f.world, force, 1, true));
    f.step();
    OK(cairn_world_make_stream_wait(f.world, nullptr));
    const cairn_render_pose* poses = nullptr;
    REQUIRE(get<size_t>(cairn_world_device_poses, f.world, &poses) == 1);
    CHECK(poses[0].position[2] == 4);

    const float* velocities = nullptr;
    REQUIRE(get<size_t>(cairn_world_device_velocities, f.world, &velocities) == 1);
    float copy[6]{};
    constexpr size_t kBytes = sizeof copy;
    auto* const buffer = get<cairn_device_buffer*>(cairn_device_buffer_create, f.world, kBytes);
    CHECK(get<size_t>(cairn_device_buffer_bytes, buffer) == kBytes);
    OK(cairn_device_buffer_wait_for_stream(buffer, nullptr));
    OK(cairn_device_buffer_start_copy(buffer, velocities, kBytes));
    OK(cairn_device_buffer_make_stream_wait(buffer, nullptr));
    OK(cairn_device_buffer_download(buffer, copy, kBytes));
    CHECK_THAT(copy[0], near(1, 1e-5));
    REFUSED(cairn_device_buffer_download(buffer, copy, kBytes + 1), "to");
    cairn_device_buffer_destroy(buffer);
}

TEST_CASE("C: a scene loads from memory with its names, and a bad one changes nothing") {
    const Fixture f;
    const std::string text =
        R"({"bodies": [{"shape": {"type": "sphere", "radius": 1}, "position": [0, 7, 0], "name": "ball"}],
                                 "joints": [{"type": "ball", "bodies": [null, "ball"], "anchor": [0, 9, 0], "name": "pin"}]})";
    const cairn_loaded_scene* scene = nullptr;
    REFUSED(cairn_load_scene_text(f.world, text.data(), text.size() - 2, "toy.json", &scene), "toy.json");
    REFUSED(cairn_load_scene(f.world, "no such file.json", &scene), "no such file.json");
    CHECK(f.body_count() == 0);

    OK(cairn_load_scene_text(f.world, text.data(), text.size(), "toy.json", &scene));
    CHECK(std::string(scene->name) == "toy");
    CHECK(std::string(scene->named_bodies[0].name) == "ball");
    CHECK(std::string(scene->named_joints[0].name) == "pin");
    CHECK(f.state(scene->named_bodies[0].body).position.y == 7);
    CHECK(cairn_world_contains_joint(f.world, scene->joints[0]));
    cairn_free(scene);
}
