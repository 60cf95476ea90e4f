#include "viewer/session.hpp"

#include <algorithm>
#include <cairn/error.hpp>
#include <cairn/output_file.hpp>
#include <cairn/scene_file.hpp>
#include <cmath>
#include <utility>

#include "scenes/library.hpp"
#include "viewer/cuda.hpp"
#include "viewer/overlays.hpp"
#include "viewer/readings.hpp"
#include "viewer/staging.hpp"
#include "viewer/wheels.hpp"

namespace cairn::viewer {
namespace {

constexpr double kBlastPerDistance = 0.2;
/// Energy is measured less often in a large world, so that it costs about this many bodies a step.
constexpr int kEnergyBodiesPerStep = 2000;

World make_world(const Scene& scene, const WorldDef& def, std::vector<JointId>& joints) {
    World world(def);
    add_scene(world, scene, &joints);
    return world;
}

/// From a saved start, the world has the precision that was saved.
World start_world(const Scene& scene, const SavedStart& saved, WorldDef def, std::vector<JointId>& joints) {
    if (saved.state.empty()) return make_world(scene, def, joints);
    def.precision = precision_of(saved.state);
    World world(def);
    world.restore(saved.state);
    joints = saved.joints;
    return world;
}

std::vector<BodyId> bodies_of(const Scene& scene, const World& world) {
    std::vector<BodyId> bodies = world.bodies();
    bodies.resize(scene.bodies.size());
    return bodies;
}

Play start_play(World& world, const Scene& scene) {
    return {0, {}, Cannon(world), scenes::make_pilot(world, scene), Actuators(scene).first_controls()};
}

}  // namespace

Session::Session(Scene scene, WorldDef def, std::optional<Film> film, SavedStart saved)
    : scene_(std::move(scene)),
      first_joints_(scene_.joints),
      first_actuators_(scene_.actuators),
      def_(std::move(def)),
      film_(std::move(film)),
      saved_(std::move(saved)),
      world_(start_world(scene_, saved_, def_, joints_)),
      bodies_(bodies_of(scene_, world_)),
      play_(start_play(world_, scene_)),
      staging_(std::make_shared<Staging>(stage(scene_, world_, play_.cannon.radius()))) {
    if (film_) reset();
}

void Session::step(const scenes::Stick& stick) {
    if (film_) {
        if (play_.step < film_->last_step) show_film_at(++play_.step);
        return;
    }
    if (keeps_history_) history_.record(world_, play_, time_step());
    if (play_.pilot) play_.pilot->steer(world_, stick, time_step());
    play_.hand.pull(world_, time_step());
    const Clock::time_point start = Clock::now();
    world_.step(time_step());
    step_milliseconds_ = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    ++play_.step;
}

void Session::reset() {
    if (film_) return scrub_to(film_->first_step);
    Scene scene = scene_;
    scene.joints = first_joints_;
    scene.actuators = first_actuators_;
    std::vector<JointId> joints;
    World fresh = start_world(scene, saved_, def_, joints);
    fresh.set_settings(world_.settings());
    play_ = start_play(fresh, scene);
    adopt(std::move(scene), std::move(fresh), std::move(joints));
    if (world_.precision() != def_.precision) set_precision(def_.precision);
}

void Session::scrub_to(int step) {
    if (!film_) return history_.go_to(step, world_, play_);
    play_.step = std::clamp(step, film_->first_step, film_->last_step);
    int kept = play_.step;
    while (!show_film_at(kept) && kept > film_->first_step) --kept;
}

void Session::scrub_by(double seconds) {
    const int steps = std::max(1, static_cast<int>(std::abs(seconds) / time_step()));
    const int start = play_.step;
    // Moments may be further apart than that.
    for (int reach = steps; play_.step == start && reach < 64 * steps; reach *= 2)
        scrub_to(start + (seconds < 0 ? -reach : reach));
}

void Session::set_settings(const Settings& settings) {
    require_live();
    const bool chose_substeps = settings.substeps != world_.settings().substeps;
    world_.set_settings(settings);
    // The next scene has its own gravity and sleep, and its own substeps unless the user has chosen some.
    if (chose_substeps) def_.settings.substeps = settings.substeps;
    def_.settings.profile = settings.profile;
    world_.wake(world_.bodies());
}

void Session::set_control(std::size_t actuator, double control) {
    require_live();
    std::vector<double> controls = play_.controls;
    controls.at(actuator) = control;
    Actuators(scene_).apply(world_, joints_, controls);
    play_.controls = std::move(controls);
}

void Session::set_device(DeviceKind device) {
    WorldDef def = def_;
    def.device = device;
    World moved(def);
    moved.restore(world_.save());
    history_.clear();
    world_ = std::move(moved);
    def_ = def;
}

void Session::set_precision(Precision precision) {
    require_live();
    release();
    WorldDef def = def_;
    def.precision = precision;
    // The joints are added at the scene's own poses, so they keep their anchors and their zeros. Their limits and
    // targets are the present scene's, which allow for the whole turns that poses can't show.
    Scene scene = scene_;
    const Scene present = present_scene();
    for (std::size_t index = 0, place = 0; index < joints_.size(); ++index) {
        if (world_.contains(joints_[index])) scene.joints[index].def = present.joints[place++].def;
    }
    scene.actuators = present.actuators;
    for (std::size_t index = 0; index < scene.actuators.size(); ++index)
        scene.actuators[index].joints = scene_.actuators[index].joints;
    std::vector<JointId> joints;
    World fresh = make_world(scene, def, joints);
    fresh.set_settings(world_.settings());
    for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
        fresh.set_enabled(fresh.body_at(index), world_.definition(bodies_[index]).enabled);
        if (scene.bodies[index].def.motion == Motion::Static) continue;
        const BodyState state = world_.state(bodies_[index]);
        fresh.teleport(fresh.body_at(index), {state.position, state.rotation});
        fresh.set_velocity(fresh.body_at(index), {state.velocity, state.angular_velocity});
    }
    for (std::size_t index = 0; index < joints.size(); ++index) {
        if (!world_.contains(joints_[index]) && fresh.contains(joints[index])) fresh.remove_joint(joints[index]);
    }
    play_ = {play_.step, {}, play_.cannon.reloaded(), scenes::make_pilot(fresh, scene), play_.controls};
    adopt(std::move(scene), std::move(fresh), std::move(joints));
    def_ = def;
}

