// A batch whose worlds are copies of one snapshot. Each copy has the snapshot's slots, and all share its shapes.
#include <cairn/batch.hpp>

#include "api/body_def.hpp"
#include "api/implementation.hpp"

namespace cairn {
namespace {

/// Overwrites one world's bodies and joints with the original's, or adds them if it is the next world.
void copy_records(const Records& original, int world, Records& records) {
    const int first_body = world * original.bodies.size();
    const int first_joint = world * original.joints.size();
    for (int slot = 0; slot < original.bodies.size(); ++slot) {
        records.bodies.generations.edit(first_body + slot) = original.bodies.generations[slot];
        BodyRecord& body = records.bodies.edit(first_body + slot) = original.bodies[slot];
        body.world = world;
        body.def.shape.world = records.tag;
        for (int& joint : body.joints) joint += first_joint;
    }
    for (int slot = 0; slot < original.joints.size(); ++slot) {
        records.joints.generations.edit(first_joint + slot) = original.joints.generations[slot];
        JointRecord& joint = records.joints.edit(first_joint + slot) = original.joints[slot];
        joint.shift(first_body, first_joint);
    }
}

/// A batch never uses a slot again, so all that are empty are retired.
template <class Record>
void retire_empty_slots(Slots<Record>& slots) {
    slots.retired = {};
    for (int slot = 0; slot < slots.size(); ++slot) {
        if (!slots.is_live(slot)) slots.retired.push_back(slot);
    }
}

/// The original's bodies count as users too, so that its shapes are there for a reset.
void count_users_of_shapes(const Records& original, Records& records) {
    std::vector<int> users(records.shapes.size());
    for (const Records* each : {&original, &std::as_const(records)}) {
        for (int body = 0; body < each->bodies.size(); ++body) {
            if (!each->bodies.is_live(body)) continue;
            ++users[each->bodies[body].def.shape.index];
            ++users[each->bodies[body].collider];
        }
    }
    for (int shape = 0; shape < records.shapes.size(); ++shape) {
        records.shapes.edit(shape).users = users[shape];
        if (users[shape] == 0 && records.shapes[shape].removed) records.shapes.remove(shape);
    }
}

std::array<int, kTreeKinds> count_leaves(const Records& records) {
    std::array<int, kTreeKinds> leaves{};
    for (int body = 0; body < records.bodies.size(); ++body) {
        if (records.bodies.is_live(body) && records.bodies[body].def.enabled)
            ++leaves[tree_of(records.bodies[body].def)];
    }
    return leaves;
}

}  // namespace

void World::Implementation::place_copies(Records records, std::span<const SavedWorld> worlds) {
    const BatchRecords::Original& original = *batch->original;
    for (int world = 0; world < std::ssize(worlds); ++world) {
        if (worlds[world].state == &original.state) copy_records(original.records, world, records);
    }
    retire_empty_slots(records.bodies);
    retire_empty_slots(records.joints);
    count_users_of_shapes(original.records, records);
    HostState joined = join_states(worlds, {original.records.bodies.size(), original.records.joints.size()});
    joined.saved.header.leaves = count_leaves(records);
    replace_state(std::move(records), joined.saved);
    device->backend().finish();
}

void World::Implementation::reset_copies(std::span<const int> worlds) {
    const HostState present = copy_to_host(*device, simulation->state());
    std::vector<SavedWorld> sources(batch->worlds.size());
    for (int world = 0; world < std::ssize(sources); ++world) sources[world] = {&present, world};
    for (const int world : worlds) sources[world] = {&batch->original->state, 0};
    std::vector<Gravity<double>> gravities = simulation->gravities();
    const Vector3<double> original = vector_cast<double>(settings.gravity);
    for (const int world : worlds) gravities[world] = {original, length(original)};
    place_copies(*this, sources);
    simulation->restore_gravities(gravities);
    if (!batch->accelerometers.empty()) simulation->keep_accelerations();
}

Batch::Batch(std::span<const std::byte> snapshot, int copies, const WorldDef& def) : world_(def) {
    // The restore brings the snapshot of any version up to date. It also takes the snapshot's tag, which a batch must
    // not.
    const std::uint32_t tag = world_.self_->tag;
    world_.restore(snapshot);
    world_.call([&](World::Implementation& self) {
        const int bodies = self.bodies.size();
        const int joints = self.joints.size();
        check::within("copies", copies, 1,
                      std::min(kMaxBodies / std::max(bodies, 1), kMaxJoints / std::max(joints, 1)));
        BatchRecords& batch = self.batch.emplace(BatchRecords{self.settings});
        batch.original = {self, copy_to_host(*self.device, self.simulation->state())};
        for (int world = 0; world < copies; ++world)
            batch.worlds.push_back({world * bodies, world * joints, bodies, joints});
        self.place_copies({.shapes = self.shapes, .bodies = {}, .joints = {}, .settings = self.settings, .tag = tag},
                          std::vector<SavedWorld>(copies, {&batch.original->state, 0}));
    });
}

}  // namespace cairn
