#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

template <class Def>
cairn_result add_joint(cairn_world* world, const auto* def, const cairn_joint_options* options, cairn_joint_id* joint) {
    return give("joint", joint, [&] {
        return of(world).add_joint(read<Def>("def", def), read_or_default<JointOptions>("options", options));
    });
}

}  // namespace

cairn_result cairn_motor_init(cairn_motor* motor, size_t size) {
    return init<Motor>(motor, size);
}

cairn_result cairn_spring_init(cairn_spring* spring, size_t size) {
    return init<Spring>(spring, size);
}

cairn_result cairn_freedom_init(cairn_freedom* freedom, size_t size) {
    return init<Freedom>(freedom, size);
}

cairn_result cairn_joint_options_init(cairn_joint_options* options, size_t size) {
    return init<JointOptions>(options, size);
}

cairn_result cairn_custom_row_init(cairn_custom_row* row, size_t size) {
    return init<CustomRow>(row, size);
}

cairn_result cairn_orientation_drive_init(cairn_orientation_drive* drive, size_t size) {
    return init<OrientationDrive>(drive, size);
}

cairn_result cairn_ball_joint_init(cairn_ball_joint* def, size_t size) {
    return init<BallJoint>(def, size);
}

cairn_result cairn_world_add_ball_joint(cairn_world* world, const cairn_ball_joint* def,
                                        const cairn_joint_options* options, cairn_joint_id* joint) {
    return add_joint<BallJoint>(world, def, options, joint);
}

cairn_result cairn_hinge_joint_init(cairn_hinge_joint* def, size_t size) {
    return init<HingeJoint>(def, size);
}

cairn_result cairn_world_add_hinge_joint(cairn_world* world, const cairn_hinge_joint* def,
                                         const cairn_joint_options* options, cairn_joint_id* joint) {
    return add_joint<HingeJoint>(world, def, options, joint);
}

cairn_result cairn_slider_joint_init(cairn_slider_joint* def, size_t size) {
    return init<SliderJoint>(def, size);
}

cairn_result cairn_world_add_slider_joint(cairn_world* world, const cairn_slider_joint* def,
                                          const cairn_joint_options* options, cairn_joint_id* joint) {
    return add_joint<SliderJoint>(world, def, options, joint);
}

cairn_result cairn_fixed_joint_init(cairn_fixed_joint* def, size_t size) {
    return init<FixedJoint>(def, size);
}

cairn_result cairn_world_add_fixed_joint(cairn_world* world, const cairn_fixed_joint* def,
                                         const cairn_joint_options* options, cairn_joint_id* joint) {
    return add_joint<FixedJoint>(world, def, options, joint);
}

cairn_result cairn_distance_joint_init(cairn_distance_joint* def, size_t size) {
    return init<DistanceJoint>(def, size);
}

cairn_result cairn_world_add_distance_joint(cairn_world* world, const cairn_distance_joint* def,
                                            const cairn_joint_options* options, cairn_joint_id* joint) {
    return add_joint<DistanceJoint>(world, def, options, joint);
}

cairn_result cairn_wheel_joint_init(cairn_wheel_joint* def, size_t size) {
    return init<WheelJoint>(def, size);
}

cairn_result cairn_world_add_wheel_joint(cairn_world* world, const cairn_wheel_joint* def,
                                         const cairn_joint_options* options, cairn_joint_id* joint) {
    return add_joint<WheelJoint>(world, def, options, joint);
}

cairn_result cairn_six_axis_joint_init(cairn_six_axis_joint* def, size_t size) {
    return init<SixAxisJoint>(def, size);
}

cairn_result cairn_world_add_six_axis_joint(cairn_world* world, const cairn_six_axis_joint* def,
                                            const cairn_joint_options* options, cairn_joint_id* joint) {
    return add_joint<SixAxisJoint>(world, def, options, joint);
}

cairn_result cairn_gear_joint_init(cairn_gear_joint* def, size_t size) {
    return init<GearJoint>(def, size);
}

cairn_result cairn_world_add_gear_joint(cairn_world* world, const cairn_gear_joint* def,
                                        const cairn_joint_options* options, cairn_joint_id* joint) {
    return add_joint<GearJoint>(world, def, options, joint);
}

cairn_result cairn_custom_joint_init(cairn_custom_joint* def, size_t size) {
    return init<CustomJoint>(def, size);
}

cairn_result cairn_world_add_custom_joint(cairn_world* world, const cairn_custom_joint* def,
                                          const cairn_joint_options* options, cairn_joint_id* joint) {
    return add_joint<CustomJoint>(world, def, options, joint);
}

cairn_result cairn_ignored_pair_init(cairn_ignored_pair* def, size_t size) {
    return init<IgnoredPair>(def, size);
}

