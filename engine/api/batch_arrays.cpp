// A batch's arrays by world, and what keeps the host's records in step with them.
#include <cairn/batch.hpp>

#include "api/batch_tables.hpp"
#include "api/implementation.hpp"
#include "world/batch_edits.hpp"

namespace cairn {
namespace {

constexpr int kMostAccelerometers = 64;

enum class Presence { Optional, Required };

template <class T>
void check_rows(std::string_view field, DeviceSpan<T> array, const BatchView& batch, int width,
                Presence presence = Presence::Optional) {
    if (array.size == 0 && presence == Presence::Optional) return;
    const std::size_t needed = BatchView::row(batch.worlds, width);
    if (array.size != needed) {
        check::refuse(field, "has " + std::to_string(array.size) + " entries, but needs " + std::to_string(needed) +
                                 ": " + std::to_string(width) + " for each of " + std::to_string(batch.worlds) +
                                 " worlds");
    }
    check_span(field, array, needed);
}

const std::uint8_t* checked_mask(DeviceSpan<const std::uint8_t> mask, const BatchView& batch) {
    check_rows("mask", mask, batch, 1);
    return mask.size > 0 ? mask.data : nullptr;
}

/// Keeps the record's double if the device has just that, in its own precision.
void update(double& recorded, double on_device) {
    if (double(float(recorded)) != on_device) recorded = on_device;
}

void update(Freedom& freedom, const DriveReading& drive) {
    update(freedom.force, drive.force);
    if (freedom.motor && freedom.motor->target) {
        update(*freedom.motor->target, drive.goal);
        update(freedom.motor->target_speed, drive.target_speed);
    } else if (freedom.motor) {
        update(freedom.motor->speed, drive.goal);
    }
    if (!freedom.spring && drive.stiffness + drive.damping == 0 && drive.spring_target == 0 && drive.spring_speed == 0)
        return;
    Spring& spring = freedom.spring ? *freedom.spring : freedom.spring.emplace();
    update(spring.stiffness, drive.stiffness);
    update(spring.damping, drive.damping);
    update(spring.target, drive.spring_target);
    update(spring.speed, drive.spring_speed);
    if (drive.spring_force < kHuge<float>) update(spring.max_force, drive.spring_force);
}

}  // namespace

const BatchTables& World::Implementation::batch_tables() {
    require_built("arrays by world");
    if (!batch->tables) batch->tables = std::make_shared<BatchTables>(*device, *batch);
    return *batch->tables;
}

void World::Implementation::fetch_drives(int joint, JointRecord& record) const {
    if (!batch || !batch->has_set_drives || record.header.kind == JointKind::Cone) return;
    for (int k = 0; k < kCoordinates; ++k) {
        if (!record.is_free(k)) continue;
        if (const std::optional<DriveReading> drive = simulation->read_drive(joint, k))
            update(record.edit_freedom(k), *drive);
    }
}

double World::Implementation::present_mass(int body) const {
    const double recorded = bodies[body].mass;
    const double given = recorded > 0 && batch && batch->has_set_masses ? simulation->overriding_mass(body) : 0;
    return given > 0 ? given : recorded;
}

void World::Implementation::mend_world(int world) {
    const BatchRecords::MemberWorld& member = batch->worlds[world];
    for (int k = 0; k < member.body_count; ++k) {
        const int body = member.first_body + k;
        const BodyDef* const built = batch->built_body(world, k);
        if (built == nullptr || built->motion == Motion::Static) continue;
        BodyDef def = bodies[body].def;
        if (def.motion != Motion::Static || def.mask != 0) continue;
        def.motion = built->motion;
        def.mask = built->mask;
        define_body(body, def, false);
    }
    for (int k = 0; k < member.joint_count; ++k) {
        const int joint = member.first_joint + k;
        const JointRecord* const built = batch->built_joint(world, k);
        if (built == nullptr || joints.is_live(joint)) continue;
        JointRecord record = *built;
        if (batch->original) record.shift(member.first_body, member.first_joint);
        // The device still has its gains and targets. A removal clears the rest, if it has been sent.
        fetch_drives(joint, record);
        for (auto& [coordinate, freedom] : record.freedoms) {
            const Freedom as_built = built->freedom(coordinate);
            freedom.force = as_built.force;
            if (freedom.motor && as_built.motor) freedom.motor->target_speed = as_built.motor->target_speed;
        }
        replace_joint(joint, record);
    }
}

BatchLayout Batch::layout() const {
    return world_.call([](World::Implementation& self) { return self.batch_tables().layout(); });
}

int Batch::add_accelerometer(const Accelerometer& accelerometer) {
    return world_.call([&](World::Implementation& self) {
        std::vector<Accelerometer>& all = self.batch->accelerometers;
        const int bodies = self.batch_tables().view().bodies;
        if (accelerometer.body < 0 || accelerometer.body >= bodies ||
            self.batch->built_body(0, accelerometer.body) == nullptr) {
            check::refuse("body", "each world has " + std::to_string(bodies) + " bodies, and none with the index " +
                                      std::to_string(accelerometer.body));
        }
        static_cast<void>(checked_pose(accelerometer.pose, "pose.rotation", "pose.position"));
        if (all.size() == kMostAccelerometers)
            check::refuse("accelerometer", "a world holds at most " + std::to_string(kMostAccelerometers));
        all.push_back(accelerometer);
        self.batch->tables.reset();
        self.simulation->keep_accelerations();
        return int(all.size()) - 1;
    });
}

void Batch::set_actuators(std::vector<SceneActuator> actuators, std::vector<JointDrive> own_drives) {
    world_.call([&](World::Implementation& self) {
        static_cast<void>(self.batch_tables().view());
        if (size() == 0) check::refuse("actuators", "the batch has no worlds yet; add them first");
        BatchRecords& batch = *self.batch;
        const auto exchange = [&] {
            std::swap(batch.actuators, actuators);
            std::swap(batch.own_drives, own_drives);
        };
        exchange();
        try {
            batch.tables = std::make_shared<BatchTables>(*self.device, batch);
        } catch (...) {
            exchange();
            throw;
        }
    });
}

bool Batch::has_actuators(std::span<const SceneActuator> actuators, std::span<const JointDrive> own_drives) const {
    const auto law = [](const SceneActuator& a) {
        return std::tie(a.joints, a.gain, a.bias, a.control_range, a.force_range);
    };
    return world_.call([&](World::Implementation& self) {
        return std::ranges::equal(self.batch->actuators, actuators, {}, law, law) &&
               std::ranges::equal(self.batch->own_drives, own_drives);
    });
}

void Batch::observe(const BatchOutputs& outputs) const {
    world_.call([&](World::Implementation& self) {
        const BatchView& batch = self.batch_tables().view();
        check_rows("joint_positions", outputs.joint_positions, batch, batch.freedoms);
        check_rows("joint_speeds", outputs.joint_speeds, batch, batch.freedoms);
        check_rows("joint_forces", outputs.joint_forces, batch, batch.freedoms);
        check_rows("root_states", outputs.root_states, batch, batch.roots * kStateWidth);
        check_rows("body_states", outputs.body_states, batch, batch.bodies * kStateWidth);
        check_rows("contact_forces", outputs.contact_forces, batch, batch.bodies * 3);
        check_rows("accelerations", outputs.accelerations, batch, batch.accelerometers * 3);
        check_rows("failed", outputs.failed, batch, 1);
        self.simulation->observe(batch, outputs);
    });
}

void Batch::set(const BatchInputs& inputs, DeviceSpan<const std::uint8_t> mask) {
    world_.call([&](World::Implementation& self) {
        const BatchView& batch = self.batch_tables().view();
        check_rows("forces", inputs.forces, batch, batch.freedoms);
        check_rows("targets", inputs.targets, batch, batch.freedoms);
        check_rows("target_speeds", inputs.target_speeds, batch, batch.freedoms);
        check_rows("stiffness", inputs.stiffness, batch, batch.freedoms);
        check_rows("damping", inputs.damping, batch, batch.freedoms);
        check_rows("masses", inputs.masses, batch, batch.bodies);
        check_rows("frictions", inputs.frictions, batch, batch.bodies);
        check_rows("gravity", inputs.gravity, batch, 3);
        check_rows("controls", inputs.controls, batch, batch.actuators);
        self.simulation->set_inputs(batch, inputs, checked_mask(mask, batch));
        self.batch->has_set_drives |= sets_drives(inputs);
        self.batch->has_set_masses |= inputs.masses.size > 0;
    });
}

void Batch::reset(DeviceSpan<const std::uint8_t> mask, const BatchStates& states) {
    world_.call([&](World::Implementation& self) {
        const BatchView& batch = self.batch_tables().view();
        check_rows("joint_positions", states.joint_positions, batch, batch.freedoms, Presence::Required);
        check_rows("joint_speeds", states.joint_speeds, batch, batch.freedoms);
        check_rows("root_states", states.root_states, batch, batch.roots * kStateWidth, Presence::Required);
        const std::uint8_t* const on_device = checked_mask(mask, batch);

        std::vector<int> to_mend;
        if (!self.batch->damaged.empty()) {
            const std::vector<std::uint8_t> chosen = self.device->download(on_device, mask.size);
            for (const int world : self.batch->damaged) {
                if (chosen.empty() || chosen[world] != 0) to_mend.push_back(world);
            }
            const Transaction transaction(self);
            for (const int world : to_mend) self.mend_world(world);
        }
        self.simulation->reset_worlds(batch, states, on_device);
        for (const int world : to_mend) {
            self.batch->failed.erase(world);
            self.batch->damaged.erase(world);
        }
    });
}

}  // namespace cairn
