#include <cairn/device_buffer.hpp>

#include "api/implementation.hpp"

namespace cairn {
namespace {

void check_fits(std::string_view field, std::size_t bytes, std::size_t room) {
    if (bytes > room)
        check::refuse(field,
                      "has " + std::to_string(bytes) + " bytes, but the buffer has only " + std::to_string(room));
}

}  // namespace

// It goes straight to the back end, since a Device's count of bytes is for one thread.
DeviceBuffer::DeviceBuffer(const World& world, std::size_t bytes)
    : memory_(nullptr, {World::Implementation::of(world.self_).device}), bytes_(bytes) {
    const Device& owner = *memory_.get_deleter().device;
    memory_.reset(owner.backend().allocate(std::max<std::size_t>(bytes, 1)));
    if (!memory_) check::out_of(owner.is_cuda() ? "GPU" : "host", {{": asked for a buffer of ", bytes, " bytes"}});
}

void DeviceBuffer::Release::operator()(void* memory) const noexcept {
    device->backend().release(memory);
}

const Device& DeviceBuffer::device() const {
    if (!memory_) check::refuse("buffer", "has been moved from");
    return *memory_.get_deleter().device;
}

void DeviceBuffer::upload(std::span<const std::byte> from) {  // NOLINT(readability-make-member-function-const)
    check_fits("from", from.size(), bytes_);
    device().copy(static_cast<std::byte*>(data()), from.data(), from.size());
}

void DeviceBuffer::download(std::span<std::byte> to) const {
    check_fits("to", to.size(), bytes_);
    device().copy(to.data(), static_cast<const std::byte*>(data()), to.size());
}

void DeviceBuffer::start_copy(DeviceSpan<const std::byte> from) {  // NOLINT(readability-make-member-function-const)
    check_fits("from", from.size, bytes_);
    device().start_copy(static_cast<std::byte*>(data()), from.data, from.size);
}

void DeviceBuffer::wait_for_stream(void* other) const {
    device().backend().order_streams(other, device().gpu().stream);
}

void DeviceBuffer::make_stream_wait(void* other) const {
    device().backend().order_streams(device().gpu().stream, other);
}

}  // namespace cairn
