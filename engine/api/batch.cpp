#include <algorithm>
#include <cairn/batch.hpp>

#include "api/implementation.hpp"
#include "api/transfer.hpp"
#include "math/philox.hpp"
#include "shapes/cooking.hpp"

namespace cairn {
namespace {

const BatchRecords::MemberWorld& checked_member(const BatchRecords& batch, int world) {
    if (world < 0 || world >= std::ssize(batch.worlds)) {
        check::refuse("world", "the batch has " + std::to_string(batch.worlds.size()) + ", so there is no world " +
                                   std::to_string(world));
    }
    return batch.worlds[world];
}

}  // namespace

void BatchRecords::require_building(std::string_view what) const {
    if (!is_building) check::refuse(what, "in a batch, this can be done only within Batch::add_world");
}

int& BatchRecords::shape_like(const Geometry& geometry, const Material& material) {
    cooking::check_nesting(geometry);
    std::vector<std::byte> key;
    Archive archive(key);
    archive(const_cast<Geometry&>(geometry), const_cast<Material&>(material));
    return shapes.try_emplace({reinterpret_cast<const char*>(key.data()), key.size()}, -1).first->second;
}

void BatchRecords::forget_shapes_not_in(const Slots<ShapeRecord>& slots) noexcept {
    std::erase_if(shapes, [&](const auto& entry) { return !slots.has(entry.second); });
}

const BodyDef* BatchRecords::built_body(int world, int local) const {
    if (!original) return &worlds[world].bodies[local].def;
    return original->records.bodies.is_live(local) ? &original->records.bodies[local].def : nullptr;
}

const JointRecord* BatchRecords::built_joint(int world, int local) const {
    const JointRecord& record = original ? original->records.joints[local] : worlds[world].joints[local];
    return record.header.a != record.header.b ? &record : nullptr;
}

void World::Implementation::finish_building_world() {
    const Transaction transaction(*this);
    BatchRecords::MemberWorld& member = batch->worlds.back();
    member.body_count = bodies.size() - member.first_body;
    member.joint_count = joints.size() - member.first_joint;
    member.sleeps = settings.sleep;
    member.gravity = settings.gravity;
    for (int body = member.first_body; body < bodies.size(); ++body) {
        BodyDef def = bodies[body].def;
        const Spatial<double> velocity = simulation->velocity(body);
        def.velocity = to_public(velocity.linear);
        def.angular_velocity = to_public(velocity.angular);
        if (!member.sleeps && std::exchange(def.can_sleep, false)) define_body(body, def, false);
        member.bodies.push_back({def, simulation->input(body)});
    }
    for (int joint = member.first_joint; joint < joints.size(); ++joint) member.joints.push_back(joints[joint]);
    simulation->set_gravity(int(batch->worlds.size()) - 1, settings.gravity);
}

// Cleans up after a `build` that threw. Its bodies may have reached the device, so they are removed rather than undone.
void World::Implementation::remove_abandoned_bodies() {
    const Transaction transaction(*this);
    const std::vector<BatchRecords::MemberWorld>& worlds = batch->worlds;
    const int first = worlds.empty() ? 0 : worlds.back().first_body + worlds.back().body_count;
    for (int body = first; body < bodies.size(); ++body) {
        if (bodies.is_live(body)) remove_body(body);
    }
    batch->damaged.erase(int(worlds.size()));
    deferred = nullptr;
}

void World::Implementation::replace_joint(int joint, const JointRecord& record) {
    joints.edit(joint) = record;
    if (!joints.is_live(joint)) {
        joints.revive(joint);
        attach(joint);
    }
    send_new_joint(joint);
    // Arrays may have given it drives that its record lacks.
    for (int k = 0; k < kCoordinates && batch->has_set_drives; ++k) {
        if (record.is_free(k)) send_drive(joint, k, true);
    }
}

void World::Implementation::reset_built_worlds(std::span<const int> worlds) {
    const Transaction transaction(*this);
    for (const int world : worlds) {
        const BatchRecords::MemberWorld& member = batch->worlds[world];
        for (int k = 0; k < member.joint_count; ++k) {
            const JointRecord* const record = batch->built_joint(world, k);
            if (record == nullptr) continue;
            replace_joint(member.first_joint + k, *record);
            if (record->header.is_wide()) simulation->edit(batch->wide_joints.at(member.first_joint + k));
        }
        for (int k = 0; k < member.body_count; ++k) {
            const auto& [def, input] = member.bodies[k];
            define_body(member.first_body + k, def, false);
            simulation->edit(
                BodyEdit<double>{.key = member.first_body + k, .fields = kNewBody | kInputField, .input = input});
        }
        simulation->set_gravity(world, member.gravity);
    }
}

Batch::Batch(const WorldDef& def) : world_(def) {
    world_.self_->batch = BatchRecords{def.settings};
}

int Batch::size() const {
    return static_cast<int>(World::Implementation::of(world_.self_).batch->worlds.size());
}

int Batch::add_world(const std::function<void(World&)>& build) {
    return world_.call([&](World::Implementation& self) {
        BatchRecords& batch = *self.batch;
        if (batch.is_building || !build) check::refuse("build", "must be set, and must not add a world itself");
        if (batch.original) check::refuse("add_world", "a batch of copies of a snapshot takes no other worlds");
        const int place = size();
        batch.worlds.push_back({self.bodies.size(), self.joints.size()});
        const Settings shared = std::exchange(self.settings, batch.given);
        try {
            batch.is_building = true;
            build(world_);
            if (place > 0 && (self.settings.substeps != shared.substeps || self.settings.hit_speed != shared.hit_speed))
                check::refuse("settings", "every world of a batch must have the same substeps and hit_speed");
            self.finish_building_world();
        } catch (...) {
            batch.worlds.pop_back();
            batch.is_building = false;
            self.settings = shared;
            self.do_when_possible(&World::Implementation::remove_abandoned_bodies);
            throw;
        }
        batch.is_building = false;
        batch.tables.reset();
        batch.damaged.erase(place);
        self.settings.profile = shared.profile;
        self.send_settings();
        return place;
    });
}

std::vector<BodyId> Batch::bodies(int world) const {
    return world_.call([&](World::Implementation& self) {
        const BatchRecords::MemberWorld& member = checked_member(*self.batch, world);
        std::vector<BodyId> handles(member.body_count);
        for (int i = 0; i < std::ssize(handles); ++i) handles[i] = self.handle<BodyId>(member.first_body + i);
        return handles;
    });
}

std::vector<JointId> Batch::joints(int world) const {
    return world_.call([&](World::Implementation& self) {
        const BatchRecords::MemberWorld& member = checked_member(*self.batch, world);
        std::vector<JointId> handles(member.joint_count);
        for (int i = 0; i < std::ssize(handles); ++i) handles[i] = self.handle<JointId>(member.first_joint + i);
        return handles;
    });
}

int Batch::world_of(BodyId body) const {
    return world_.call([&](World::Implementation& self) { return self.bodies[self.slot("body", body)].world; });
}

std::vector<std::uint64_t> Batch::hashes() const {
    return world_.call([&](World::Implementation& self) -> std::vector<std::uint64_t> {
        const std::vector<Bits64> hashes = self.simulation->hashes();
        return {hashes.begin(), hashes.begin() + size()};
    });
}

std::vector<int> Batch::failed() const {
    return world_.call([&](World::Implementation& self) -> std::vector<int> {
        return {self.batch->failed.begin(), self.batch->failed.end()};
    });
}

void Batch::reset(std::span<const int> worlds) {
    world_.call([&](World::Implementation& self) {
        BatchRecords& batch = *self.batch;
        check_each("worlds", worlds.size(), [&](std::size_t i) { checked_member(batch, worlds[i]); });
        if (worlds.empty()) return;
        batch.original ? self.reset_copies(worlds) : self.reset_built_worlds(worlds);
        for (const int world : worlds) {
            batch.failed.erase(world);
            batch.damaged.erase(world);
        }
    });
}

void Batch::reset(DeviceSpan<const std::uint8_t> flags) {
    world_.call([&](World::Implementation& self) {
        check_span("flags", flags, size());
        const std::vector<std::uint8_t> chosen = self.device->download(flags.data, flags.size);
        std::vector<int> worlds;
        for (int world = 0; world < std::ssize(chosen); ++world) {
            if (chosen[world] != 0) worlds.push_back(world);
        }
        reset(worlds);
    });
}

void Batch::step(double time_step, int steps) {
    check::within("steps", steps, 0, check::kLargest);
    if (time_step != 0) check::time_step(time_step);
    for (int step = 0; step < steps; ++step) world_.step(time_step);
}

Vec3 jitter(std::uint64_t seed, std::uint64_t world, std::uint32_t body) {
    const std::array<std::uint32_t, 4> bits = philox({body, 0, std::uint32_t(world), std::uint32_t(world >> 32)},
                                                     {std::uint32_t(seed), std::uint32_t(seed >> 32)});
    const auto coordinate = [&](int k) { return (bits[k] + 0.5) * 0x1p-31 - 1; };
    return {coordinate(0), coordinate(1), coordinate(2)};
}

}  // namespace cairn
