// Joints. Anchors and axes are in the world's frame, at the bodies' poses when the joint is added. A handle of zeros in
// place of either body joins the other to the world. For no bound on a number, give INFINITY.
#ifndef CAIRN_C_JOINTS_H
#define CAIRN_C_JOINTS_H

#include <cairn/c/basics.h>

/// Names one of a joint's freedoms, in the joint's own frame.
typedef int32_t cairn_axis;
enum {
    CAIRN_AXIS_ALONG_X = 0,
    CAIRN_AXIS_ALONG_Y = 1,
    CAIRN_AXIS_ALONG_Z = 2,
    CAIRN_AXIS_ABOUT_X = 3,
    CAIRN_AXIS_ABOUT_Y = 4,
    CAIRN_AXIS_ABOUT_Z = 5,
    CAIRN_AXIS_MAIN = 6,  ///< A hinge's or a wheel's turn, a ball's twist, a slider's travel or a distance.
    CAIRN_AXIS_SUSPENSION = CAIRN_AXIS_ALONG_Y,
    CAIRN_AXIS_STEERING = CAIRN_AXIS_ABOUT_Y,
    CAIRN_AXIS_CONE = CAIRN_AXIS_ABOUT_Y
};

typedef struct cairn_limits {
    double lower, upper;
} cairn_limits;

typedef struct cairn_motor {
    size_t struct_size;
    double speed;
    bool has_target;  ///< Makes it a servo, which holds `target` and ignores `speed`.
    double target, target_speed;
    double max_force;
} cairn_motor;
CAIRN_API cairn_result cairn_motor_init(cairn_motor* motor, size_t size);

typedef struct cairn_spring {
    size_t struct_size;
    double stiffness, damping;
    double target, speed;
    double max_force;
} cairn_spring;
CAIRN_API cairn_result cairn_spring_init(cairn_spring* spring, size_t size);

/// A way in which a joint can move. About an axis, each force is a torque.
typedef struct cairn_freedom {
    size_t struct_size;
    bool has_limits;
    cairn_limits limits;
    const cairn_motor* motor;
    const cairn_spring* spring;
    double armature, friction, max_speed, force, damping;
} cairn_freedom;
CAIRN_API cairn_result cairn_freedom_init(cairn_freedom* freedom, size_t size);

/// Wherever a call takes these, they may be null.
typedef struct cairn_joint_options {
    size_t struct_size;
    double break_force, break_torque;
    bool bodies_collide;
    bool has_pose_a, has_pose_b;
    cairn_pose pose_a, pose_b;  ///< At which the anchors and axes are given, in place of the bodies' present poses.
    uint64_t user_data;
} cairn_joint_options;
CAIRN_API cairn_result cairn_joint_options_init(cairn_joint_options* options, size_t size);

/// Turns the second body of a ball joint or a hinge towards an orientation, within the joint's limits.
typedef struct cairn_orientation_drive {
    size_t struct_size;
    cairn_quat target;    ///< Body b's rotation in body a's frame.
    cairn_vec3 velocity;  ///< The target's angular velocity, in the same frame.
    double max_torque;
    double stiffness, damping;  ///< With infinite stiffness, it is a servo.
} cairn_orientation_drive;
CAIRN_API cairn_result cairn_orientation_drive_init(cairn_orientation_drive* drive, size_t size);

/// Holds a point of one body to a point of the other.
typedef struct cairn_ball_joint {
    size_t struct_size;
    cairn_body_id body_a, body_b;
    cairn_vec3 anchor, axis;
    bool has_cone, has_twist;
    double cone;  ///< How far b's copy of the axis may swing from a's.
    cairn_limits twist;
    bool has_side_cone;
    double side_cone;  ///< Makes the cone elliptical: how far the axis may swing towards `side`, or away.
    cairn_vec3 side;
    const cairn_orientation_drive* drive;
} cairn_ball_joint;
CAIRN_API cairn_result cairn_ball_joint_init(cairn_ball_joint* def, size_t size);
CAIRN_API cairn_result cairn_world_add_ball_joint(cairn_world* world, const cairn_ball_joint* def,
                                                  const cairn_joint_options* options, cairn_joint_id* joint);

/// Lets the bodies turn about one axis.
typedef struct cairn_hinge_joint {
    size_t struct_size;
    cairn_body_id body_a, body_b;
    cairn_vec3 anchor, axis;
    bool has_limits;
    cairn_limits limits;
    const cairn_motor* motor;
    const cairn_spring* spring;
    double armature, friction, max_speed, force, damping;
} cairn_hinge_joint;
CAIRN_API cairn_result cairn_hinge_joint_init(cairn_hinge_joint* def, size_t size);
CAIRN_API cairn_result cairn_world_add_hinge_joint(cairn_world* world, const cairn_hinge_joint* def,
                                                   const cairn_joint_options* options, cairn_joint_id* joint);