cairn_result cairn_world_add_ignored_pair(cairn_world* world, const cairn_ignored_pair* def,
                                          const cairn_joint_options* options, cairn_joint_id* joint) {
    return add_joint<IgnoredPair>(world, def, options, joint);
}

cairn_result cairn_world_remove_joint(cairn_world* world, cairn_joint_id joint) {
    return guarded([&] { of(world).remove_joint(id(joint)); });
}

bool cairn_world_contains_joint(const cairn_world* world, cairn_joint_id joint) {
    return world != nullptr && world->world.contains(id(joint));
}

cairn_result cairn_world_set_limits(cairn_world* world, cairn_joint_id joint, const cairn_limits* limits,
                                    cairn_axis axis) {
    return guarded([&] {
        of(world).set_limits(id(joint), read_or_default<std::optional<Limits>>("limits", limits),
                             read<Axis>("axis", axis));
    });
}

cairn_result cairn_world_set_motor(cairn_world* world, cairn_joint_id joint, const cairn_motor* motor,
                                   cairn_axis axis) {
    return guarded([&] {
        of(world).set_motor(id(joint), read_or_default<std::optional<Motor>>("motor", motor), read<Axis>("axis", axis));
    });
}

cairn_result cairn_world_set_spring(cairn_world* world, cairn_joint_id joint, const cairn_spring* spring,
                                    cairn_axis axis) {
    return guarded([&] {
        of(world).set_spring(id(joint), read_or_default<std::optional<Spring>>("spring", spring),
                             read<Axis>("axis", axis));
    });
}

cairn_result cairn_world_set_drive(cairn_world* world, cairn_joint_id joint, const cairn_orientation_drive* drive) {
    return guarded(
        [&] { of(world).set_drive(id(joint), read_or_default<std::optional<OrientationDrive>>("drive", drive)); });
}

cairn_result cairn_world_set_joint_armature(cairn_world* world, cairn_joint_id joint, double armature,
                                            cairn_axis axis) {
    return guarded([&] { of(world).set_joint_armature(id(joint), armature, read<Axis>("axis", axis)); });
}

cairn_result cairn_world_set_joint_friction(cairn_world* world, cairn_joint_id joint, double friction,
                                            cairn_axis axis) {
    return guarded([&] { of(world).set_joint_friction(id(joint), friction, read<Axis>("axis", axis)); });
}

cairn_result cairn_world_set_joint_max_speed(cairn_world* world, cairn_joint_id joint, double max_speed,
                                             cairn_axis axis) {
    return guarded([&] { of(world).set_joint_max_speed(id(joint), max_speed, read<Axis>("axis", axis)); });
}

cairn_result cairn_world_set_joint_force(cairn_world* world, cairn_joint_id joint, double force, cairn_axis axis) {
    return guarded([&] { of(world).set_joint_force(id(joint), force, read<Axis>("axis", axis)); });
}

cairn_result cairn_world_set_joint_damping(cairn_world* world, cairn_joint_id joint, double damping, cairn_axis axis) {
    return guarded([&] { of(world).set_joint_damping(id(joint), damping, read<Axis>("axis", axis)); });
}

cairn_result cairn_world_set_rows(cairn_world* world, cairn_joint_id joint, const cairn_custom_row* rows,
                                  size_t count) {
    return guarded([&] { of(world).set_rows(id(joint), read_list<CustomRow>("rows", rows, count)); });
}

cairn_result cairn_world_freedom(const cairn_world* world, cairn_joint_id joint, cairn_axis axis,
                                 const cairn_freedom** freedom) {
    return give_owned("freedom", freedom,
                      [&] { return allocated<cairn_freedom>(of(world).freedom(id(joint), read<Axis>("axis", axis))); });
}

cairn_result cairn_world_drive(const cairn_world* world, cairn_joint_id joint, cairn_orientation_drive* drive,
                               bool* found) {
    return give_if_found("drive", drive, found, [&] { return of(world).drive(id(joint)); });
}

cairn_result cairn_world_joint_state(const cairn_world* world, cairn_joint_id joint, cairn_axis axis,
                                     cairn_joint_state* state) {
    return give("state", state, [&] { return of(world).joint_state(id(joint), read<Axis>("axis", axis)); });
}

cairn_result cairn_world_row_forces(const cairn_world* world, cairn_joint_id joint, double* forces, size_t capacity,
                                    size_t* count) {
    return give_list("forces", forces, capacity, count, [&] { return of(world).row_forces(id(joint)); });
}

cairn_result cairn_world_joints(const cairn_world* world, cairn_joint_id* joints, size_t capacity, size_t* count) {
    return give_list("joints", joints, capacity, count, [&] { return of(world).joints(); });
}
