// Errors, vectors and handles, and the rules that all calls share.
//
// Errors.    A call returns CAIRN_OK, or else a code whose message cairn_last_error() gives. Results come last, through
//            pointers. No pointer may be null unless a comment allows it, or it is that of an array of no items.
// Structs.   One that starts with `struct_size` may gain members in later releases. Fill one that you pass in by its
//            _init call, as in cairn_body_def_init(&def, sizeof def). In one that Cairn is to fill, set `struct_size`
//            alone, and in an array of those, only that of the first. The other structs never change.
// Options.   A member counts only if its `has_` flag is set. A member that points to one struct may be null, for
//            none or for the defaults.
// Lists.     A call that ends in (items, capacity, count) sets `count` to the length of the whole list. If that is over
//            `capacity`, it gives the items that fit, and CAIRN_ERROR_TOO_SMALL. With null and 0, it only counts.
// Memory.    Cairn copies what it is given, but for arrays on the device and the `data` of callbacks. Each
//            _destroy call accepts null. A callback must return, and not throw or jump.
#ifndef CAIRN_C_BASICS_H
#define CAIRN_C_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CAIRN_LINKAGE extern "C"
#else
#define CAIRN_LINKAGE extern
#endif

#if defined(_WIN32) && defined(CAIRN_C_EXPORTS)
#define CAIRN_API CAIRN_LINKAGE __declspec(dllexport)
#else
#define CAIRN_API CAIRN_LINKAGE
#endif

typedef int32_t cairn_result;
enum {
    CAIRN_OK = 0,
    CAIRN_ERROR_BAD_INPUT = 1,      ///< An argument or a file is wrong. Nothing was changed.
    CAIRN_ERROR_DEVICE = 2,         ///< The device is missing or has failed.
    CAIRN_ERROR_OUT_OF_MEMORY = 3,  ///< The host or the device lacked memory. Nothing was changed.
    CAIRN_ERROR_TOO_SMALL = 4,      ///< A list is longer than your array.
    CAIRN_ERROR_UNEXPECTED = 5      ///< Cairn has a bug.
};

/// The message of this thread's last call that failed, or "". It lasts until another fails.
CAIRN_API const char* cairn_last_error(void);

/// Frees a result that Cairn allocated, with all that it points to. It accepts null.
CAIRN_API void cairn_free(const void* result);

/// The library's release, such as "0.1.0".
CAIRN_API const char* cairn_version(void);
/// Releases that share it give the same bits.
CAIRN_API int32_t cairn_simulation_version(void);

#define CAIRN_ALL_LAYERS 0xFFFFFFFFu

typedef struct cairn_vec3 {
    double x, y, z;
} cairn_vec3;

/// No rotation is {0, 0, 0, 1}. Cairn normalises the quaternions that it is given.
typedef struct cairn_quat {
    double x, y, z, w;
} cairn_quat;

typedef struct cairn_pose {
    cairn_vec3 position;
    cairn_quat rotation;
} cairn_pose;

/// Laid out for an instance buffer. The rotation is all zeros where there is no body.
typedef struct cairn_render_pose {
    float position[3];
    float rotation[4];
} cairn_render_pose;

/// A box along the world's axes.
typedef struct cairn_extent {
    cairn_vec3 low, high;
} cairn_extent;

/// By an angle in radians, about an axis of any length. It has the same bits on every machine.
CAIRN_API cairn_result cairn_rotation_about(cairn_vec3 axis, double angle, cairn_quat* rotation);
/// A share of the way between two rotations, at a steady rate and the shorter way round. Its bits too are the same.
CAIRN_API cairn_result cairn_slerp(cairn_quat from, cairn_quat to, double share, cairn_quat* rotation);

/// Use one from one thread at a time, except that between steps any threads may make the host's queries at once, and
/// read bodies and shapes.
typedef struct cairn_world cairn_world;

// Handles. One whose generation is 0 names nothing. A stale one, or another world's, is bad input.

typedef struct cairn_shape_id {
    uint32_t index, generation, world;
} cairn_shape_id;

typedef struct cairn_body_id {
    uint32_t index, generation, world;
} cairn_body_id;

typedef struct cairn_joint_id {
    uint32_t index, generation, world;
} cairn_joint_id;

#endif
