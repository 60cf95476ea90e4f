#pragma once

#include <cairn/world.hpp>
#include <cstddef>
#include <memory>
#include <span>

namespace cairn {

class Device;

/// Memory on a world's device, for programs that have no allocator of their own there. It may outlive the world, and
/// does not count against its memory limit. Its calls are in order with the work on World::stream(), and may be made
/// while another thread uses the world.
class DeviceBuffer {
public:
    /// Its contents are undefined.
    DeviceBuffer(const World& world, std::size_t bytes);

    [[nodiscard]] void* data() const noexcept { return memory_.get(); }
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

    /// As many whole items as fit.
    template <class T>
    [[nodiscard]] DeviceSpan<T> as() const noexcept {
        return {static_cast<T*>(data()), bytes_ / sizeof(T)};
    }

    /// These copy its first bytes from or to the host, and wait for the copy.
    void upload(std::span<const std::byte> from);
    void download(std::span<std::byte> to) const;
    /// Queues a copy to its first bytes from other memory of the same device.
    void start_copy(DeviceSpan<const std::byte> from);

    /// As the calls of World that have these names, even once the world is gone.
    void wait_for_stream(void* other) const;
    void make_stream_wait(void* other) const;

private:
    struct Release {
        std::shared_ptr<Device> device;
        void operator()(void* memory) const noexcept;
    };

    [[nodiscard]] const Device& device() const;

    std::unique_ptr<void, Release> memory_;
    std::size_t bytes_;
};

}  // namespace cairn
