// What a frame needs: a fixed step, poses to draw, and debug lines.
#ifndef CAIRN_C_FRAMES_H
#define CAIRN_C_FRAMES_H

#include <cairn/c/basics.h>

/// Every body's pose, by its index. The array is the world's, and lasts until the next edit, step or restore.
CAIRN_API cairn_result cairn_world_poses(const cairn_world* world, const cairn_render_pose** poses, size_t* count);

typedef struct cairn_fixed_step_def {
    size_t struct_size;
    int32_t max_steps;  ///< In one frame. Time beyond them is dropped.
    double time_step;
} cairn_fixed_step_def;
CAIRN_API cairn_result cairn_fixed_step_def_init(cairn_fixed_step_def* def, size_t size);

/// Steps one world at a fixed rate, whatever the rate of frames, and blends its poses for drawing.
typedef struct cairn_fixed_step cairn_fixed_step;
/// May do anything to the world but step or destroy it.
typedef void (*cairn_step_callback)(void* data, double time_step);

/// `def` may be null.
CAIRN_API cairn_result cairn_fixed_step_create(const cairn_fixed_step_def* def, cairn_fixed_step** loop);
CAIRN_API void cairn_fixed_step_destroy(cairn_fixed_step* loop);
/// Takes the steps that are due after `elapsed` more seconds. Give input in `before_step`, and read events in
/// `after_step`. Either may be null.
CAIRN_API cairn_result cairn_fixed_step_advance(cairn_fixed_step* loop, cairn_world* world, double elapsed,
                                                cairn_step_callback before_step, cairn_step_callback after_step,
                                                void* data, int32_t* steps);
/// As cairn_world_poses, but blended. The array lasts until the next call.
CAIRN_API cairn_result cairn_fixed_step_poses(cairn_fixed_step* loop, const cairn_world* world,
                                              const cairn_render_pose** poses, size_t* count);
/// The part of a step that is left over, from 0 to 1.
CAIRN_API cairn_result cairn_fixed_step_blend(const cairn_fixed_step* loop, double* blend);

typedef struct cairn_debug_view {
    size_t struct_size;
    bool shapes, bounds, contacts, joints;
    bool has_region;
    cairn_extent region;  ///< Leaves out what is wholly outside it.
    double metres_per_newton;
    double cross_size;
} cairn_debug_view;
CAIRN_API cairn_result cairn_debug_view_init(cairn_debug_view* view, size_t size);

typedef struct cairn_debug_line {
    cairn_vec3 from, to;
    uint8_t colour[4];  ///< Red, green, blue and alpha.
} cairn_debug_line;

/// `view` may be null. Each call makes all the lines, so keep an array from frame to frame.
CAIRN_API cairn_result cairn_debug_lines(const cairn_world* world, const cairn_debug_view* view,
                                         cairn_debug_line* lines, size_t capacity, size_t* count);

#endif