bool Session::grab(const Ray& ray) {
    const std::vector<Hit> hits = world_.cast_ray_all(ray);
    // A wall may be drawn as glass, and so must not hide what is behind it.
    const auto hit = std::ranges::find_if(
        hits, [&](const Hit& each) { return staging_->looks[each.body.index].role != Role::Wall; });
    if (hit == hits.end()) return false;
    if (staging_->looks[hit->body.index].role != Role::Ground) picked_ = hit->body;
    if (film_) return false;
    play_.hand.grab(world_, ray, *hit);
    return play_.hand.holds(world_);
}

void Session::shoot(const Ray& ray) {
    require_live();
    play_.cannon.shoot(world_, ray);
}

void Session::explode_at(const Ray& ray) {
    require_live();
    for (const Hit& hit : world_.cast_ray_all(ray)) {
        if (staging_->looks[hit.body.index].role == Role::Wall) continue;
        explode(world_, hit.point, kBlastPerDistance * hit.distance);
        return;
    }
}

void Session::save(const std::filesystem::path& file) {
    release();
    save_scene(file, present_scene());
}

Frame Session::frame(const Display& display) {
    Frame frame;
    frame.staging = staging_;
    frame.scene = scene_.name;
    frame.built_in = scenes::entry_of(scene_);
    frame.controls = play_.controls;
    frame.step = play_.step;
    frame.time_step = time_step();
    frame.first_step = film_ ? film_->first_step : history_.first_step(play_.step);
    frame.last_step = film_ ? film_->last_step : history_.last_step(play_.step);
    frame.device = world_.device();
    frame.precision = world_.precision();
    frame.settings = world_.settings();
    frame.statistics = world_.statistics();
    frame.step_milliseconds = step_milliseconds_;
    copy_poses(frame);
    if (!staging_->wheels.empty()) frame.wheels = wheel_poses(world_, scene_, joints_, bodies_);
    const bool has_ratio = frame.built_in && frame.built_in->size_kind == scenes::SizeKind::MassRatio;
    frame.size = has_ratio ? static_cast<int>(std::lround(mass_ratio(world_, scene_))) : frame.pose_count;
    frame.colours = colour_bodies(world_, *staging_, display.colouring);
    frame.lines = overlay_lines(world_, display, play_.cannon.radius());
    if (display.panels && display.energy && play_.step % (1 + frame.pose_count / kEnergyBodiesPerStep) == 0) {
        frame.energy = measure_energy(world_);
    }
    if (world_.contains(picked_)) frame.picked = inspect(world_, scene_, picked_);
    if (play_.hand.holds(world_)) add_line(frame.lines, play_.hand.point(world_), play_.hand.target(), {255, 255, 255});
    if (play_.pilot && play_.pilot->body()) frame.player = world_.state(play_.pilot->body());
    return frame;
}

