#include "viewer/offscreen.hpp"

#include <epoxy/egl.h>

#include <algorithm>
#include <array>
#include <vector>

namespace cairn::viewer {
namespace {

template <class Function>
Function load(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

std::vector<EGLDeviceEXT> find_egl_devices() {
    if (!epoxy_has_egl() || !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) return {};
    std::vector<EGLDeviceEXT> devices(32);
    EGLint count = 0;
    if (!load<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(devices.size(), devices.data(), &count)) return {};
    devices.resize(count);
    const auto describe = load<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    std::stable_partition(devices.begin(), devices.end(), [&](EGLDeviceEXT device) {
        const char* extensions = describe(device, EGL_EXTENSIONS);
        return extensions && epoxy_extension_in_string(extensions, "EGL_NV_device_cuda");
    });
    return devices;
}

bool make_current(EGLDisplay display) {
    constexpr auto kWanted =
        std::to_array<EGLint>({EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE});
    constexpr auto kVersion =
        std::to_array<EGLint>({EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                               EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE});
    EGLConfig config = nullptr;
    EGLint count = 0;
    if (!eglBindAPI(EGL_OPENGL_API) || !eglChooseConfig(display, kWanted.data(), &config, 1, &count) || count == 0)
        return false;
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, kVersion.data());
    return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

}  // namespace

OffscreenContext::OffscreenContext() {
    for (EGLDeviceEXT device : find_egl_devices()) {
        EGLDisplay display =
            load<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        if (display == EGL_NO_DISPLAY || !eglInitialize(display, nullptr, nullptr)) continue;
        if (make_current(display)) {
            display_ = display;
            return;
        }
        eglTerminate(display);
    }
}

OffscreenContext::~OffscreenContext() {
    if (!display_) return;
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);
}

}  // namespace cairn::viewer