/// Lets the bodies slide along one axis.
typedef struct cairn_slider_joint {
    size_t struct_size;
    cairn_body_id body_a, body_b;
    cairn_vec3 anchor, axis;
    bool has_limits;
    cairn_limits limits;
    const cairn_motor* motor;
    const cairn_spring* spring;
    double armature, friction, max_speed, force, damping;
} cairn_slider_joint;
CAIRN_API cairn_result cairn_slider_joint_init(cairn_slider_joint* def, size_t size);
CAIRN_API cairn_result cairn_world_add_slider_joint(cairn_world* world, const cairn_slider_joint* def,
                                                    const cairn_joint_options* options, cairn_joint_id* joint);

/// Makes two bodies move as one.
typedef struct cairn_fixed_joint {
    size_t struct_size;
    cairn_body_id body_a, body_b;
    cairn_vec3 anchor;
} cairn_fixed_joint;
CAIRN_API cairn_result cairn_fixed_joint_init(cairn_fixed_joint* def, size_t size);
CAIRN_API cairn_result cairn_world_add_fixed_joint(cairn_world* world, const cairn_fixed_joint* def,
                                                   const cairn_joint_options* options, cairn_joint_id* joint);

/// By default it is a rod. With only an upper limit, it is a rope.
typedef struct cairn_distance_joint {
    size_t struct_size;
    cairn_body_id body_a, body_b;
    cairn_vec3 anchor_a, anchor_b;
    bool has_limits;
    cairn_limits limits;
    const cairn_motor* motor;
    const cairn_spring* spring;
    double armature, friction, max_speed, force, damping;
} cairn_distance_joint;
CAIRN_API cairn_result cairn_distance_joint_init(cairn_distance_joint* def, size_t size);
CAIRN_API cairn_result cairn_world_add_distance_joint(cairn_world* world, const cairn_distance_joint* def,
                                                      const cairn_joint_options* options, cairn_joint_id* joint);

/// Body b is a wheel of the chassis a.
typedef struct cairn_wheel_joint {
    size_t struct_size;
    cairn_body_id body_a, body_b;
    cairn_vec3 anchor, axle, up;
    const cairn_freedom* suspension;  ///< Locked if null.
    const cairn_freedom* steering;    ///< Locked if null.
    const cairn_freedom* drive;       ///< Free if null.
} cairn_wheel_joint;
CAIRN_API cairn_result cairn_wheel_joint_init(cairn_wheel_joint* def, size_t size);
CAIRN_API cairn_result cairn_world_add_wheel_joint(cairn_world* world, const cairn_wheel_joint* def,
                                                   const cairn_joint_options* options, cairn_joint_id* joint);

/// Each axis is locked if its freedom is null. Put the widest turn about x, and the narrowest about z.
typedef struct cairn_six_axis_joint {
    size_t struct_size;
    cairn_body_id body_a, body_b;
    cairn_vec3 anchor;
    cairn_quat frame;  ///< Turns the joint's axes into the world's.
    const cairn_freedom* along[3];
    const cairn_freedom* about[3];
} cairn_six_axis_joint;
CAIRN_API cairn_result cairn_six_axis_joint_init(cairn_six_axis_joint* def, size_t size);
CAIRN_API cairn_result cairn_world_add_six_axis_joint(cairn_world* world, const cairn_six_axis_joint* def,
                                                      const cairn_joint_options* options, cairn_joint_id* joint);

/// Moves `second` by `ratio` times what `first` moves.
typedef struct cairn_gear_joint {
    size_t struct_size;
    cairn_joint_id first, second;
    double ratio;
    const cairn_freedom* freedom;  ///< Makes it a fixed tendon.
} cairn_gear_joint;
CAIRN_API cairn_result cairn_gear_joint_init(cairn_gear_joint* def, size_t size);
CAIRN_API cairn_result cairn_world_add_gear_joint(cairn_world* world, const cairn_gear_joint* def,
                                                  const cairn_joint_options* options, cairn_joint_id* joint);

/// One equation of a custom joint: linear_a . va + angular_a . wa + linear_b . vb + angular_b . wb = speed.
typedef struct cairn_custom_row {
    size_t struct_size;
    cairn_vec3 linear_a, angular_a, linear_b, angular_b;
    double speed;
    bool has_error, has_friction_row;
    int32_t friction_row;  ///< An earlier row, whose force's size multiplies the bounds.
    double error;          ///< In position.
    double lower, upper;   ///< Bounds on the row's force.
} cairn_custom_row;
CAIRN_API cairn_result cairn_custom_row_init(cairn_custom_row* row, size_t size);