Extent Session::action() const {
    const Bounds bounds = action_bounds(scene_, bodies_, *staging_, world_.poses());
    return {to_vec3(bounds.low), to_vec3(bounds.high)};
}

bool Session::show_film_at(int step) {
    const std::vector<BodyState> states = film_->bodies(step);
    std::vector<BodyId> bodies;
    std::vector<Pose> poses;
    std::vector<Velocity> velocities;
    for (std::size_t index = 0; index < states.size(); ++index) {
        if (scene_.bodies[index].def.motion == Motion::Static) continue;
        bodies.push_back(world_.body_at(index));
        poses.push_back({states[index].position, states[index].rotation});
        velocities.push_back({states[index].velocity, states[index].angular_velocity});
    }
    world_.teleport(bodies, poses);
    world_.set_velocity(bodies, velocities);
    return !states.empty();
}

void Session::require_live() const {
    if (!film_) return;
    throw Error(Error::Kind::BadInput,
                "A recording can't be changed. Save the scene and open that, to play from here.");
}

Scene Session::present_scene() const {
    if (joints_.size() != scene_.joints.size()) {
        throw Error(Error::Kind::BadInput,
                    "The bytes of World::save don't describe their joints, so they can't be saved as a scene or change "
                    "their precision.");
    }
    Scene scene = updated_scene(scene_, world_, bodies_, joints_);
    for (std::size_t index = 0; index < scene.actuators.size(); ++index)
        scene.actuators[index].control = play_.controls[index];
    return scene;
}

void Session::adopt(Scene scene, World world, std::vector<JointId> joints) {
    history_.clear();
    scene_ = std::move(scene);
    world_ = std::move(world);
    joints_ = std::move(joints);
    const std::vector<BodyId> before = std::exchange(bodies_, bodies_of(scene_, world_));
    if (std::ranges::equal(before, bodies_, {}, &BodyId::index, &BodyId::index)) return;
    // A change of precision has closed up the slots that a saved start leaves empty, or a reset has brought them back.
    staging_ = std::make_shared<Staging>(stage(scene_, world_, play_.cannon.radius()));
    picked_ = {};
}

void Session::copy_poses(Frame& frame) {
    if (world_.device() != DeviceKind::Cuda || !has_cuda_driver()) {
        const std::span<const RenderPose> poses = world_.poses();
        frame.poses.assign(poses.begin(), poses.end());
        frame.pose_count = static_cast<int>(poses.size());
        return;
    }
    auto spare = std::ranges::find_if(device_buffers_, [](const auto& buffer) { return buffer.use_count() == 1; });
    if (spare == device_buffers_.end()) spare = device_buffers_.insert(spare, std::make_shared<DeviceBuffer>());
    const DeviceSpan<const RenderPose> poses = world_.device_poses();
    (*spare)->assign(poses.data, poses.size * sizeof(RenderPose), world_.stream());
    frame.device_poses = *spare;
    frame.pose_count = static_cast<int>(poses.size);
}

}  // namespace cairn::viewer
