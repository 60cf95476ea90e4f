// A world's life, its steps and its settings.
#include <random>

#include "api/implementation.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kOddFactor = 0x9E3779B97F4A7C15;

/// A restore takes on the tag of a world that may be another process's, so a counter would not keep tags apart, even
/// one with a random start, which fork() copies. Small tags are left to users, and to the snapshots of Cairn 0.1.0.
std::uint32_t random_tag() {
    constexpr std::uint32_t kLeast = 1 << 24;
    std::random_device source;
    return std::uniform_int_distribution<std::uint32_t>(kLeast)(source);
}

Precision checked(Precision precision) {
    if (precision != Precision::Float && precision != Precision::Double)
        check::refuse("precision", "must be float or double");
    return precision;
}

}  // namespace

void Records::refuse_handle(std::string_view field, std::uint32_t generation, bool is_own) {
    if (generation == 0) check::refuse(field, "the handle is not set");
    check::refuse(field, is_own ? "the handle is stale: what it named has been removed"
                                : "the handle is not one of this world's");
}

void check_sizes(std::string_view field, std::size_t size, std::size_t expected) {
    if (size != expected)
        check::refuse(field, "has " + std::to_string(size) + " entries, but needs " + std::to_string(expected));
}

World::Implementation::Implementation(const WorldDef& def, const TestModes& modes)
    : device(std::make_shared<Device>(
          DeviceDef{def.device, def.threads, def.scheduler, modes.shuffle_seed, def.memory_limit, def.gpu})),
      simulation(Simulation::make(*device, checked(def.precision), modes)),
      precision(def.precision),
      log_hook(def.log) {
    tag = def.tag != 0 ? def.tag : random_tag();
    if (!log_hook) return;
    if (device->is_cuda()) {
        log(LogLevel::Note, "stepping on " + find_devices(def.gpu).gpus[def.gpu].name);
    } else if (def.device == DeviceKind::Auto) {
        log(LogLevel::Note, "stepping on the CPU, since " + find_devices(def.gpu).gpu_problem);
    }
}

World::Implementation::~Implementation() {
    if (cpu_step.valid()) cpu_step.wait();
}

World::Implementation& World::Implementation::of(const std::unique_ptr<Implementation>& self) {
    if (!self) check::refuse("world", "has been moved from");
    return *self;
}

void World::Implementation::do_when_possible(void (Implementation::*work)()) {
    deferred = work;
    try {
        (this->*work)();
    } catch (const std::bad_alloc&) {
    }
}

void World::Implementation::finish_step() {
    stepping = false;
    if (step_failure) std::rethrow_exception(std::exchange(step_failure, nullptr));
    if (cpu_step.valid()) cpu_step.get();
    regrew = simulation->finish_step();
    do_when_possible(&Implementation::read_step_report);
}

void World::Implementation::send_settings() const {
    // Worlds that were built one by one share this switch, so it stays on. One without sleep forbids it body by body.
    Settings sent = settings;
    sent.sleep |= batch && !batch->original;
    simulation->set_settings(sent);
}

void World::Implementation::require_no_batch(std::string_view what) const {
    if (batch) check::refuse(what, "can't be done in a batch");
}

void World::Implementation::require_built(std::string_view what) const {
    if (batch && batch->is_building) check::refuse(what, "can't be done within Batch::add_world");
}

void World::Implementation::drop_unsent() {
    const std::optional<SlotCounts> sent = simulation->sent_before_lack_of_room();
    if (!sent || batch) return;
    bodies.drop_trailing(sent->bodies);
    joints.drop_trailing(sent->joints);
}

void World::Implementation::log(LogLevel level, const std::string& message) const {
    if (log_hook) log_hook(level, message);
}

void World::Implementation::out_of_memory() const {
    check::out_of("host", {{" in a world of ", std::size_t(bodies.live()), " bodies"},
                           {", ", std::size_t(joints.live()), " joints"},
                           {" and ", std::size_t(shapes.live()), " shapes"},
                           {", whose buffers take ", device->bytes(), " bytes"}});
}

