// The few calls of the CUDA driver that take poses to OpenGL without leaving the card. The driver is loaded when it is
// first needed, so the viewer builds and starts without it.
#pragma once

#include <cstddef>

namespace cairn::viewer {

[[nodiscard]] bool has_cuda_driver();

/// Device memory. A world's own poses change in its next step, so a frame keeps a copy.
class DeviceBuffer {
public:
    DeviceBuffer() = default;
    DeviceBuffer(const DeviceBuffer&) = delete;
    DeviceBuffer& operator=(const DeviceBuffer&) = delete;
    ~DeviceBuffer();

    /// Copies device memory after the work that is on `stream`, and waits for that.
    void assign(const void* source, std::size_t bytes, void* stream);
    void copy_to_host(void* target) const;

private:
    friend class SharedBuffer;

    void* context_ = nullptr;
    unsigned long long address_ = 0;
    std::size_t bytes_ = 0, capacity_ = 0;
};

/// An OpenGL buffer that CUDA can write. Use it on OpenGL's thread, and destroy it before the buffer's storage changes.
class SharedBuffer {
public:
    /// Registers the buffer in the context that `like` is in.
    SharedBuffer(unsigned gl_buffer, const DeviceBuffer& like);
    SharedBuffer(const SharedBuffer&) = delete;
    SharedBuffer& operator=(const SharedBuffer&) = delete;
    ~SharedBuffer();

    /// Returns false if the two can't share memory, as when OpenGL is on another card.
    [[nodiscard]] bool assign(const DeviceBuffer& source);

private:
    void* context_;
    void* stream_ = nullptr;
    void* resource_ = nullptr;
};

}  // namespace cairn::viewer
