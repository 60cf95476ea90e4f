#include "energy.hpp"

#include <algorithm>
#include <array>
#include <cairn/vec3_math.hpp>

namespace cairn::tool {
namespace {

/// ½·m·v² + ½·ω·I·ω, with ω taken along the principal axes.
double kinetic_energy(const BodyDef& body, const MassProperties& mass) {
    const Vec3 spin = rotate(inverse(body.rotation * mass.axes), body.angular_velocity);
    const Vec3 angular_momentum{mass.inertia.x * spin.x, mass.inertia.y * spin.y, mass.inertia.z * spin.z};
    return (mass.mass * dot(body.velocity, body.velocity) + dot(spin, angular_momentum)) / 2;
}

double gravitational_energy(const BodyDef& body, const MassProperties& mass, const Vec3& gravity) {
    return -mass.mass * body.gravity_scale * dot(gravity, Pose{body.position, body.rotation} * mass.centre);
}

/// The work of moving a spring from its target to `position`. Its force grows until it reaches max_force.
double elastic_energy(const Spring& spring, double position) {
    const double stretch = std::abs(position - spring.target);
    const double force = std::min(spring.stiffness * stretch, spring.max_force);
    return force * (stretch - force / (2 * spring.stiffness));
}

/// A joint takes no part while one of its bodies is disabled.
bool is_enabled(const World& world, JointId joint) {
    const JointState state = world.joint_state(joint);
    return std::ranges::all_of(std::array{state.body_a, state.body_b},
                               [&](BodyId body) { return !body || world.definition(body).enabled; });
}

/// Adds what the joint's springs store, and the ½·armature·speed² of its rotors.
void add_joint_energy(Energy& energy, const World& world, JointId joint) {
    for (const Axis axis : {Axis::AlongX, Axis::AlongY, Axis::AlongZ, Axis::AboutX, Axis::AboutY, Axis::AboutZ}) {
        const std::optional<Freedom> freedom = world.freedom(joint, axis);
        if (!freedom) continue;
        const bool has_spring = freedom->spring && freedom->spring->stiffness > 0;
        if ((has_spring || freedom->armature > 0) && !is_enabled(world, joint)) return;
        if (has_spring) energy.elastic += elastic_energy(*freedom->spring, world.joint_state(joint, axis).position);
        if (freedom->armature > 0) {
            const double speed = world.joint_state(joint, axis).speed;
            energy.kinetic += freedom->armature * speed * speed / 2;
        }
    }
}

}  // namespace

Energy energy_of(const World& world) {
    Energy energy;
    for (const BodyId id : world.bodies()) {
        const BodyDef body = world.definition(id);
        if (body.motion != Motion::Dynamic || !body.enabled) continue;
        const MassProperties mass = world.mass_properties(id);
        energy.kinetic += kinetic_energy(body, mass);
        energy.gravitational += gravitational_energy(body, mass, world.settings().gravity);
    }
    for (const JointId joint : world.joints()) add_joint_energy(energy, world, joint);
    return energy;
}

}  // namespace cairn::tool
