#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

struct cairn_device_buffer : DeviceBuffer {
    using DeviceBuffer::DeviceBuffer;
};

namespace {

using SixFloats = std::array<float, 6>;

template <class T>
std::span<T> span_of(DeviceSpan<T> items) {
    return {items.data, items.size};
}

template <class T>
DeviceSpan<const T> on_device(const char* name, const void* items, std::size_t count) {
    return {in_place<const T>(name, items, count), count};
}

}  // namespace

cairn_result cairn_world_stream(const cairn_world* world, void** stream) {
    return give("stream", stream, [&] { return of(world).stream(); });
}

cairn_result cairn_world_wait_for_stream(const cairn_world* world, void* other) {
    return guarded([&] { of(world).wait_for_stream(other); });
}

cairn_result cairn_world_make_stream_wait(const cairn_world* world, void* other) {
    return guarded([&] { of(world).make_stream_wait(other); });
}

cairn_result cairn_world_device_poses(const cairn_world* world, const cairn_render_pose** poses, size_t* count) {
    return give_view("poses", poses, count, [&] { return span_of(of(world).device_poses()); });
}

cairn_result cairn_world_device_velocities(const cairn_world* world, const float** velocities, size_t* count) {
    return give_view("velocities", velocities, count, [&] { return span_of(of(world).device_velocities()); });
}

cairn_result cairn_world_apply_device_forces(cairn_world* world, const float* forces, size_t count, bool wakes) {
    return guarded([&] { of(world).apply_force(on_device<SixFloats>("forces", forces, count), wakes); });
}

cairn_result cairn_world_set_device_controls(cairn_world* world, const float* controls, size_t count) {
    return guarded([&] { of(world).set_controls(on_device<std::array<float, 4>>("controls", controls, count)); });
}

cairn_result cairn_world_set_motor_goals(cairn_world* world, const float* goals, size_t count, cairn_axis axis) {
    return guarded(
        [&] { of(world).set_motor_goals(on_device<float>("goals", goals, count), read<Axis>("axis", axis)); });
}

cairn_result cairn_device_buffer_create(const cairn_world* world, size_t bytes, cairn_device_buffer** buffer) {
    return give_owned("buffer", buffer, [&] { return new cairn_device_buffer(of(world), bytes); });
}

void cairn_device_buffer_destroy(cairn_device_buffer* buffer) {
    delete buffer;
}

cairn_result cairn_device_buffer_data(const cairn_device_buffer* buffer, void** data) {
    return give("data", data, [&] { return required("buffer", buffer).data(); });
}

cairn_result cairn_device_buffer_bytes(const cairn_device_buffer* buffer, size_t* bytes) {
    return give("bytes", bytes, [&] { return required("buffer", buffer).bytes(); });
}

cairn_result cairn_device_buffer_upload(cairn_device_buffer* buffer, const void* from, size_t bytes) {
    return guarded([&] { required("buffer", buffer).upload({in_place<const std::byte>("from", from, bytes), bytes}); });
}

cairn_result cairn_device_buffer_download(const cairn_device_buffer* buffer, void* to, size_t bytes) {
    return guarded([&] { required("buffer", buffer).download({in_place<std::byte>("to", to, bytes), bytes}); });
}

cairn_result cairn_device_buffer_start_copy(cairn_device_buffer* buffer, const void* from, size_t bytes) {
    return guarded([&] { required("buffer", buffer).start_copy(on_device<std::byte>("from", from, bytes)); });
}

cairn_result cairn_device_buffer_wait_for_stream(const cairn_device_buffer* buffer, void* other) {
    return guarded([&] { required("buffer", buffer).wait_for_stream(other); });
}

cairn_result cairn_device_buffer_make_stream_wait(const cairn_device_buffer* buffer, void* other) {
    return guarded([&] { required("buffer", buffer).make_stream_wait(other); });
}
