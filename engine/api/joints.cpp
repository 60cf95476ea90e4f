#include <algorithm>

#include "api/aimed_joint.hpp"
#include "api/implementation.hpp"
#include "api/joint_def.hpp"

namespace cairn {
namespace {

int coordinate_in(const JointRecord& joint, Axis axis) {
    return axis == Axis::Main ? joint.header.main() : coordinate_of(axis);
}

/// Checks one of the two joints that a gear couples, and returns the body that moves on it.
int checked_gear_end(const Records& records, const char* field, JointId handle) {
    const JointRecord& joint = records.joints[records.slot(field, handle)];
    if (joint.header.kind != JointKind::Frames || joint.header.locks(joint.header.main()))
        check::refuse(field, "must be a hinge, a slider or a wheel");
    return joint.header.b != kFixed ? joint.header.b : joint.header.a;
}

std::pair<int, int> checked_bodies(const Records& records, const JointDef& def) {
    const auto [a, b] = std::visit(
        [&](const auto& typed) {
            if constexpr (requires { typed.body_a; }) {
                return std::pair{typed.body_a ? records.slot("body_a", typed.body_a) : kFixed,
                                 typed.body_b ? records.slot("body_b", typed.body_b) : kFixed};
            } else if constexpr (requires { typed.chassis; }) {
                return std::pair{records.slot("chassis", typed.chassis), int(kFixed)};
            } else {
                const int first = checked_gear_end(records, "first", typed.first);
                const int second = checked_gear_end(records, "second", typed.second);
                if (typed.first == typed.second) check::refuse("second", "a gear can't tie a joint to itself");
                return std::pair{first, second == first ? kFixed : second};
            }
        },
        def);
    if (a == b)
        check::refuse("bodies",
                      a == kFixed ? "a joint needs at least one body" : "a joint can't join a body to itself");
    return {a, b};
}

std::optional<Transform<double>> checked_option(const std::string& field, const std::optional<Pose>& pose) {
    if (!pose) return {};
    return checked_pose(*pose, field + ".rotation", field + ".position");
}

int checked_custom(const Records& records, JointId handle) {
    const int joint = records.slot("joint", handle);
    if (records.joints[joint].header.kind != JointKind::Custom) check::refuse("joint", "is not a CustomJoint");
    return joint;
}

int checked_turning(const Records& records, JointId handle) {
    const int joint = records.slot("joint", handle);
    const JointHeader& header = records.joints[joint].header;
    const bool is_hinge = header.kind == JointKind::Frames && header.locked == (kTranslations | kSwings);
    if (header.kind != JointKind::Cone && !is_hinge) check::refuse("joint", "must be a BallJoint or a HingeJoint");
    return joint;
}

void note_drive(JointHeader& header, int coordinate, const CheckedDrive& checked) {
    header.drive_rows |= checked.rows << kDriveRows * coordinate;
    header.actuated |= unsigned(checked.is_actuated()) << coordinate;
}

DriveEdit<double> drive_edit(int joint, int coordinate, const CheckedDrive& checked, bool sets_goal) {
    return {kCoordinates * joint + coordinate, sets_goal, checked.drive, checked.actuation, checked.damping};
}

}  // namespace

// Adds the joint to its bodies' lists. It bypasses the undo log, which would copy a body's whole list, and a hub's can
// be long. detach_undone undoes it instead.
void World::Implementation::attach(int joint) {
    for (const int body : {joints[joint].header.a, joints[joint].header.b}) {
        if (body == kFixed) continue;
        std::vector<int>& list = bodies.records.edit_unlogged(body).joints;
        bodies_with_new_joints.push_back(body);
        list.push_back(joint);
    }
}

void World::Implementation::detach_undone() noexcept {
    for (const int body : bodies_with_new_joints) {
        if (body >= bodies.size()) continue;
        std::vector<int>& list = bodies.records.edit_unlogged(body).joints;
        while (!list.empty() && !joints.has(list.back())) list.pop_back();
    }
    bodies_with_new_joints.clear();
}

void World::Implementation::send_joint(int joint, JointChange change) const {
    const JointRecord& record = joints[joint];
    JointEdit<double> edit{joint, change, record.header, {}, {}, {}, record.strength};
    if (record.is_aimed()) {
        const AimedJoint aimed(record);
        if (record.header.kind == JointKind::Cone) edit.header.kind = JointKind::Swing;
        simulation->edit(AimEdit<double>{joint, aimed.aim});
        for (int k = record.header.kind == JointKind::Cone ? kHeading : kTwist; k < kCoordinates; ++k) {
            const CheckedDrive checked = checked_drive(aimed.freedoms[k - kHeading]);
            note_drive(edit.header, k, checked);
            simulation->edit(drive_edit(joint, k, checked, true));
        }
    } else {
        for (const auto& [k, freedom] : record.freedoms) note_drive(edit.header, k, checked_drive(freedom));
    }
    if (edit.header.kind == JointKind::Cone && edit.header.drive_rows == 0 && edit.header.actuated == 0)
        edit.header.kind = JointKind::Point;

    double reach = kHuge<double>;
    const auto in_collider = [&](int body, const Transform<double>& frame) {
        if (body == kFixed) edit.world_anchor = frame.position;
        if (body == kFixed) return Transform<double>{frame.rotation, {}};
        const Transform<double> local = inverse(collider_of(body).frame) * frame;
        if (bodies[body].mass > 0)
            reach = lesser(reach, greater(collider_of(body).collider.outer_radius, length(local.position)));
        return local;
    };
    const Transform<double> a = in_collider(record.header.a, record.frame_a);
    const Transform<double> b = in_collider(record.header.b, record.frame_b);
    edit.anchors = {a.position, 2 * reach, b.position, record.length};
    edit.axes = {a.rotation, b.rotation};
    simulation->edit(edit);
}

void World::Implementation::send_new_joint(int joint) const {
    send_joint(joint, kAddedOrRemoved);
    if (const std::shared_ptr<const VehicleJoint>& vehicle = joints[joint].vehicle) {
        simulation->set_vehicle(joint, *vehicle, joints[joint].frame_a.rotation);
        simulation->set_controls(joint, vehicle->controls);
    }
    if (joints[joint].freedoms.empty()) return;
    for (int k = 0; k < kCoordinates; ++k) {
        if (joints[joint].is_free(k)) send_drive(joint, k, true);
    }
}

void World::Implementation::send_drive(int joint, int coordinate, bool sets_goal) const {
    if (joints[joint].is_aimed()) return;  // send_joint sends those
    simulation->edit(drive_edit(joint, coordinate, checked_drive(joints[joint].freedom(coordinate)), sets_goal));
}

void World::Implementation::remove_joint(int joint) {
    const JointHeader header = joints[joint].header;
    if (batch) batch->damaged.insert(bodies[header.b != kFixed ? header.b : header.a].world);
    simulation->edit(JointEdit<double>{joint,
                                       kAddedOrRemoved,
                                       {header.a, header.b, JointKind::None, 0, 1, 0, 0, 0},
                                       {},
                                       {Quaternion<double>::identity(), Quaternion<double>::identity()},
                                       {},
                                       {}});
    joints.remove(joint);
    for (const int body : {header.a, header.b}) {
        if (body != kFixed) std::erase(bodies.edit(body).joints, joint);
    }
    // Gears that couple this joint go with it. Each is listed among the joints of the body that this joint moves.
    const std::vector<int> others = bodies[header.b != kFixed ? header.b : header.a].joints;
    for (const int other : others) {
        if (std::ranges::count(joints[other].geared, joint) > 0) remove_joint(other);
    }
}

JointId World::add_joint(const JointDef& def, const JointOptions& options) {
    return edit([&](Implementation& self) {
        if (self.joints.size() == kMaxJoints && self.joints.free.empty())
            check::refuse("joint", "a world holds at most " + std::to_string(kMaxJoints));
        const auto [a, b] = checked_bodies(self, def);
        if (self.batch) self.batch->require_building("add_joint");
        if (self.batch && std::min(a == kFixed ? b : a, b == kFixed ? a : b) < self.batch->worlds.back().first_body)
            check::refuse("bodies", "must be of the world that is being built");
        JointRecord record = describe_joint(def);
        record.strength = {lesser(check::within("break_force", options.break_force, 0, kUnlimited), kHuge<double>),
                           lesser(check::within("break_torque", options.break_torque, 0, kUnlimited), kHuge<double>)};
        record.user_data = options.user_data;
        JointHeader& header = record.header;
        header.a = a;
        header.b = b;
        header.bodies_collide =
            header.kind == JointKind::Gear || (options.bodies_collide && header.kind != JointKind::None);
        header.breakable = lesser(record.strength.force, record.strength.torque) < kHuge<double>;
        const auto fix_to = [&](int body, const std::optional<Transform<double>>& given, Transform<double>& frame) {
            if (body == kFixed || record.vehicle) return;
            frame =
                header.is_wide() ? self.collider_of(body).frame : inverse(given ? *given : self.pose_of(body)) * frame;
        };
        fix_to(a, checked_option("pose_a", options.pose_a), record.frame_a);
        fix_to(b, checked_option("pose_b", options.pose_b), record.frame_b);

        WideEdit<double> wide{};
        if (const auto* custom = std::get_if<CustomJoint>(&def)) wide.equations = checked_equations(custom->rows);
        if (const auto* gear = std::get_if<GearJoint>(&def)) {
            record.geared = {int(gear->first.index), int(gear->second.index)};
            wide.gearing = {record.geared, gear->ratio, 0, {kNotYetSeen, kNotYetSeen}};
        }

        const int joint = wide.key = self.joints.add(record);
        self.attach(joint);
        self.send_new_joint(joint);
        if (header.is_wide() && self.batch) self.batch->wide_joints[joint] = wide;
        if (header.is_wide()) self.simulation->edit(wide);
        return self.handle<JointId>(joint);
    });
}

void World::remove_joint(JointId joint) {
    edit([&](Implementation& self) {
        self.remove_joint(self.slot("joint", joint));
        self.drop_unsent();
    });
}

template <class Part>
void World::Implementation::retune(JointId handle, Axis axis, Part Freedom::*part, const Part& value) {
    const int joint = slot("joint", handle);
    const int coordinate = coordinate_in(joints[joint], axis);
    if (!joints[joint].is_free(coordinate)) check::refuse("axis", "this joint is not free to move that way");
    JointRecord& record = joints.edit(joint);
    fetch_drives(joint, record);
    Freedom& freedom = record.edit_freedom(coordinate);
    freedom.*part = value;
    checked_drive(freedom);
    check_ranges(record);
    send_joint(joint, kRetuned);
    // Only a new motor replaces a motor's goal: the goal may have been set from device memory since.
    send_drive(joint, coordinate, std::is_same_v<Part, std::optional<Motor>> || !freedom.motor);
}

void World::set_limits(JointId joint, const std::optional<Limits>& limits, Axis axis) {
    edit([&](Implementation& self) { self.retune(joint, axis, &Freedom::limits, limits); });
}

void World::set_motor(JointId joint, const std::optional<Motor>& motor, Axis axis) {
    edit([&](Implementation& self) { self.retune(joint, axis, &Freedom::motor, motor); });
}

void World::set_spring(JointId joint, const std::optional<Spring>& spring, Axis axis) {
    edit([&](Implementation& self) { self.retune(joint, axis, &Freedom::spring, spring); });
}

void World::set_joint_armature(JointId joint, double armature, Axis axis) {
    edit([&](Implementation& self) { self.retune(joint, axis, &Freedom::armature, armature); });
}

void World::set_joint_friction(JointId joint, double friction, Axis axis) {
    edit([&](Implementation& self) { self.retune(joint, axis, &Freedom::friction, friction); });
}

void World::set_joint_max_speed(JointId joint, double max_speed, Axis axis) {
    edit([&](Implementation& self) { self.retune(joint, axis, &Freedom::max_speed, max_speed); });
}

void World::set_joint_force(JointId joint, double force, Axis axis) {
    edit([&](Implementation& self) { self.retune(joint, axis, &Freedom::force, force); });
}

void World::set_joint_damping(JointId joint, double damping, Axis axis) {
    edit([&](Implementation& self) { self.retune(joint, axis, &Freedom::damping, damping); });
}

void World::set_drive(JointId joint, const std::optional<OrientationDrive>& drive) {
    edit([&](Implementation& self) {
        const int slot = checked_turning(self, joint);
        JointRecord& record = self.joints.edit(slot);
        const bool was_aimed = record.is_aimed();
        record.drive = drive ? std::optional(checked_orientation_drive(*drive)) : std::nullopt;
        check_ranges(record);
        self.send_joint(slot, kRetuned);
        if (!was_aimed || record.is_aimed()) return;
        self.simulation->edit(AimEdit<double>{slot, {}});
        for (int k = kHeading; k < kCoordinates; ++k) self.send_drive(slot, k, true);
    });
}

std::optional<OrientationDrive> World::drive(JointId joint) const {
    return read([&](Implementation& self) { return self.joints[checked_turning(self, joint)].drive; });
}

void World::set_rows(JointId custom_joint, std::span<const CustomRow> rows) {
    edit([&](Implementation& self) {
        const int joint = checked_custom(self, custom_joint);
        const WideEdit<double> wide{joint, checked_equations(rows), {}};
        self.simulation->edit(wide);
        self.joints.edit(joint).header.locked = std::uint8_t((1U << rows.size()) - 1);
        self.send_joint(joint, kRetuned);
        if (self.batch && self.batch->is_building && joint >= self.batch->worlds.back().first_joint)
            self.batch->wide_joints.at(joint) = wide;
    });
}

void World::set_motor_goals(DeviceSpan<const float> goals, Axis axis) {
    call([&](Implementation& self) {
        check_span("goals", goals, self.joints.size());
        self.simulation->set_goals({goals.data, goals.size}, coordinate_of(axis));
    });
}

std::optional<Freedom> World::freedom(JointId joint, Axis axis) const {
    return call([&](Implementation& self) {
        JointRecord record = self.joints[self.slot("joint", joint)];
        self.fetch_drives(int(joint.index), record);
        const int coordinate = coordinate_in(record, axis);
        return record.is_free(coordinate) ? std::optional(record.freedom(coordinate)) : std::nullopt;
    });
}

JointState World::joint_state(JointId joint, Axis axis) const {
    return call([&](Implementation& self) -> JointState {
        const int slot = self.slot("joint", joint);
        const JointRecord& record = self.joints[slot];
        const int k = coordinate_in(record, axis);
        const JointReading reading = self.simulation->joint(slot);
        return {reading.position[k],
                reading.speed[k],
                reading.drive_force[k],
                to_public(reading.force),
                to_public(reading.torque),
                to_public(reading.anchor_a),
                to_public(reading.anchor_b),
                self.handle<BodyId>(record.header.a),
                self.handle<BodyId>(record.header.b),
                record.user_data};
    });
}

std::vector<double> World::row_forces(JointId custom_joint) const {
    return call([&](Implementation& self) -> std::vector<double> {
        const int joint = checked_custom(self, custom_joint);
        const JointReading reading = self.simulation->joint(joint);
        return {reading.row_force.begin(), reading.row_force.begin() + count_bits(self.joints[joint].header.locked)};
    });
}

std::vector<JointId> World::joints() const {
    return call([&](Implementation& self) { return self.handles<JointId>(); });
}

}  // namespace cairn
