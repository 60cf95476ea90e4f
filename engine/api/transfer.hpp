// The members that a snapshot holds of each struct.
//
// To add a member to a record, add it here under a new name. An older snapshot then leaves it at its default. A stored
// name keeps its meaning and its type for ever, and so do the order of a variant's alternatives and the values of an
// enum.
#pragma once

#include "api/archive.hpp"
#include "api/records.hpp"
#include "world/simulation.hpp"

namespace cairn {

// clang-format off

// These will never gain a member, so they are stored with no names.
inline void transfer(Archive& a, Vec3& v) { a(v.x, v.y, v.z); }
inline void transfer(Archive& a, Quat& q) { a(q.x, q.y, q.z, q.w); }
inline void transfer(Archive& a, Vector3<double>& v) { a(v.x, v.y, v.z); }
inline void transfer(Archive& a, Quaternion<double>& q) { a(q.x, q.y, q.z, q.w); }
inline void transfer(Archive& a, Transform<double>& t) { a(t.rotation, t.position); }
inline void transfer(Archive& a, ShapeId& id) { a(id.index, id.generation, id.world); }
inline void transfer(Archive& a, AxisSet& axes) { a(axes.x, axes.y, axes.z); }

inline void transfer(Archive& a, Motion& m) { a.choice("motion", m, Motion::Dynamic); }
inline void transfer(Archive& a, JointKind& k) { a.choice("joint", k, JointKind::Vehicle); }
inline void transfer(Archive& a, Combine& c) { a.choice("rule", c, Combine::Default); }
inline void transfer(Archive& a, Precision& p) { a.choice("precision", p, Precision::Double); }

inline void transfer(Archive& a, Box& b) { a.record({"Box", "half_extents"}, b.half_extents); }
inline void transfer(Archive& a, Sphere& s) { a.record({"Sphere", "radius"}, s.radius); }
inline void transfer(Archive& a, Capsule& c) { a.record({"Capsule", "radius half_height"}, c.radius, c.half_height); }
inline void transfer(Archive& a, Cylinder& c) { a.record({"Cylinder", "radius half_height"}, c.radius, c.half_height); }
inline void transfer(Archive& a, Hull& h) { a.record({"Hull", "points"}, h.points); }
inline void transfer(Archive& a, Plane& /*plane*/) { a.record({"Plane", ""}); }
inline void transfer(Archive& a, Compound& c) { a.record({"Compound", "children"}, c.children); }
inline void transfer(Archive& a, Inertia& i) { a.record({"Inertia", "moments axes"}, i.moments, i.axes); }
inline void transfer(Archive& a, Limits& l) { a.record({"Limits", "lower upper"}, l.lower, l.upper); }
// clang-format on

inline void transfer(Archive& a, Material& m) {
    a.record({"Material",
              "friction restitution rolling_resistance friction_priority static_friction friction_rule "
              "restitution_rule id"},
             m.friction, m.restitution, m.rolling_resistance, m.friction_priority, m.static_friction, m.friction_rule,
             m.restitution_rule, m.id);
}

inline void transfer(Archive& a, Mesh& m) {
    a.record({"Mesh", "vertices triangles materials triangle_materials"}, m.vertices, m.triangles, m.materials,
             m.triangle_materials);
}

inline void transfer(Archive& a, HeightField& f) {
    a.record({"HeightField", "columns heights spacing_x spacing_z materials cell_materials"}, f.columns, f.heights,
             f.spacing_x, f.spacing_z, f.materials, f.cell_materials);
}

inline void transfer(Archive& a, CollisionFilter& f) {
    a.record({"CollisionFilter", "layers mask"}, f.layers, f.mask);
}

inline void transfer(Archive& a, Child& c) {
    a.record({"Child", "geometry position rotation material relative_density filter"}, c.geometry, c.position,
             c.rotation, c.material, c.relative_density, c.filter);
}

inline void transfer(Archive& a, Reports& r) {
    a.record({"Reports", "contacts hits sleep moves"}, r.contacts, r.hits, r.sleep, r.moves);
}

inline void transfer(Archive& a, Motor& m) {
    a.record({"Motor", "speed target max_force target_speed"}, m.speed, m.target, m.max_force, m.target_speed);
}

inline void transfer(Archive& a, Spring& s) {
    a.record({"Spring", "stiffness damping target speed max_force"}, s.stiffness, s.damping, s.target, s.speed,
             s.max_force);
}

inline void transfer(Archive& a, Freedom& f) {
    a.record({"Freedom", "limits motor spring armature friction max_speed force damping"}, f.limits, f.motor, f.spring,
             f.armature, f.friction, f.max_speed, f.force, f.damping);
}

inline void transfer(Archive& a, OrientationDrive& d) {
    a.record({"OrientationDrive", "target velocity max_torque stiffness damping"}, d.target, d.velocity, d.max_torque,
             d.stiffness, d.damping);
}

inline void transfer(Archive& a, Fluid& f) {
    a.record({"Fluid", "density velocity drag damping wave_damping"}, f.density, f.velocity, f.drag, f.damping,
             f.wave_damping);
}

inline void transfer(Archive& a, Tyre& t) {
    a.record({"Tyre", "friction peak_slip peak_angle sliding rolling_resistance"}, t.friction, t.peak_slip,
             t.peak_angle, t.sliding, t.rolling_resistance);
}

inline void transfer(Archive& a, Wheel& w) {
    a.record({"Wheel",
              "position radius width inertia travel stiffness damping max_steer drive brake_torque handbrake_torque "
              "tyre"},
             w.position, w.radius, w.width, w.inertia, w.travel, w.stiffness, w.damping, w.max_steer, w.drive,
             w.brake_torque, w.handbrake_torque, w.tyre);
}

inline void transfer(Archive& a, AntiRollBar& b) {
    a.record({"AntiRollBar", "left right stiffness"}, b.left, b.right, b.stiffness);
}

inline void transfer(Archive& a, Drivetrain& d) {
    a.record({"Drivetrain", "max_torque max_power max_speed gears reverse_gear torque_bias"}, d.max_torque, d.max_power,
             d.max_speed, d.gears, d.reverse_gear, d.torque_bias);
}

inline void transfer(Archive& a, VehicleControls& c) {
    a.record({"VehicleControls", "throttle brake handbrake steering gear"}, c.throttle, c.brake, c.handbrake,
             c.steering, c.gear);
}

// The chassis is the joint's body a.
inline void transfer(Archive& a, VehicleJoint& v) {
    a.record({"Vehicle", "wheels anti_roll_bars drivetrain forward up anti_lock air_drag downforce controls"}, v.wheels,
             v.anti_roll_bars, v.drivetrain, v.forward, v.up, v.anti_lock, v.air_drag, v.downforce, v.controls);
}

inline void transfer(Archive& a, Settings& s) {
    a.record({"Settings", "gravity substeps sleep hit_speed"}, s.gravity, s.substeps, s.sleep, s.hit_speed);
}

// The pose and the velocities are in the device's columns.
inline void transfer(Archive& a, BodyRecord& body) {
    BodyDef& d = body.def;
    a.record({"Body",
              "shape motion density given_mass linear_damping angular_damping surface_velocity centre given_inertia "
              "gravity_scale locked_travel locked_turn can_sleep layers mask sensor reports user_data collider mass "
              "inertia world local joints enabled one_way fluid"},
             d.shape, d.motion, d.density, d.mass, d.linear_damping, d.angular_damping, d.surface_velocity, d.centre,
             d.inertia, d.gravity_scale, d.locked_travel, d.locked_turn, d.can_sleep, d.layers, d.mask, d.sensor,
             d.reports, d.user_data, body.collider, body.mass, body.inertia, body.world, body.local, body.joints,
             d.enabled, d.one_way, d.fluid);
}

inline void transfer(Archive& a, JointRecord& joint) {
    // One for each coordinate, or none.
    std::vector<Freedom> freedoms;
    for (int k = 0; k < kCoordinates && !joint.freedoms.empty(); ++k) freedoms.push_back(joint.freedom(k));
    JointHeader& h = joint.header;
    std::optional<VehicleJoint> vehicle = joint.vehicle ? std::optional(*joint.vehicle) : std::nullopt;
    a.record({"Joint",
              "a b kind locked bodies_collide breakable free frame_a frame_b length break_force break_torque user_data "
              "geared freedoms side_cone drive vehicle"},
             h.a, h.b, h.kind, h.locked, h.bodies_collide, h.breakable, joint.free, joint.frame_a, joint.frame_b,
             joint.length, joint.strength.force, joint.strength.torque, joint.user_data, joint.geared, freedoms,
             joint.side_cone, joint.drive, vehicle);
    if (a.reads() && vehicle) joint.vehicle = std::make_shared<const VehicleJoint>(std::move(*vehicle));
    Archive::require(vehicle.has_value() == (h.kind == JointKind::Vehicle));
    if (!a.reads() || freedoms.empty()) return;
    Archive::require(freedoms.size() == kCoordinates);
    for (int k = 0; k < kCoordinates; ++k) {
        if (joint.is_free(k)) joint.edit_freedom(k) = freedoms[k];
    }
}

inline void transfer(Archive& a, StateHeader& h) {
    a.record({"StateHeader",
              "time_step features wakes_all worlds bodies joints leaves listed_bodies pairs manifolds longest_step "
              "since_longest_step"},
             h.time_step, h.features, h.wakes_all, h.worlds, h.bodies, h.joints, h.leaves, h.lists.bodies,
             h.lists.pairs, h.lists.manifolds, h.recent_steps.longest, h.recent_steps.since);
    if (a.reads() && (h.features & ~kAllFeatures) != 0) Archive::refuse_unknown("feature");
}

// An entry of the directory. The columns' bytes follow the whole directory.
inline void transfer(Archive& a, SavedColumn& c) {
    a.record({"Column", "name is_cache item_bytes rows"}, c.name, c.is_cache, c.item_bytes, c.rows);
}

}  // namespace cairn
