// A vehicle is one dynamic body, the chassis, on wheels that are casts and not bodies. It is named by its joint.
#ifndef CAIRN_C_VEHICLES_H
#define CAIRN_C_VEHICLES_H

#include <cairn/c/joints.h>

#define CAIRN_MAX_WHEELS 8
#define CAIRN_MAX_GEARS 10

typedef struct cairn_tyre {
    size_t struct_size;
    double friction;
    double peak_slip, peak_angle;  ///< The slip ratio and the slip angle at which its force is greatest.
    double sliding;                ///< The share of that force that is left in a slide.
    double rolling_resistance;
} cairn_tyre;
CAIRN_API cairn_result cairn_tyre_init(cairn_tyre* tyre, size_t size);

typedef struct cairn_wheel {
    size_t struct_size;
    cairn_vec3 position;  ///< Of its centre with the suspension fully compressed, in the frame of the chassis's shape.
    double radius, width, inertia;
    double travel;  ///< How far below `position` the spring is slack.
    bool has_stiffness, has_damping;
    double stiffness, damping;  ///< By default, they suit the chassis's mass.
    double max_steer;
    double drive;  ///< Its share of the engine's torque.
    double brake_torque, handbrake_torque;
    const cairn_tyre* tyre;
} cairn_wheel;
CAIRN_API cairn_result cairn_wheel_init(cairn_wheel* wheel, size_t size);

typedef struct cairn_anti_roll_bar {
    int32_t left, right;  ///< Indices of wheels.
    double stiffness;
} cairn_anti_roll_bar;

/// An engine, a gearbox and the differentials.
typedef struct cairn_drivetrain {
    size_t struct_size;
    double max_torque, max_power, max_speed;
    const double* gears;  ///< The engine's turns for one of the wheels'. With none, it has the default five.
    size_t gear_count;
    double reverse_gear;
    double torque_bias;  ///< At 1, the differentials are open.
} cairn_drivetrain;
CAIRN_API cairn_result cairn_drivetrain_init(cairn_drivetrain* drivetrain, size_t size);

/// With zeros, it coasts.
typedef struct cairn_vehicle_controls {
    double throttle;          ///< From -1, in reverse, to 1.
    double brake, handbrake;  ///< From 0 to 1.
    double steering;          ///< From -1 to 1, which is to the left.
    int32_t gear;             ///< From 1 on, or 0 to shift automatically.
} cairn_vehicle_controls;

/// Its directions are in the frame of the chassis's shape, unlike those of other joints.
typedef struct cairn_vehicle_joint {
    size_t struct_size;
    cairn_body_id chassis;
    const cairn_wheel* wheels;
    size_t wheel_count;
    const cairn_anti_roll_bar* anti_roll_bars;
    size_t anti_roll_bar_count;
    const cairn_drivetrain* drivetrain;
    cairn_vec3 forward, up;
    bool anti_lock;
    double air_drag, downforce;  ///< The forces at 1 m/s. They grow with the square of the speed.
    cairn_vehicle_controls controls;
} cairn_vehicle_joint;
CAIRN_API cairn_result cairn_vehicle_joint_init(cairn_vehicle_joint* def, size_t size);
CAIRN_API cairn_result cairn_world_add_vehicle_joint(cairn_world* world, const cairn_vehicle_joint* def,
                                                     const cairn_joint_options* options, cairn_joint_id* joint);

/// They hold until they are set again.
CAIRN_API cairn_result cairn_world_set_controls(cairn_world* world, cairn_joint_id vehicle,
                                                cairn_vehicle_controls controls);
CAIRN_API cairn_result cairn_world_set_controls_many(cairn_world* world, const cairn_joint_id* vehicles,
                                                     const cairn_vehicle_controls* controls, size_t count);

/// Of the last step. Vectors are in the world's frame.
typedef struct cairn_wheel_state {
    cairn_pose pose;  ///< For a cylinder: y is its axle, and points to the left.
    double compression, spin, steer;
    cairn_body_id ground;  ///< Zeros in the air, as the members below then are.
    uint32_t material;
    cairn_vec3 point, normal;
    double load;
    cairn_vec3 force;
    double slip, slip_angle;
} cairn_wheel_state;

typedef struct cairn_vehicle_state {
    size_t struct_size;
    double speed, engine_speed;
    int32_t gear;  ///< -1 in reverse.
    cairn_vehicle_controls controls;
    cairn_wheel_state wheels[CAIRN_MAX_WHEELS];
    size_t wheel_count;
} cairn_vehicle_state;

// Each of these calls goes to the device once.

CAIRN_API cairn_result cairn_world_vehicle_state(const cairn_world* world, cairn_joint_id vehicle,
                                                 cairn_vehicle_state* state);
CAIRN_API cairn_result cairn_world_vehicle_states(const cairn_world* world, const cairn_joint_id* vehicles,
                                                  size_t count, cairn_vehicle_state* states);

#endif
