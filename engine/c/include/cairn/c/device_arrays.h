// Arrays that stay on the device: CUDA pointers, or host memory for a world on the CPU. These calls queue work on the
// world's stream, and do not wait for it. A stream is a cudaStream_t, and may be null.
#ifndef CAIRN_C_DEVICE_ARRAYS_H
#define CAIRN_C_DEVICE_ARRAYS_H

#include <cairn/c/joints.h>

/// Null on the CPU.
CAIRN_API cairn_result cairn_world_stream(const cairn_world* world, void** stream);
/// Makes the world's stream wait for what has been queued on another.
CAIRN_API cairn_result cairn_world_wait_for_stream(const cairn_world* world, void* other);
/// The reverse.
CAIRN_API cairn_result cairn_world_make_stream_wait(const cairn_world* world, void* other);

/// As cairn_world_poses.
CAIRN_API cairn_result cairn_world_device_poses(const cairn_world* world, const cairn_render_pose** poses,
                                                size_t* count);
/// Six floats for each of `count` bodies: a velocity and then an angular velocity. They last as the poses do.
CAIRN_API cairn_result cairn_world_device_velocities(const cairn_world* world, const float** velocities, size_t* count);
/// Six floats for each of the first `count` indices of bodies: a force and then a torque. `wakes` is a push's.
CAIRN_API cairn_result cairn_world_apply_device_forces(cairn_world* world, const float* forces, size_t count,
                                                       bool wakes);
/// Four floats for each of the first `count` indices of joints: a vehicle's throttle, brake, handbrake and steering.
CAIRN_API cairn_result cairn_world_set_device_controls(cairn_world* world, const float* controls, size_t count);
/// The speed or target of the motor on one axis, for each of the first `count` indices of joints.
CAIRN_API cairn_result cairn_world_set_motor_goals(cairn_world* world, const float* goals, size_t count,
                                                   cairn_axis axis);

/// Memory on a world's device, for programs that have no allocator of their own there. It may outlive the world.
typedef struct cairn_device_buffer cairn_device_buffer;

CAIRN_API cairn_result cairn_device_buffer_create(const cairn_world* world, size_t bytes, cairn_device_buffer** buffer);
CAIRN_API void cairn_device_buffer_destroy(cairn_device_buffer* buffer);
CAIRN_API cairn_result cairn_device_buffer_data(const cairn_device_buffer* buffer, void** data);
CAIRN_API cairn_result cairn_device_buffer_bytes(const cairn_device_buffer* buffer, size_t* bytes);
/// This and the next copy its first bytes from or to the host, and wait for the copy.
CAIRN_API cairn_result cairn_device_buffer_upload(cairn_device_buffer* buffer, const void* from, size_t bytes);
CAIRN_API cairn_result cairn_device_buffer_download(const cairn_device_buffer* buffer, void* to, size_t bytes);
/// Queues a copy to its first bytes from other memory of the same device.
CAIRN_API cairn_result cairn_device_buffer_start_copy(cairn_device_buffer* buffer, const void* from, size_t bytes);
CAIRN_API cairn_result cairn_device_buffer_wait_for_stream(const cairn_device_buffer* buffer, void* other);
CAIRN_API cairn_result cairn_device_buffer_make_stream_wait(const cairn_device_buffer* buffer, void* other);

#endif
