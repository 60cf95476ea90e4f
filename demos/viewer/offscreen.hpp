#pragma once

namespace cairn::viewer {

/// An OpenGL 3.3 context that needs no display and has no framebuffer of its own, from EGL_EXT_platform_device.
class OffscreenContext {
public:
    /// Makes it current, on the first device that offers one. Cards that CUDA knows come first.
    OffscreenContext();
    OffscreenContext(const OffscreenContext&) = delete;
    OffscreenContext& operator=(const OffscreenContext&) = delete;
    ~OffscreenContext();

    /// False if no device did.
    [[nodiscard]] bool is_current() const { return display_ != nullptr; }

private:
    void* display_ = nullptr;
};

}  // namespace cairn::viewer
