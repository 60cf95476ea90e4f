// Adding, editing and reading bodies. A call on many does all of its work or none.
#ifndef CAIRN_C_BODIES_H
#define CAIRN_C_BODIES_H

#include <cairn/c/basics.h>

typedef int32_t cairn_motion;
enum { CAIRN_MOTION_STATIC = 0, CAIRN_MOTION_KINEMATIC = 1, CAIRN_MOTION_DYNAMIC = 2 };

typedef struct cairn_inertia {
    cairn_vec3 moments;  ///< The principal moments, about the centre of mass.
    cairn_quat axes;     ///< Turns the principal axes into the shape's frame.
} cairn_inertia;

/// Which of the world's axes.
typedef struct cairn_axis_set {
    bool x, y, z;
} cairn_axis_set;

/// Water or air. cairn_body_def_init fills the definition's own with water.
typedef struct cairn_fluid {
    double density;
    cairn_vec3 velocity;  ///< A current or a wind, in the world's frame.
    double drag, damping, wave_damping;
} cairn_fluid;

/// Metres, kilograms, seconds and radians.
typedef struct cairn_body_def {
    size_t struct_size;
    cairn_shape_id shape;
    cairn_motion motion;
    cairn_vec3 position;  ///< Of the shape's frame.
    cairn_quat rotation;
    cairn_vec3 velocity, angular_velocity;
    double density;
    bool has_mass, has_centre, has_inertia;
    double mass;        ///< Takes the place of density.
    cairn_vec3 centre;  ///< Of mass, in the shape's frame.
    cairn_inertia inertia;
    double linear_damping, angular_damping;
    cairn_vec3 surface_velocity;  ///< A conveyor's, in the body's frame.
    double gravity_scale;
    cairn_axis_set locked_travel, locked_turn;
    bool can_sleep;
    bool sensor;
    bool reports_contacts, reports_hits, reports_sleep, reports_moves;  ///< The events that it asks for.
    uint32_t layers, mask;  ///< Two bodies collide if each has a layer that is in the other's mask.
    uint64_t user_data;
    bool enabled;  ///< If not, neither it nor its joints take any part.
    bool has_one_way, has_fluid;
    cairn_vec3 one_way;  ///< It is solid only from this side, in the shape's frame.
    cairn_fluid fluid;   ///< For a box or a plane that is static or kinematic.
} cairn_body_def;
CAIRN_API cairn_result cairn_body_def_init(cairn_body_def* def, size_t size);

CAIRN_API cairn_result cairn_world_add_body(cairn_world* world, const cairn_body_def* def, cairn_body_id* body);
CAIRN_API cairn_result cairn_world_add_bodies(cairn_world* world, const cairn_body_def* defs, size_t count,
                                              cairn_body_id* bodies);
/// Its joints go with it.
CAIRN_API cairn_result cairn_world_remove_body(cairn_world* world, cairn_body_id body);
CAIRN_API cairn_result cairn_world_remove_bodies(cairn_world* world, const cairn_body_id* bodies, size_t count);
/// False for a null world.
CAIRN_API bool cairn_world_contains_body(const cairn_world* world, cairn_body_id body);

/// With the pose and the velocity that it has now.
CAIRN_API cairn_result cairn_world_definition(const cairn_world* world, cairn_body_id body, cairn_body_def* def);
/// Changes anything about a body: edit its definition and hand that back.
CAIRN_API cairn_result cairn_world_redefine(cairn_world* world, cairn_body_id body, const cairn_body_def* def);
CAIRN_API cairn_result cairn_world_redefine_many(cairn_world* world, const cairn_body_id* bodies,
                                                 const cairn_body_def* defs, size_t count);

CAIRN_API cairn_result cairn_world_set_enabled(cairn_world* world, cairn_body_id body, bool enabled);
CAIRN_API cairn_result cairn_world_set_enabled_many(cairn_world* world, const cairn_body_id* bodies, size_t count,
                                                    bool enabled);

typedef struct cairn_velocity {
    cairn_vec3 linear, angular;
} cairn_velocity;

CAIRN_API cairn_result cairn_world_teleport(cairn_world* world, cairn_body_id body, cairn_pose pose);
CAIRN_API cairn_result cairn_world_teleport_many(cairn_world* world, const cairn_body_id* bodies,
                                                 const cairn_pose* poses, size_t count);
