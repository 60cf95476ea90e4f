// The public structs and enums that cross to Python by value. A struct is the dataclass of the same name in
// cairn/_values/, and an enum is a string.
#pragma once

#include <nanobind/nanobind.h>

#include <cairn/cairn.hpp>
#include <cairn/import.hpp>
#include <cairn/lcp_solver.hpp>
#include <string_view>

#include "records/recording.hpp"

namespace cairn::python {

namespace nb = nanobind;

template <class T>
struct Record;

template <class T>
concept IsRecord = requires {
    Record<T>::kMembers;
};

/// Lists all of a struct's members, in order. If the struct gains one, this fails to compile until it is listed here.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and names.
#define CAIRN_RECORD(Type, ...)                                            \
    template <>                                                            \
    struct Record<Type> {                                                  \
        static constexpr auto kName = nb::detail::const_name(#Type);       \
        static constexpr std::string_view kMembers = #__VA_ARGS__;         \
        static void for_each_member(auto& record, const auto& visit) {     \
            auto& [__VA_ARGS__] = record;                                  \
            [&](auto&... members) { (visit(members), ...); }(__VA_ARGS__); \
        }                                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

template <>
struct Record<Plane> {
    static constexpr auto kName = nb::detail::const_name("Plane");
    static constexpr std::string_view kMembers{};
    static void for_each_member(auto& /*record*/, const auto& /*visit*/) {}
};

using tool::Frame;

CAIRN_RECORD(ShapeId, index, generation, world);
CAIRN_RECORD(BodyId, index, generation, world);
CAIRN_RECORD(JointId, index, generation, world);
CAIRN_RECORD(Pose, position, rotation);
CAIRN_RECORD(Extent, low, high);

CAIRN_RECORD(Box, half_extents);
CAIRN_RECORD(Sphere, radius);
CAIRN_RECORD(Capsule, radius, half_height);
CAIRN_RECORD(Cylinder, radius, half_height);
CAIRN_RECORD(Hull, points);
CAIRN_RECORD(Mesh, vertices, triangles, materials, triangle_materials);
CAIRN_RECORD(HeightField, columns, heights, spacing_x, spacing_z, materials, cell_materials);
CAIRN_RECORD(HeightPatch, column, row, columns, heights);
CAIRN_RECORD(Compound, children);
CAIRN_RECORD(Child, geometry, position, rotation, material, relative_density, filter);
CAIRN_RECORD(CollisionFilter, layers, mask);
CAIRN_RECORD(Material, friction, restitution, rolling_resistance, friction_priority, static_friction, friction_rule,
             restitution_rule, id);

CAIRN_RECORD(Inertia, moments, axes);
CAIRN_RECORD(AxisSet, x, y, z);
CAIRN_RECORD(Reports, contacts, hits, sleep, moves);
CAIRN_RECORD(Fluid, density, velocity, drag, damping, wave_damping);
CAIRN_RECORD(BodyDef, shape, position, rotation, motion, density, mass, velocity, angular_velocity, linear_damping,
             angular_damping, surface_velocity, centre, inertia, gravity_scale, locked_travel, locked_turn, can_sleep,
             layers, mask, sensor, reports, user_data, enabled, one_way, fluid);
CAIRN_RECORD(Velocity, linear, angular);
CAIRN_RECORD(BodyState, position, rotation, velocity, angular_velocity);
CAIRN_RECORD(Explosion, position, radius, impulse, max_speed);
CAIRN_RECORD(Push, body, linear, angular, point, wakes);
CAIRN_RECORD(MassProperties, mass, centre, inertia, axes);
CAIRN_RECORD(BodyActivity, asleep, substeps, island, displaced_mass);

CAIRN_RECORD(Limits, lower, upper);
CAIRN_RECORD(Motor, speed, target, max_force, target_speed);
CAIRN_RECORD(Spring, stiffness, damping, target, speed, max_force);
CAIRN_RECORD(Freedom, limits, motor, spring, armature, friction, max_speed, force, damping);
CAIRN_RECORD(OrientationDrive, target, velocity, max_torque, stiffness, damping);
CAIRN_RECORD(BallJoint, body_a, body_b, anchor, axis, cone, twist, side_cone, side, drive);
CAIRN_RECORD(HingeJoint, body_a, body_b, anchor, axis, limits, motor, spring, armature, friction, max_speed, force,
             damping);
CAIRN_RECORD(SliderJoint, body_a, body_b, anchor, axis, limits, motor, spring, armature, friction, max_speed, force,
             damping);
CAIRN_RECORD(FixedJoint, body_a, body_b, anchor);
CAIRN_RECORD(DistanceJoint, body_a, body_b, anchor_a, anchor_b, limits, motor, spring, armature, friction, max_speed,
             force, damping);
CAIRN_RECORD(WheelJoint, body_a, body_b, anchor, axle, up, suspension, steering, drive);
CAIRN_RECORD(SixAxisJoint, body_a, body_b, anchor, frame, along, about);
CAIRN_RECORD(GearJoint, first, second, ratio, freedom);
CAIRN_RECORD(CustomRow, linear_a, angular_a, linear_b, angular_b, speed, error, lower, upper, friction_row);
CAIRN_RECORD(CustomJoint, body_a, body_b, rows);
CAIRN_RECORD(IgnoredPair, body_a, body_b);
CAIRN_RECORD(JointOptions, break_force, break_torque, bodies_collide, pose_a, pose_b, user_data);
CAIRN_RECORD(JointState, position, speed, drive_force, force, torque, anchor_a, anchor_b, body_a, body_b, user_data);

CAIRN_RECORD(Tyre, friction, peak_slip, peak_angle, sliding, rolling_resistance);
CAIRN_RECORD(Wheel, position, radius, width, inertia, travel, stiffness, damping, max_steer, drive, brake_torque,
             handbrake_torque, tyre);
CAIRN_RECORD(AntiRollBar, left, right, stiffness);
CAIRN_RECORD(Drivetrain, max_torque, max_power, max_speed, gears, reverse_gear, torque_bias);
CAIRN_RECORD(VehicleControls, throttle, brake, handbrake, steering, gear);
CAIRN_RECORD(VehicleJoint, chassis, wheels, anti_roll_bars, drivetrain, forward, up, anti_lock, air_drag, downforce,
             controls);
CAIRN_RECORD(WheelState, pose, compression, spin, steer, ground, material, point, normal, load, force, slip,
             slip_angle);
CAIRN_RECORD(VehicleState, speed, engine_speed, gear, controls, wheels);

CAIRN_RECORD(Bone, body, parent, joint, frame, max_torque);
CAIRN_RECORD(Effort, joints, root);

CAIRN_RECORD(Filter, mask, ignore, statics, kinematics, dynamics, sensors, accept);
CAIRN_RECORD(Ray, origin, direction, max_distance);
CAIRN_RECORD(ShapeCast, shape, pose, direction, max_distance);
CAIRN_RECORD(Hit, body, part, point, normal, distance, material);

CAIRN_RECORD(ContactEvent, a, b);
CAIRN_RECORD(HitEvent, a, b, point, normal, speed, material_a, material_b);
CAIRN_RECORD(SensorEvent, sensor, visitor);
CAIRN_RECORD(BreakEvent, joint, body_a, body_b, user_data);
CAIRN_RECORD(Events, contacts_begun, contacts_ended, hits, sensors_entered, sensors_left, joints_broken, fell_asleep,
             woke, moved, frozen);
CAIRN_RECORD(Contact, a, b, part_a, part_b, point, normal, gap, normal_force, friction_force, colour, material_a,
             material_b);

CAIRN_RECORD(Settings, gravity, substeps, sleep, profile, hit_speed);
CAIRN_RECORD(WorldDef, device, precision, threads, scheduler, settings, memory_limit, log, gpu, tag);
CAIRN_RECORD(SubstepGroup, substeps, bodies);
CAIRN_RECORD(StageTime, name, milliseconds);
CAIRN_RECORD(Statistics, bodies, awake_bodies, joints, pairs, contacts, colours, hubs, substeps, regrowths,
             memory_bytes, stages, visited_bodies);
CAIRN_RECORD(GpuInfo, name, compute_capability, multiprocessors, memory_bytes);
CAIRN_RECORD(DeviceReport, cpu_threads, gpus, gpu_problem);

CAIRN_RECORD(JointFreedom, joint, axis);
CAIRN_RECORD(Accelerometer, body, pose);
CAIRN_RECORD(BatchLayout, bodies, freedoms, roots, accelerometers, actuators);

// These three have no dataclass. cairn/_batch.py passes a dict of the members that are set.
CAIRN_RECORD(BatchOutputs, joint_positions, joint_speeds, joint_forces, root_states, body_states, contact_forces,
             accelerations, failed);
CAIRN_RECORD(BatchInputs, forces, targets, target_speeds, stiffness, damping, masses, frictions, gravity, controls);
CAIRN_RECORD(BatchStates, joint_positions, joint_speeds, root_states);

CAIRN_RECORD(ImportOptions, floor, base, servos, self_collision, pose, package_paths);
CAIRN_RECORD(ImportedLink, body, pose);
CAIRN_RECORD(Frame, step, hash, bodies);

CAIRN_RECORD(LcpBody, mass, inertia, position, rotation, velocity, angular_velocity, force, torque);
CAIRN_RECORD(LcpRow, body_a, body_b, linear_a, angular_a, linear_b, angular_b, rhs, cfm, lower, upper, friction_index,
             lambda_);
CAIRN_RECORD(LcpOptions, sweeps, tolerance, relaxation);
CAIRN_RECORD(VelocityChange, linear, angular);
CAIRN_RECORD(LcpResult, lambda_, velocity_changes, residual, sweeps, converged);

/// An enum's values by name. The first name of a value is the one that Python is given.
template <class Enum>
struct Choices;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CAIRN_CHOICES(Enum, ...)                                                                         \
    template <>                                                                                          \
    struct Choices<Enum> {                                                                               \
        using enum Enum;                                                                                 \
        static constexpr auto kName = nb::detail::const_name(#Enum);                                     \
        static constexpr auto kValues = std::to_array<std::pair<std::string_view, Enum>>({__VA_ARGS__}); \
    }
// NOLINTEND(bugprone-macro-parentheses)

CAIRN_CHOICES(Motion, {"static", Static}, {"kinematic", Kinematic}, {"dynamic", Dynamic});
CAIRN_CHOICES(Combine, {"mean", Mean}, {"min", Min}, {"max", Max}, {"product", Product}, {"default", Default});
CAIRN_CHOICES(DeviceKind, {"auto", Auto}, {"cpu", Cpu}, {"cuda", Cuda});
CAIRN_CHOICES(Precision, {"float", Float}, {"double", Double});
CAIRN_CHOICES(LogLevel, {"note", Note}, {"warning", Warning});
CAIRN_CHOICES(Base, {"auto", Auto}, {"fixed", Fixed}, {"floating", Floating});
CAIRN_CHOICES(Axis, {"along_x", AlongX}, {"along_y", AlongY}, {"along_z", AlongZ}, {"about_x", AboutX},
              {"about_y", AboutY}, {"about_z", AboutZ}, {"main", Main}, {"suspension", Suspension},
              {"steering", Steering}, {"cone", Cone});

}  // namespace cairn::python