/// Up to six rows that you assemble. They hold until cairn_world_set_rows replaces them.
typedef struct cairn_custom_joint {
    size_t struct_size;
    cairn_body_id body_a, body_b;
    const cairn_custom_row* rows;
    size_t row_count;
} cairn_custom_joint;
CAIRN_API cairn_result cairn_custom_joint_init(cairn_custom_joint* def, size_t size);
CAIRN_API cairn_result cairn_world_add_custom_joint(cairn_world* world, const cairn_custom_joint* def,
                                                    const cairn_joint_options* options, cairn_joint_id* joint);

/// Holds nothing. Like any joint, it stops its bodies colliding.
typedef struct cairn_ignored_pair {
    size_t struct_size;
    cairn_body_id body_a, body_b;
} cairn_ignored_pair;
CAIRN_API cairn_result cairn_ignored_pair_init(cairn_ignored_pair* def, size_t size);
CAIRN_API cairn_result cairn_world_add_ignored_pair(cairn_world* world, const cairn_ignored_pair* def,
                                                    const cairn_joint_options* options, cairn_joint_id* joint);

CAIRN_API cairn_result cairn_world_remove_joint(cairn_world* world, cairn_joint_id joint);
/// False for a null world.
CAIRN_API bool cairn_world_contains_joint(const cairn_world* world, cairn_joint_id joint);

// In these four, null takes that part away.

CAIRN_API cairn_result cairn_world_set_limits(cairn_world* world, cairn_joint_id joint, const cairn_limits* limits,
                                              cairn_axis axis);
CAIRN_API cairn_result cairn_world_set_motor(cairn_world* world, cairn_joint_id joint, const cairn_motor* motor,
                                             cairn_axis axis);
CAIRN_API cairn_result cairn_world_set_spring(cairn_world* world, cairn_joint_id joint, const cairn_spring* spring,
                                              cairn_axis axis);
CAIRN_API cairn_result cairn_world_set_drive(cairn_world* world, cairn_joint_id joint,
                                             const cairn_orientation_drive* drive);

CAIRN_API cairn_result cairn_world_set_joint_armature(cairn_world* world, cairn_joint_id joint, double armature,
                                                      cairn_axis axis);
CAIRN_API cairn_result cairn_world_set_joint_friction(cairn_world* world, cairn_joint_id joint, double friction,
                                                      cairn_axis axis);
CAIRN_API cairn_result cairn_world_set_joint_max_speed(cairn_world* world, cairn_joint_id joint, double max_speed,
                                                       cairn_axis axis);
CAIRN_API cairn_result cairn_world_set_joint_force(cairn_world* world, cairn_joint_id joint, double force,
                                                   cairn_axis axis);
CAIRN_API cairn_result cairn_world_set_joint_damping(cairn_world* world, cairn_joint_id joint, double damping,
                                                     cairn_axis axis);
CAIRN_API cairn_result cairn_world_set_rows(cairn_world* world, cairn_joint_id joint, const cairn_custom_row* rows,
                                            size_t count);

/// The forces are in the world's frame, and are means over the last step.
typedef struct cairn_joint_state {
    size_t struct_size;
    double position, speed, drive_force;  ///< Of the axis asked for.
    cairn_vec3 force, torque;             ///< On body b.
    cairn_vec3 anchor_a, anchor_b;
    cairn_body_id body_a, body_b;
    uint64_t user_data;
} cairn_joint_state;

/// What was last set on an axis, or null if the axis is locked. Give it to cairn_free.
CAIRN_API cairn_result cairn_world_freedom(const cairn_world* world, cairn_joint_id joint, cairn_axis axis,
                                           const cairn_freedom** freedom);
CAIRN_API cairn_result cairn_world_drive(const cairn_world* world, cairn_joint_id joint, cairn_orientation_drive* drive,
                                         bool* found);
CAIRN_API cairn_result cairn_world_joint_state(const cairn_world* world, cairn_joint_id joint, cairn_axis axis,
                                               cairn_joint_state* state);
CAIRN_API cairn_result cairn_world_row_forces(const cairn_world* world, cairn_joint_id joint, double* forces,
                                              size_t capacity, size_t* count);
CAIRN_API cairn_result cairn_world_joints(const cairn_world* world, cairn_joint_id* joints, size_t capacity,
                                          size_t* count);

#endif
