#include <atomic>
#include <cairn/world.hpp>

#include "checks/checks.hpp"
#include "compute/float_mode.hpp"
#include "joints/joint_def.hpp"
#include "world/body_def.hpp"
#include "world/simulation.hpp"

namespace cairn {
namespace {

// Each world's handles have a generation of their own, which tells them from another's.
std::uint32_t next_generation() {
    static std::atomic<std::uint32_t> worlds{0};
    return ++worlds;
}

}  // namespace

struct World::Implementation {
    struct BodyRecord {
        std::uint32_t shape;
        double mass;
    };

    Implementation(const WorldDef& def, const TestModes& modes)
        : device({def.device, def.threads, def.scheduler, modes.shuffle_seed}),
          simulation(Simulation::make(device, def.precision, modes)),
          precision(def.precision) {}

    template <class Tag>
    [[nodiscard]] bool holds(Handle<Tag> handle, std::size_t count) const {
        return handle.generation == generation && handle.index < count;
    }

    template <class Tag>
    int index_of(const char* field, Handle<Tag> handle, std::size_t count) const {
        if (!holds(handle, count))
            check::refuse(field, handle ? "the handle is not one of this world's" : "the handle is not set");
        return static_cast<int>(handle.index);
    }

    [[nodiscard]] const ShapeMeasures& shape_of(int body) const { return shapes[bodies[body].shape]; }

    [[nodiscard]] NewBody<double> checked_body(const BodyDef& def, std::size_t index) const {
        if (index >= kMaxBodies) check::refuse("body", "a world holds at most " + std::to_string(kMaxBodies));
        return make_body(def, shapes[index_of("shape", def.shape, shapes.size())], static_cast<int>(index));
    }

    [[nodiscard]] JointSide joint_side(const char* field, BodyId handle) const {
        if (!handle) return {};
        const int body = index_of(field, handle, bodies.size());
        return {body, simulation->pose(body), bodies[body].mass > 0 ? shape_of(body).outer_radius : kHuge<double>};
    }

    Device device;
    std::unique_ptr<Simulation> simulation;
    Precision precision;
    Settings settings;
    std::uint32_t generation = next_generation();
    std::vector<ShapeMeasures> shapes;
    std::vector<BodyRecord> bodies;
    std::uint32_t joints = 0;
    std::vector<RenderPose> render_poses;  // of the first bodies; a step clears them
};

World TestModes::make_world(const WorldDef& def) const {
    World world(std::make_unique<World::Implementation>(def, *this));
    world.set_settings(def.settings);
    return world;
}

World::World() : World(WorldDef{}) {}
World::World(const WorldDef& def) : World(TestModes{}.make_world(def)) {}
World::World(std::unique_ptr<Implementation> self) : self_(std::move(self)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

ShapeId World::add_shape(const Geometry& geometry, const Material& material) {
    const StandardFloatMode mode;
    check_material(material);
    CookedGeometry cooked = cook(geometry);
    self_->shapes.emplace_back(cooked);
    self_->simulation->add_shape(std::move(cooked), material);
    return {static_cast<std::uint32_t>(self_->shapes.size() - 1), self_->generation};
}

ShapeId World::add_shape(ShapeId original, const Material& material) {
    const StandardFloatMode mode;
    const int index = self_->index_of("original", original, self_->shapes.size());
    check_material(material);
    self_->shapes.push_back(self_->shapes[index]);
    self_->simulation->add_shape(index, material);
    return {static_cast<std::uint32_t>(self_->shapes.size() - 1), self_->generation};
}

BodyId World::add_body(const BodyDef& def) {
    const StandardFloatMode mode;
    self_->simulation->add_body(self_->checked_body(def, self_->bodies.size()));
    self_->bodies.push_back({def.shape.index, mass_of(def, self_->shapes[def.shape.index])});
    return {static_cast<std::uint32_t>(self_->bodies.size() - 1), self_->generation};
}

std::vector<BodyId> World::add_bodies(std::span<const BodyDef> defs) {
    for (std::size_t i = 0; i < defs.size(); ++i) {
        check::item("defs", i, [&] { return self_->checked_body(defs[i], self_->bodies.size() + i); });
    }
    std::vector<BodyId> handles;
    handles.reserve(defs.size());
    for (const BodyDef& def : defs) handles.push_back(add_body(def));
    return handles;
}

JointId World::add_joint(const JointDef& def) {
    const StandardFloatMode mode;
    if (self_->joints == kMaxJoints) check::refuse("joint", "a world holds at most " + std::to_string(kMaxJoints));
    const JointSide a = std::visit([&](const auto& typed) { return self_->joint_side("body_a", typed.body_a); }, def);
    const JointSide b = std::visit([&](const auto& typed) { return self_->joint_side("body_b", typed.body_b); }, def);
    self_->simulation->add_joint(make_joint(def, a, b));
    return {self_->joints++, self_->generation};
}

void World::step(double time_step) {
    const StandardFloatMode mode;
    self_->simulation->step(check::time_step(time_step));
    self_->render_poses.clear();
}

bool World::contains(ShapeId shape) const noexcept {
    return self_->holds(shape, self_->shapes.size());
}

bool World::contains(BodyId body) const noexcept {
    return self_->holds(body, self_->bodies.size());
}

bool World::contains(JointId joint) const noexcept {
    return self_->holds(joint, self_->joints);
}

BodyState World::state(BodyId body) const {
    const int index = self_->index_of("body", body, self_->bodies.size());
    const Transform<double> pose = self_->shape_of(index).shape_pose(self_->simulation->pose(index));
    const Twist<double> velocity = self_->simulation->velocity(index);
    return {to_public(pose.position), to_public(pose.rotation), to_public(velocity.linear),
            to_public(velocity.angular)};
}

std::vector<BodyState> World::states(std::span<const BodyId> bodies) const {
    std::vector<BodyState> states(bodies.size());
    for (std::size_t i = 0; i < bodies.size(); ++i)
        states[i] = check::item("bodies", i, [&] { return state(bodies[i]); });
    return states;
}

MassProperties World::mass_properties(BodyId body) const {
    const int index = self_->index_of("body", body, self_->bodies.size());
    const ShapeMeasures& shape = self_->shape_of(index);
    const double mass = self_->bodies[index].mass;
    return {mass, to_public(shape.frame.position), to_public(shape.unit_inertia * mass),
            to_public(shape.frame.rotation)};
}

std::span<const RenderPose> World::poses() const {
    std::vector<RenderPose>& poses = self_->render_poses;
    for (auto body = static_cast<int>(poses.size()); poses.size() < self_->bodies.size(); ++body) {
        const Transform<double> pose = self_->shape_of(body).shape_pose(self_->simulation->pose(body));
        const Vector3<float> p = vector_cast<float>(pose.position);
        const Quaternion<float> q = quaternion_cast<float>(pose.rotation);
        poses.push_back({{p.x, p.y, p.z}, {q.x, q.y, q.z, q.w}});
    }
    return poses;
}

std::uint64_t World::hash() const {
    const StandardFloatMode mode;
    return self_->simulation->hash();
}

const Settings& World::settings() const noexcept {
    return self_->settings;
}

void World::set_settings(const Settings& settings) {
    check::vector("gravity", settings.gravity);
    check::within("substeps", settings.substeps, 0, kMaxSubsteps);
    self_->simulation->set_settings(settings);
    self_->settings = settings;
}

Statistics World::statistics() const {
    return self_->simulation->statistics();
}

DeviceKind World::device() const noexcept {
    return self_->device.kind();
}

Precision World::precision() const noexcept {
    return self_->precision;
}

}  // namespace cairn
