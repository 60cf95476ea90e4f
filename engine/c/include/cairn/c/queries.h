// Rays, casts, overlaps and explosions. Every filter may be null. A hit is filled only if `found` is set.
#ifndef CAIRN_C_QUERIES_H
#define CAIRN_C_QUERIES_H

#include <cairn/c/basics.h>
#include <cairn/c/bodies.h>

/// Has the last word on each body that passes the rest of a filter. It may read the world, but not edit, step or query
/// it.
typedef bool (*cairn_accept_callback)(void* data, cairn_body_id body);

/// Which bodies a query can find.
typedef struct cairn_filter {
    size_t struct_size;
    uint32_t mask;  ///< Those that have one of these layers.
    cairn_body_id ignore;
    bool statics, kinematics, dynamics, sensors;  ///< Fluids count as sensors.
    cairn_accept_callback accept;                 ///< May be null, and must be for a batch of rays.
    void* accept_data;
} cairn_filter;
CAIRN_API cairn_result cairn_filter_init(cairn_filter* filter, size_t size);

typedef struct cairn_ray {
    size_t struct_size;
    cairn_vec3 origin;
    cairn_vec3 direction;  ///< Of any length.
    double max_distance;
} cairn_ray;
CAIRN_API cairn_result cairn_ray_init(cairn_ray* ray, size_t size);

/// A convex shape, or a compound, moved in a straight line.
typedef struct cairn_shape_cast {
    size_t struct_size;
    cairn_shape_id shape;
    cairn_pose pose;
    cairn_vec3 direction;  ///< Of any length.
    double max_distance;
} cairn_shape_cast;
CAIRN_API cairn_result cairn_shape_cast_init(cairn_shape_cast* cast, size_t size);

typedef struct cairn_hit {
    size_t struct_size;
    cairn_body_id body;
    int32_t part;  ///< A compound's child or a mesh's triangle.
    cairn_vec3 point;
    cairn_vec3 normal;  ///< Out of the body.
    double distance;    ///< How far a ray or a cast went. Otherwise the gap, which is negative inside the body.
    uint32_t material;  ///< The id of the part's material.
} cairn_hit;

CAIRN_API cairn_result cairn_world_cast_ray(const cairn_world* world, const cairn_ray* ray, const cairn_filter* filter,
                                            cairn_hit* hit, bool* found);
CAIRN_API cairn_result cairn_world_cast_ray_any(const cairn_world* world, const cairn_ray* ray,
                                                const cairn_filter* filter, bool* found);
/// A hit for each part that the ray meets, nearest first.
CAIRN_API cairn_result cairn_world_cast_ray_all(const cairn_world* world, const cairn_ray* ray,
                                                const cairn_filter* filter, cairn_hit* hits, size_t capacity,
                                                size_t* count);
CAIRN_API cairn_result cairn_world_cast_shape(const cairn_world* world, const cairn_shape_cast* cast,
                                              const cairn_filter* filter, cairn_hit* hit, bool* found);
/// A hit for each part within `margin` of a convex shape or a compound.
CAIRN_API cairn_result cairn_world_overlap(const cairn_world* world, cairn_shape_id shape, cairn_pose pose,
                                           const cairn_filter* filter, double margin, cairn_hit* hits, size_t capacity,
                                           size_t* count);
CAIRN_API cairn_result cairn_world_closest_point(const cairn_world* world, cairn_vec3 point, double max_distance,
                                                 const cairn_filter* filter, cairn_hit* hit, bool* found);
/// The closest point of each body that has one within the distance, in order of index.
CAIRN_API cairn_result cairn_world_closest_points(const cairn_world* world, cairn_vec3 point, double max_distance,
                                                  const cairn_filter* filter, cairn_hit* hits, size_t capacity,
                                                  size_t* count);

/// A blast. Its impulse on a body falls in a straight line with the distance to that body's nearest point.
typedef struct cairn_explosion {
    size_t struct_size;
    cairn_vec3 position;
    double radius;
    double impulse;    ///< On a body that it touches. A negative one pulls.
    double max_speed;  ///< Caps the impulse on a light body, at what would give its mass this speed.
} cairn_explosion;
CAIRN_API cairn_result cairn_explosion_init(cairn_explosion* explosion, size_t size);

/// Gives each dynamic body in reach one impulse, and sets `pushed` to how many there are. Unlike a list's call, it does
/// all this whatever the capacity, even 0, and gives the impulses that fit with no error. So call it only once.
CAIRN_API cairn_result cairn_world_explode(cairn_world* world, const cairn_explosion* explosion,
                                           const cairn_filter* filter, cairn_push* pushes, size_t capacity,
                                           size_t* pushed);

/// One ray of a batch.
typedef struct cairn_packed_ray {
    float origin[3];
    float max_distance;
    float direction[3];
    int32_t ignore;  ///< A body's index, or -1.
} cairn_packed_ray;

typedef struct cairn_packed_hit {
    int32_t body;  ///< A body's index, or -1 for a miss.
    int32_t part;
    float distance;
    float normal[3];
} cairn_packed_hit;

/// The closest hit of each ray, found on the device.
CAIRN_API cairn_result cairn_world_cast_rays(const cairn_world* world, const cairn_packed_ray* rays, size_t count,
                                             const cairn_filter* filter, cairn_packed_hit* hits);
/// The same for arrays on the device, with no wait. `rays` must be aligned to 16 bytes.
CAIRN_API cairn_result cairn_world_cast_device_rays(const cairn_world* world, const cairn_packed_ray* rays,
                                                    size_t count, const cairn_filter* filter, cairn_packed_hit* hits);

#endif