CAIRN_API cairn_result cairn_world_set_velocity(cairn_world* world, cairn_body_id body, cairn_velocity velocity);
CAIRN_API cairn_result cairn_world_set_velocity_many(cairn_world* world, const cairn_body_id* bodies,
                                                     const cairn_velocity* velocities, size_t count);
/// A kinematic body goes to the target in the next step, pushing what it meets, and then stops.
CAIRN_API cairn_result cairn_world_move_kinematic(cairn_world* world, cairn_body_id body, cairn_pose target);
CAIRN_API cairn_result cairn_world_move_kinematic_many(cairn_world* world, const cairn_body_id* bodies,
                                                       const cairn_pose* targets, size_t count);
CAIRN_API cairn_result cairn_world_target(const cairn_world* world, cairn_body_id body, cairn_pose* target,
                                          bool* found);
CAIRN_API cairn_result cairn_world_wake(cairn_world* world, cairn_body_id body);
CAIRN_API cairn_result cairn_world_wake_many(cairn_world* world, const cairn_body_id* bodies, size_t count);

/// A force and a torque, or an impulse and an angular impulse, in the world's frame.
typedef struct cairn_push {
    size_t struct_size;
    cairn_body_id body;
    bool has_point;
    cairn_vec3 linear, angular;
    cairn_vec3 point;  ///< Where `linear` acts. By default, at the centre of mass.
    bool wakes;        ///< If not, the force leaves a sleeper asleep. An impulse always wakes.
} cairn_push;
CAIRN_API cairn_result cairn_push_init(cairn_push* push, size_t size);

/// Forces add up, and act throughout the next step.
CAIRN_API cairn_result cairn_world_apply_force(cairn_world* world, const cairn_push* push);
CAIRN_API cairn_result cairn_world_apply_force_many(cairn_world* world, const cairn_push* pushes, size_t count);
CAIRN_API cairn_result cairn_world_apply_impulse(cairn_world* world, const cairn_push* push);
CAIRN_API cairn_result cairn_world_apply_impulse_many(cairn_world* world, const cairn_push* pushes, size_t count);

typedef struct cairn_body_state {
    size_t struct_size;
    cairn_vec3 position;
    cairn_quat rotation;
    cairn_vec3 velocity, angular_velocity;
} cairn_body_state;

typedef struct cairn_mass_properties {
    size_t struct_size;
    double mass;  ///< 0 for a body that is not dynamic.
    cairn_vec3 centre;
    cairn_vec3 inertia;
    cairn_quat axes;
} cairn_mass_properties;

typedef struct cairn_body_activity {
    size_t struct_size;
    bool asleep;
    int32_t substeps;
    uint32_t island;
    double displaced_mass;  ///< Of the fluids that it is in.
} cairn_body_activity;

CAIRN_API cairn_result cairn_world_state(const cairn_world* world, cairn_body_id body, cairn_body_state* state);
CAIRN_API cairn_result cairn_world_states(const cairn_world* world, const cairn_body_id* bodies, size_t count,
                                          cairn_body_state* states);
CAIRN_API cairn_result cairn_world_position(const cairn_world* world, cairn_body_id body, cairn_vec3* position);
CAIRN_API cairn_result cairn_world_pose(const cairn_world* world, cairn_body_id body, cairn_pose* pose);
/// Of the point of the body that is now at `point`, in the world's frame.
CAIRN_API cairn_result cairn_world_velocity_at(const cairn_world* world, cairn_body_id body, cairn_vec3 point,
                                               cairn_vec3* velocity);
CAIRN_API cairn_result cairn_world_mass_properties(const cairn_world* world, cairn_body_id body,
                                                   cairn_mass_properties* properties);
CAIRN_API cairn_result cairn_world_extent(const cairn_world* world, cairn_body_id body, cairn_extent* extent);
CAIRN_API cairn_result cairn_world_activity(const cairn_world* world, cairn_body_id body,
                                            cairn_body_activity* activity);
CAIRN_API cairn_result cairn_world_user_data(const cairn_world* world, cairn_body_id body, uint64_t* user_data);
/// Whether their layers, masks and joints let two bodies collide.
CAIRN_API cairn_result cairn_world_may_collide(const cairn_world* world, cairn_body_id a, cairn_body_id b, bool* may);
CAIRN_API cairn_result cairn_world_bodies(const cairn_world* world, cairn_body_id* bodies, size_t capacity,
                                          size_t* count);
/// The body that has an index now, or a handle of zeros.
CAIRN_API cairn_result cairn_world_body_at(const cairn_world* world, size_t index, cairn_body_id* body);

#endif
