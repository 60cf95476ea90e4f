// Which member of a C struct is which of a C++ one, and the same for enums. conversion.hpp copies both ways by these
// tables, and tests/c/check_coverage.py reads them.
#pragma once

#include <cairn/cairn.h>

#include <cairn/cairn.hpp>
#include <cairn/scene_file.hpp>
#include <utility>

namespace cairn::c {

template <class Cpp>
struct Members;

template <class Cpp>
struct Values;

// STRUCT(the C++ struct, the C struct, its members...), and ENUM(the C++ enum, the C type, pairs of values...).
#define STRUCT(Cpp, CStruct, ...)                                                                             \
    template <>                                                                                               \
    struct Members<Cpp> {                                                                                     \
        using C = CStruct;                                                                                    \
        static void each([[maybe_unused]] auto& copy, [[maybe_unused]] auto& c, [[maybe_unused]] auto& cpp) { \
            __VA_ARGS__;                                                                                      \
        }                                                                                                     \
    }

#define ENUM(Cpp, CEnum, ...)                                         \
    template <>                                                       \
    struct Values<Cpp> {                                              \
        static constexpr const char* kName = #CEnum;                  \
        static constexpr std::pair<CEnum, Cpp> kPairs[]{__VA_ARGS__}; \
    }

// The kinds of member. One that is SAME may be a pointer in C, and then null means none, or the defaults.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SAME(name) RENAMED(name, name)
#define RENAMED(name, c_name) copy.member("." #c_name, c.c_name, cpp.name)
#define NOT_NULL(name) copy.not_null("." #name, c.name, cpp.name)
#define FLAGGED(name) copy.flagged("." #name, c.has_##name, c.name, cpp.name)  // an optional, with a has_ flag in C
#define LIST(name, count) copy.list("." #name, c.name, c.count, cpp.name)      // a vector: a pointer and a count in C
#define LIST_OR_DEFAULT(name, count) copy.list_or_default("." #name, c.name, c.count, cpp.name)  // if C's is empty
#define ARRAY(name, count) copy.array(c.name, c.count, cpp.name)  // a vector of a result: an array and a count in C
#define FLATTENED(name) copy.member("", c, cpp.name)              // a struct whose members C keeps in the outer one
#define CALLBACK_WITH(name, data) void()                          // the call that takes the struct wraps it
// NOLINTEND(bugprone-macro-parentheses)

// Basics.

STRUCT(Vec3, cairn_vec3, SAME(x), SAME(y), SAME(z));
STRUCT(Quat, cairn_quat, SAME(x), SAME(y), SAME(z), SAME(w));
STRUCT(Pose, cairn_pose, SAME(position), SAME(rotation));
STRUCT(RenderPose, cairn_render_pose, SAME(position), SAME(rotation));
STRUCT(Extent, cairn_extent, SAME(low), SAME(high));
STRUCT(ShapeId, cairn_shape_id, SAME(index), SAME(generation), SAME(world));
STRUCT(BodyId, cairn_body_id, SAME(index), SAME(generation), SAME(world));
STRUCT(JointId, cairn_joint_id, SAME(index), SAME(generation), SAME(world));

// Worlds.

ENUM(DeviceKind, cairn_device_kind, {CAIRN_DEVICE_AUTO, DeviceKind::Auto}, {CAIRN_DEVICE_CPU, DeviceKind::Cpu},
     {CAIRN_DEVICE_CUDA, DeviceKind::Cuda});
ENUM(Precision, cairn_precision, {CAIRN_PRECISION_FLOAT, Precision::Float},
     {CAIRN_PRECISION_DOUBLE, Precision::Double});
ENUM(LogLevel, cairn_log_level, {CAIRN_LOG_NOTE, LogLevel::Note}, {CAIRN_LOG_WARNING, LogLevel::Warning});
STRUCT(Settings, cairn_settings, SAME(gravity), SAME(substeps), SAME(sleep), SAME(profile), SAME(hit_speed));
STRUCT(WorldDef, cairn_world_def, SAME(device), SAME(precision), SAME(threads),
       CALLBACK_WITH(scheduler, scheduler_data), SAME(settings), SAME(memory_limit), CALLBACK_WITH(log, log_data),
       SAME(gpu), SAME(tag));
STRUCT(SubstepGroup, cairn_substep_group, SAME(substeps), SAME(bodies));
STRUCT(StageTime, cairn_stage_time, SAME(name), SAME(milliseconds));
STRUCT(Statistics, cairn_statistics, SAME(bodies), SAME(awake_bodies), SAME(joints), SAME(pairs), SAME(contacts),
       SAME(colours), SAME(hubs), LIST(substeps, substep_group_count), SAME(regrowths), SAME(memory_bytes),
       LIST(stages, stage_count), SAME(visited_bodies));
STRUCT(GpuInfo, cairn_gpu_info, SAME(name), SAME(compute_capability), SAME(multiprocessors), SAME(memory_bytes));
STRUCT(DeviceReport, cairn_device_report, SAME(cpu_threads), LIST(gpus, gpu_count), SAME(gpu_problem));

// Shapes. A cairn_geometry_type is an index into the variant Geometry.

using Triangle = std::array<std::uint32_t, 3>;

template <>
struct Members<Geometry> {
    using C = cairn_geometry;
};

ENUM(Combine, cairn_combine, {CAIRN_COMBINE_MEAN, Combine::Mean}, {CAIRN_COMBINE_MIN, Combine::Min},
     {CAIRN_COMBINE_MAX, Combine::Max}, {CAIRN_COMBINE_PRODUCT, Combine::Product},
     {CAIRN_COMBINE_DEFAULT, Combine::Default});
STRUCT(Triangle, cairn_triangle, RENAMED(at(0), a), RENAMED(at(1), b), RENAMED(at(2), c));
STRUCT(Box, cairn_geometry, SAME(half_extents));
STRUCT(Sphere, cairn_geometry, SAME(radius));
STRUCT(Capsule, cairn_geometry, SAME(radius), SAME(half_height));
STRUCT(Cylinder, cairn_geometry, SAME(radius), SAME(half_height));
STRUCT(Hull, cairn_geometry, LIST(points, point_count));
STRUCT(Mesh, cairn_geometry, LIST(vertices, vertex_count), LIST(triangles, triangle_count),
       LIST(materials, material_count), LIST(triangle_materials, triangle_material_count));
STRUCT(HeightField, cairn_geometry, SAME(columns), LIST(heights, height_count), SAME(spacing_x), SAME(spacing_z),
       LIST(materials, material_count), LIST(cell_materials, cell_material_count));
STRUCT(Plane, cairn_geometry, void());
STRUCT(Compound, cairn_geometry, LIST(children, child_count));
STRUCT(Material, cairn_material, SAME(friction), SAME(restitution), SAME(rolling_resistance), SAME(friction_priority),
       FLAGGED(static_friction), SAME(friction_rule), SAME(restitution_rule), SAME(id));
STRUCT(CollisionFilter, cairn_collision_filter, SAME(layers), SAME(mask));
STRUCT(Child, cairn_child, NOT_NULL(geometry), SAME(position), SAME(rotation), SAME(material), SAME(relative_density),
       FLAGGED(filter));
STRUCT(HeightPatch, cairn_height_patch, SAME(column), SAME(row), SAME(columns), LIST(heights, height_count));

// Bodies.

ENUM(Motion, cairn_motion, {CAIRN_MOTION_STATIC, Motion::Static}, {CAIRN_MOTION_KINEMATIC, Motion::Kinematic},
     {CAIRN_MOTION_DYNAMIC, Motion::Dynamic});
STRUCT(Inertia, cairn_inertia, SAME(moments), SAME(axes));
STRUCT(AxisSet, cairn_axis_set, SAME(x), SAME(y), SAME(z));
STRUCT(Reports, cairn_body_def, RENAMED(contacts, reports_contacts), RENAMED(hits, reports_hits),
       RENAMED(sleep, reports_sleep), RENAMED(moves, reports_moves));
STRUCT(Fluid, cairn_fluid, SAME(density), SAME(velocity), SAME(drag), SAME(damping), SAME(wave_damping));
STRUCT(BodyDef, cairn_body_def, SAME(shape), SAME(position), SAME(rotation), SAME(motion), SAME(density), FLAGGED(mass),
       SAME(velocity), SAME(angular_velocity), SAME(linear_damping), SAME(angular_damping), SAME(surface_velocity),
       FLAGGED(centre), FLAGGED(inertia), SAME(gravity_scale), SAME(locked_travel), SAME(locked_turn), SAME(can_sleep),
       SAME(layers), SAME(mask), SAME(sensor), FLATTENED(reports), SAME(user_data), SAME(enabled), FLAGGED(one_way),
       FLAGGED(fluid));
STRUCT(Velocity, cairn_velocity, SAME(linear), SAME(angular));
STRUCT(BodyState, cairn_body_state, SAME(position), SAME(rotation), SAME(velocity), SAME(angular_velocity));
STRUCT(Push, cairn_push, SAME(body), SAME(linear), SAME(angular), FLAGGED(point), SAME(wakes));
STRUCT(MassProperties, cairn_mass_properties, SAME(mass), SAME(centre), SAME(inertia), SAME(axes));
STRUCT(BodyActivity, cairn_body_activity, SAME(asleep), SAME(substeps), SAME(island), SAME(displaced_mass));

// Joints.

ENUM(Axis, cairn_axis, {CAIRN_AXIS_ALONG_X, Axis::AlongX}, {CAIRN_AXIS_ALONG_Y, Axis::AlongY},
     {CAIRN_AXIS_ALONG_Z, Axis::AlongZ}, {CAIRN_AXIS_ABOUT_X, Axis::AboutX}, {CAIRN_AXIS_ABOUT_Y, Axis::AboutY},
     {CAIRN_AXIS_ABOUT_Z, Axis::AboutZ}, {CAIRN_AXIS_MAIN, Axis::Main}, {CAIRN_AXIS_SUSPENSION, Axis::Suspension},
     {CAIRN_AXIS_STEERING, Axis::Steering}, {CAIRN_AXIS_CONE, Axis::Cone});
STRUCT(Limits, cairn_limits, SAME(lower), SAME(upper));
STRUCT(Motor, cairn_motor, SAME(speed), FLAGGED(target), SAME(max_force), SAME(target_speed));
STRUCT(Spring, cairn_spring, SAME(stiffness), SAME(damping), SAME(target), SAME(speed), SAME(max_force));
STRUCT(Freedom, cairn_freedom, FLAGGED(limits), SAME(motor), SAME(spring), SAME(armature), SAME(friction),
       SAME(max_speed), SAME(force), SAME(damping));
STRUCT(OrientationDrive, cairn_orientation_drive, SAME(target), SAME(velocity), SAME(max_torque), SAME(stiffness),
       SAME(damping));
STRUCT(BallJoint, cairn_ball_joint, SAME(body_a), SAME(body_b), SAME(anchor), SAME(axis), FLAGGED(cone), FLAGGED(twist),
       FLAGGED(side_cone), SAME(side), SAME(drive));
STRUCT(HingeJoint, cairn_hinge_joint, SAME(body_a), SAME(body_b), SAME(anchor), SAME(axis), FLAGGED(limits),
       SAME(motor), SAME(spring), SAME(armature), SAME(friction), SAME(max_speed), SAME(force), SAME(damping));
STRUCT(SliderJoint, cairn_slider_joint, SAME(body_a), SAME(body_b), SAME(anchor), SAME(axis), FLAGGED(limits),
       SAME(motor), SAME(spring), SAME(armature), SAME(friction), SAME(max_speed), SAME(force), SAME(damping));
STRUCT(FixedJoint, cairn_fixed_joint, SAME(body_a), SAME(body_b), SAME(anchor));
STRUCT(DistanceJoint, cairn_distance_joint, SAME(body_a), SAME(body_b), SAME(anchor_a), SAME(anchor_b), FLAGGED(limits),
       SAME(motor), SAME(spring), SAME(armature), SAME(friction), SAME(max_speed), SAME(force), SAME(damping));
STRUCT(WheelJoint, cairn_wheel_joint, SAME(body_a), SAME(body_b), SAME(anchor), SAME(axle), SAME(up), SAME(suspension),
       SAME(steering), SAME(drive));
STRUCT(SixAxisJoint, cairn_six_axis_joint, SAME(body_a), SAME(body_b), SAME(anchor), SAME(frame), SAME(along),
       SAME(about));
STRUCT(GearJoint, cairn_gear_joint, SAME(first), SAME(second), SAME(ratio), SAME(freedom));
STRUCT(CustomRow, cairn_custom_row, SAME(linear_a), SAME(angular_a), SAME(linear_b), SAME(angular_b), SAME(speed),
       FLAGGED(error), SAME(lower), SAME(upper), FLAGGED(friction_row));
STRUCT(CustomJoint, cairn_custom_joint, SAME(body_a), SAME(body_b), LIST(rows, row_count));
STRUCT(IgnoredPair, cairn_ignored_pair, SAME(body_a), SAME(body_b));
STRUCT(JointOptions, cairn_joint_options, SAME(break_force), SAME(break_torque), SAME(bodies_collide), FLAGGED(pose_a),
       FLAGGED(pose_b), SAME(user_data));
STRUCT(JointState, cairn_joint_state, SAME(position), SAME(speed), SAME(drive_force), SAME(force), SAME(torque),
       SAME(anchor_a), SAME(anchor_b), SAME(body_a), SAME(body_b), SAME(user_data));

// Vehicles.

STRUCT(Tyre, cairn_tyre, SAME(friction), SAME(peak_slip), SAME(peak_angle), SAME(sliding), SAME(rolling_resistance));
STRUCT(Wheel, cairn_wheel, SAME(position), SAME(radius), SAME(width), SAME(inertia), SAME(travel), FLAGGED(stiffness),
       FLAGGED(damping), SAME(max_steer), SAME(drive), SAME(brake_torque), SAME(handbrake_torque), SAME(tyre));
STRUCT(AntiRollBar, cairn_anti_roll_bar, SAME(left), SAME(right), SAME(stiffness));
STRUCT(Drivetrain, cairn_drivetrain, SAME(max_torque), SAME(max_power), SAME(max_speed),
       LIST_OR_DEFAULT(gears, gear_count), SAME(reverse_gear), SAME(torque_bias));
STRUCT(VehicleControls, cairn_vehicle_controls, SAME(throttle), SAME(brake), SAME(handbrake), SAME(steering),
       SAME(gear));
STRUCT(VehicleJoint, cairn_vehicle_joint, SAME(chassis), LIST(wheels, wheel_count),
       LIST(anti_roll_bars, anti_roll_bar_count), SAME(drivetrain), SAME(forward), SAME(up), SAME(anti_lock),
       SAME(air_drag), SAME(downforce), SAME(controls));
STRUCT(WheelState, cairn_wheel_state, SAME(pose), SAME(compression), SAME(spin), SAME(steer), SAME(ground),
       SAME(material), SAME(point), SAME(normal), SAME(load), SAME(force), SAME(slip), SAME(slip_angle));
STRUCT(VehicleState, cairn_vehicle_state, SAME(speed), SAME(engine_speed), SAME(gear), SAME(controls),
       ARRAY(wheels, wheel_count));

// Events.

STRUCT(ContactEvent, cairn_contact_event, SAME(a), SAME(b));
STRUCT(HitEvent, cairn_hit_event, SAME(a), SAME(b), SAME(point), SAME(normal), SAME(speed), SAME(material_a),
       SAME(material_b));
STRUCT(SensorEvent, cairn_sensor_event, SAME(sensor), SAME(visitor));
STRUCT(BreakEvent, cairn_break_event, SAME(joint), SAME(body_a), SAME(body_b), SAME(user_data));
STRUCT(Contact, cairn_contact, SAME(a), SAME(b), SAME(part_a), SAME(part_b), SAME(point), SAME(normal), SAME(gap),
       SAME(normal_force), SAME(friction_force), SAME(colour), SAME(material_a), SAME(material_b));

// Queries.

STRUCT(Filter, cairn_filter, SAME(mask), SAME(ignore), SAME(statics), SAME(kinematics), SAME(dynamics), SAME(sensors),
       CALLBACK_WITH(accept, accept_data));
STRUCT(Ray, cairn_ray, SAME(origin), SAME(direction), SAME(max_distance));
STRUCT(ShapeCast, cairn_shape_cast, SAME(shape), SAME(pose), SAME(direction), SAME(max_distance));
STRUCT(Hit, cairn_hit, SAME(body), SAME(part), SAME(point), SAME(normal), SAME(distance), SAME(material));
STRUCT(Explosion, cairn_explosion, SAME(position), SAME(radius), SAME(impulse), SAME(max_speed));
STRUCT(PackedRay, cairn_packed_ray, SAME(origin), SAME(max_distance), SAME(direction), SAME(ignore));
STRUCT(PackedHit, cairn_packed_hit, SAME(body), SAME(part), SAME(distance), SAME(normal));

// Characters.

STRUCT(CharacterDef, cairn_character_def, SAME(position), SAME(up), SAME(radius), SAME(height), SAME(max_slope),
       SAME(step_height), SAME(mass), SAME(push_force), SAME(layers), SAME(mask), SAME(user_data), SAME(grip),
       SAME(immovable));
STRUCT(CharacterInput, cairn_character_input, SAME(velocity), SAME(jump_speed));
STRUCT(CharacterState, cairn_character_state, SAME(position), SAME(velocity), SAME(flight), SAME(ground),
       SAME(ground_point), SAME(ground_normal), SAME(turn), SAME(knock), SAME(struck_by), SAME(crushed));

// Skeletons.

STRUCT(Bone, cairn_bone, SAME(body), SAME(parent), SAME(joint), SAME(frame), SAME(max_torque));
STRUCT(Effort, cairn_effort, SAME(joints), SAME(root));

// Frames.

STRUCT(FixedStepDef, cairn_fixed_step_def, SAME(time_step), SAME(max_steps));
STRUCT(DebugView, cairn_debug_view, SAME(shapes), SAME(bounds), SAME(contacts), SAME(joints), SAME(metres_per_newton),
       SAME(cross_size), FLAGGED(region));
STRUCT(DebugLine, cairn_debug_line, SAME(from), SAME(to), SAME(colour));

// Files.

using NamedBody = std::pair<std::string, BodyId>;
using NamedJoint = std::pair<std::string, JointId>;

STRUCT(NamedBody, cairn_named_body, RENAMED(first, name), RENAMED(second, body));
STRUCT(NamedJoint, cairn_named_joint, RENAMED(first, name), RENAMED(second, joint));
STRUCT(LoadedScene, cairn_loaded_scene, SAME(name), SAME(time_step), SAME(steps), LIST(bodies, body_count),
       LIST(joints, joint_count), LIST(named_bodies, named_body_count), LIST(named_joints, named_joint_count));

#undef STRUCT
#undef ENUM
#undef SAME
#undef RENAMED
#undef NOT_NULL
#undef FLAGGED
#undef LIST
#undef LIST_OR_DEFAULT
#undef ARRAY
#undef FLATTENED
#undef CALLBACK_WITH

}  // namespace cairn::c
