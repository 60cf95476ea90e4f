// What happened in the last step. Each list is in order of index, and of two bodies, a has the lower.
#ifndef CAIRN_C_EVENTS_H
#define CAIRN_C_EVENTS_H

#include <cairn/c/basics.h>

typedef struct cairn_contact_event {
    size_t struct_size;
    cairn_body_id a, b;
} cairn_contact_event;

/// The fastest of the new impacts between two bodies.
typedef struct cairn_hit_event {
    size_t struct_size;
    cairn_body_id a, b;
    cairn_vec3 point;
    cairn_vec3 normal;  ///< From b towards a.
    double speed;
    uint32_t material_a, material_b;  ///< The id of each part's material.
} cairn_hit_event;

typedef struct cairn_sensor_event {
    size_t struct_size;
    cairn_body_id sensor, visitor;
} cairn_sensor_event;

/// The joint has been removed.
typedef struct cairn_break_event {
    size_t struct_size;
    cairn_joint_id joint;
    cairn_body_id body_a, body_b;
    uint64_t user_data;
} cairn_break_event;

CAIRN_API cairn_result cairn_world_contacts_begun(const cairn_world* world, cairn_contact_event* events,
                                                  size_t capacity, size_t* count);
/// Removing a body ends its contacts, so these handles may be stale.
CAIRN_API cairn_result cairn_world_contacts_ended(const cairn_world* world, cairn_contact_event* events,
                                                  size_t capacity, size_t* count);
CAIRN_API cairn_result cairn_world_hits(const cairn_world* world, cairn_hit_event* events, size_t capacity,
                                        size_t* count);
CAIRN_API cairn_result cairn_world_sensors_entered(const cairn_world* world, cairn_sensor_event* events,
                                                   size_t capacity, size_t* count);
/// These handles may be stale too.
CAIRN_API cairn_result cairn_world_sensors_left(const cairn_world* world, cairn_sensor_event* events, size_t capacity,
                                                size_t* count);
CAIRN_API cairn_result cairn_world_joints_broken(const cairn_world* world, cairn_break_event* events, size_t capacity,
                                                 size_t* count);
CAIRN_API cairn_result cairn_world_fell_asleep(const cairn_world* world, cairn_body_id* bodies, size_t capacity,
                                               size_t* count);
CAIRN_API cairn_result cairn_world_woke(const cairn_world* world, cairn_body_id* bodies, size_t capacity,
                                        size_t* count);
CAIRN_API cairn_result cairn_world_moved(const cairn_world* world, cairn_body_id* bodies, size_t capacity,
                                         size_t* count);
/// Those that were made static, since they left the world's range or were given a force that is not finite.
CAIRN_API cairn_result cairn_world_frozen(const cairn_world* world, cairn_body_id* bodies, size_t capacity,
                                          size_t* count);

/// Where two parts touched. The forces are those on body a, and are means over the step.
typedef struct cairn_contact {
    size_t struct_size;
    cairn_body_id a, b;
    int32_t part_a, part_b;  ///< A compound's child or a mesh's triangle.
    int32_t colour;          ///< The solver's.
    cairn_vec3 point;
    cairn_vec3 normal;  ///< From b towards a.
    double gap;
    double normal_force;
    cairn_vec3 friction_force;
    uint32_t material_a, material_b;  ///< The id of each part's material.
} cairn_contact;

/// Those of one body, or with a handle of zeros, of all. Each call goes to the device.
CAIRN_API cairn_result cairn_world_contacts(const cairn_world* world, cairn_body_id body, cairn_contact* contacts,
                                            size_t capacity, size_t* count);

#endif
