// The members that a snapshot holds of each struct, in order. A change here needs a new version of the format.
#pragma once

#include "api/archive.hpp"
#include "api/records.hpp"
#include "world/storage.hpp"

namespace cairn {

// clang-format off
inline void transfer(Archive& a, Vec3& v) { a(v.x, v.y, v.z); }
inline void transfer(Archive& a, Quat& q) { a(q.x, q.y, q.z, q.w); }
inline void transfer(Archive& a, Vector3<double>& v) { a(v.x, v.y, v.z); }
inline void transfer(Archive& a, Quaternion<double>& q) { a(q.x, q.y, q.z, q.w); }
inline void transfer(Archive& a, Transform<double>& t) { a(t.rotation, t.position); }
inline void transfer(Archive& a, ShapeId& id) { a(id.index, id.generation, id.world); }

inline void transfer(Archive& a, Material& m) { a(m.friction, m.restitution, m.rolling_resistance); }
inline void transfer(Archive& a, Box& box) { a(box.half_extents); }
inline void transfer(Archive& a, Sphere& sphere) { a(sphere.radius); }
inline void transfer(Archive& a, Capsule& capsule) { a(capsule.radius, capsule.half_height); }
inline void transfer(Archive& a, Cylinder& cylinder) { a(cylinder.radius, cylinder.half_height); }
inline void transfer(Archive& a, Hull& hull) { a(hull.points); }
inline void transfer(Archive& a, Mesh& mesh) { a(mesh.vertices, mesh.triangles); }
inline void transfer(Archive& a, HeightField& f) { a(f.columns, f.heights, f.spacing_x, f.spacing_z); }
inline void transfer(Archive& /*a*/, Plane& /*plane*/) {}
inline void transfer(Archive& a, Compound& compound) { a(compound.children); }
inline void transfer(Archive& a, Child& c) { a(c.geometry, c.position, c.rotation, c.material, c.relative_density); }

inline void transfer(Archive& a, Inertia& inertia) { a(inertia.moments, inertia.axes); }
inline void transfer(Archive& a, AxisSet& axes) { a(axes.x, axes.y, axes.z); }
inline void transfer(Archive& a, Reports& r) { a(r.contacts, r.hits, r.sleep, r.moves); }
inline void transfer(Archive& a, Limits& limits) { a(limits.lower, limits.upper); }
inline void transfer(Archive& a, Motor& motor) { a(motor.speed, motor.target, motor.max_force); }
inline void transfer(Archive& a, Spring& s) { a(s.stiffness, s.damping, s.target, s.speed, s.max_force); }
inline void transfer(Archive& a, Freedom& freedom) { a(freedom.limits, freedom.motor, freedom.spring); }
inline void transfer(Archive& a, Settings& s) { a(s.gravity, s.substeps, s.sleep, s.hit_speed); }
// clang-format on

// The pose and the velocities are in the device's arrays.
inline void transfer(Archive& a, BodyRecord& body) {
    BodyDef& d = body.def;
    a(d.shape, d.motion, d.density, d.mass, d.linear_damping, d.angular_damping, d.surface_velocity, d.centre,
      d.inertia, d.gravity_scale, d.locked_travel, d.locked_turn, d.can_sleep, d.layers, d.mask, d.sensor, d.reports,
      d.user_data);
    a(body.collider, body.mass, body.inertia, body.world, body.local, body.joints);
}

inline void transfer(Archive& a, JointRecord& joint) {
    JointHeader& h = joint.header;
    a(h.a, h.b, h.kind, h.locked, h.bodies_collide, h.breakable);
    a(joint.free, joint.frame_a, joint.frame_b, joint.length, joint.strength.force, joint.strength.torque,
      joint.user_data, joint.geared);

    // One for each coordinate, or none.
    std::vector<Freedom> freedoms;
    for (int k = 0; k < kCoordinates && !joint.freedoms.empty(); ++k) freedoms.push_back(joint.freedom(k));
    a(freedoms);
    if (!a.reads() || freedoms.empty()) return;
    Archive::require(freedoms.size() == kCoordinates);
    for (int k = 0; k < kCoordinates; ++k) {
        if (joint.is_free(k)) joint.edit_freedom(k) = freedoms[k];
    }
}

inline void transfer(Archive& a, StateHeader& h) {
    a(h.time_step, h.features, h.wake_all, h.worlds, h.bodies, h.joints, h.leaves, h.lists.bodies, h.lists.pairs,
      h.lists.manifolds);
}

}  // namespace cairn