World TestModes::make_world(const WorldDef& def) const {
    World world(
        check::memory({" for an empty world"}, [&] { return std::make_unique<World::Implementation>(def, *this); }));
    world.set_settings(def.settings);
    return world;
}

World::World() : World(WorldDef{}) {}
World::World(const WorldDef& def) : World(TestModes{}.make_world(def)) {}
World::World(std::unique_ptr<Implementation> self) : self_(std::move(self)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

void World::step(double time_step) {
    call([&](Implementation& self) {
        self.require_built("step");
        if (time_step == 0) return void(self.events = {});
        self.simulation->start_step(check::time_step(time_step));
        self.finish_step();
    });
}

void World::start_step(double time_step) {
    call([&](Implementation& self) {
        self.require_built("start_step");
        if (time_step == 0) return void(self.events = {});
        const auto start = [&simulation = *self.simulation, time_step = check::time_step(time_step)] {
            const StandardFloatMode mode;
            simulation.start_step(time_step);
        };
        try {
            self.device->is_cuda() ? start() : void(self.cpu_step = std::async(std::launch::async, start));
        } catch (const std::system_error& error) {
            throw Error(Error::Kind::Device, std::string("can't start a thread for the step: ") + error.what());
        }
        self.stepping = true;
    });
}

void World::wait() {
    Implementation::of(self_).guarded([](Implementation& self) {
        if (self.stepping) self.finish_step();
        self.device->backend().finish();
    });
}

bool World::contains(ShapeId shape) const noexcept {
    return self_ && self_->holds(shape) && !self_->shapes[int(shape.index)].removed;
}

bool World::contains(BodyId body) const noexcept {
    return self_ && self_->holds(body);
}

bool World::contains(JointId joint) const noexcept {
    if (!self_) return false;
    // A step that is under way may break the joint. If that step fails, the next call that can throw says so.
    try {
        call([](const Implementation& /*self*/) {});
    } catch (...) {
        if (self_->deferred == nullptr) {
            self_->step_failure = std::current_exception();
            self_->stepping = true;
        }
    }
    return self_->holds(joint);
}

std::uint64_t World::hash() const {
    std::uint64_t all = 0;
    for (const Bits64 each : call([](Implementation& self) { return self.simulation->hashes(); }))
        all = all * kOddFactor + each;
    return all;
}

const Settings& World::settings() const {
    return Implementation::of(self_).settings;
}

void World::set_settings(const Settings& settings) {
    edit([&](Implementation& self) {
        check::vector("gravity", settings.gravity);
        check::within("substeps", settings.substeps, 0, kMaxSubsteps);
        check::within("hit_speed", settings.hit_speed, 0, check::kLargest);
        if (self.batch && (settings.gravity != self.settings.gravity || settings.sleep != self.settings.sleep))
            self.batch->require_building("settings.gravity and settings.sleep");
        self.settings = settings;
        if (!self.batch) self.simulation->set_gravity(0, settings.gravity);
        if (!self.batch || !self.batch->is_building) self.send_settings();
    });
}

void World::set_memory_limit(std::size_t bytes) {
    call([&](Implementation& self) { self.device->set_memory_limit(bytes); });
}

Statistics World::statistics() const {
    return call([&](Implementation& self) {
        Statistics statistics = self.simulation->statistics();
        statistics.joints = self.joints.live();
        return statistics;
    });
}

DeviceKind World::device() const {
    return Implementation::of(self_).device->kind();
}

int World::gpu() const {
    return Implementation::of(self_).device->gpu().index;
}

Precision World::precision() const {
    return Implementation::of(self_).precision;
}

bool World::in_batch() const {
    return Implementation::of(self_).batch.has_value();
}

void* World::stream() const {
    return Implementation::of(self_).device->gpu().stream;
}

void World::wait_for_stream(void* other) const {
    call([&](Implementation& self) { self.device->backend().order_streams(other, stream()); });
}

void World::make_stream_wait(void* other) const {
    call([&](Implementation& self) { self.device->backend().order_streams(stream(), other); });
}

}  // namespace cairn
