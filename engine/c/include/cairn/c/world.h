// Making a world, its settings, and stepping it.
#ifndef CAIRN_C_WORLD_H
#define CAIRN_C_WORLD_H

#include <cairn/c/basics.h>

typedef int32_t cairn_device_kind;
enum { CAIRN_DEVICE_AUTO = 0, CAIRN_DEVICE_CPU = 1, CAIRN_DEVICE_CUDA = 2 };

typedef int32_t cairn_precision;
enum { CAIRN_PRECISION_FLOAT = 0, CAIRN_PRECISION_DOUBLE = 1 };

typedef int32_t cairn_log_level;
enum { CAIRN_LOG_NOTE = 0, CAIRN_LOG_WARNING = 1 };

/// What may change between steps.
typedef struct cairn_settings {
    size_t struct_size;
    cairn_vec3 gravity;
    int32_t substeps;  ///< With 0, each island picks its own.
    bool sleep;
    bool profile;      ///< Time each stage, for cairn_statistics::stages.
    double hit_speed;  ///< The least closing speed that makes a hit event.
} cairn_settings;
CAIRN_API cairn_result cairn_settings_init(cairn_settings* settings, size_t size);

typedef void (*cairn_task)(void* task_data, int32_t index);
/// Calls task(task_data, index) once for each index in [0, count), in any order and on any threads, and returns when
/// all have ended. After cairn_world_start_step, it is called from a thread of Cairn's.
typedef void (*cairn_run_callback)(void* data, int32_t count, cairn_task task, void* task_data);
/// Is called on the thread that called the world, and must not call the world. `line` lasts until it returns.
typedef void (*cairn_log_callback)(void* data, cairn_log_level level, const char* line);

/// Of these, only `precision` and `settings` affect results.
typedef struct cairn_world_def {
    size_t struct_size;
    cairn_device_kind device;
    cairn_precision precision;
    int32_t gpu;  ///< By CUDA's number for it.
    int32_t
        threads;  ///< On the CPU. 0 means one for each usable core. With a scheduler, how many tasks it runs at once.
    cairn_run_callback scheduler;  ///< If not null, takes the place of Cairn's own threads.
    void* scheduler_data;
    cairn_log_callback log;  ///< May be null.
    void* log_data;
    const cairn_settings* settings;
    uint32_t tag;         ///< The `world` of its handles. With 0 it is drawn at random.
    size_t memory_limit;  ///< Bytes on the device that steps. 0 means no limit.
} cairn_world_def;
CAIRN_API cairn_result cairn_world_def_init(cairn_world_def* def, size_t size);

/// `def` may be null.
CAIRN_API cairn_result cairn_world_create(const cairn_world_def* def, cairn_world** world);
CAIRN_API void cairn_world_destroy(cairn_world* world);

CAIRN_API cairn_result cairn_world_step(cairn_world* world, double time_step);
/// Returns at once. Any later call on the world first waits for the step.
CAIRN_API cairn_result cairn_world_start_step(cairn_world* world, double time_step);
CAIRN_API cairn_result cairn_world_wait(cairn_world* world);

CAIRN_API cairn_result cairn_world_settings(const cairn_world* world, cairn_settings* settings);
CAIRN_API cairn_result cairn_world_set_settings(cairn_world* world, const cairn_settings* settings);
CAIRN_API cairn_result cairn_world_set_memory_limit(cairn_world* world, size_t bytes);
CAIRN_API cairn_result cairn_world_device(const cairn_world* world, cairn_device_kind* device);
/// -1 on the CPU.
CAIRN_API cairn_result cairn_world_gpu(const cairn_world* world, int32_t* gpu);
CAIRN_API cairn_result cairn_world_precision(const cairn_world* world, cairn_precision* precision);

typedef struct cairn_substep_group {
    int32_t substeps, bodies;
} cairn_substep_group;

typedef struct cairn_stage_time {
    const char* name;
    double milliseconds;
} cairn_stage_time;

/// What the last step did.
typedef struct cairn_statistics {
    size_t struct_size;
    int32_t bodies, awake_bodies, visited_bodies, joints, pairs, contacts, colours, hubs, regrowths;
    size_t memory_bytes;
    const cairn_substep_group* substeps;
    size_t substep_group_count;
    const cairn_stage_time* stages;
    size_t stage_count;
} cairn_statistics;

/// Give the result to cairn_free.
CAIRN_API cairn_result cairn_world_statistics(const cairn_world* world, const cairn_statistics** statistics);

typedef struct cairn_gpu_info {
    const char* name;
    int32_t compute_capability, multiprocessors;
    size_t memory_bytes;
} cairn_gpu_info;

typedef struct cairn_device_report {
    size_t struct_size;
    int32_t cpu_threads;
    const cairn_gpu_info* gpus;
    size_t gpu_count;
    const char* gpu_problem;  ///< Why the GPU can't be used, or "".
} cairn_device_report;

/// Looks at this machine, and tries one of its GPUs, or with -1 only lists them. Give the result to cairn_free.
CAIRN_API cairn_result cairn_find_devices(int32_t gpu, const cairn_device_report** report);
CAIRN_API cairn_result cairn_usable_cores(int32_t* cores);

#endif
