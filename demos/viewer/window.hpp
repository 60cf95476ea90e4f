#pragma once

#include <glm/vec2.hpp>
#include <memory>
#include <ostream>
#include <vector>

struct GLFWwindow;

namespace cairn::viewer {

/// The window, its OpenGL 3.3 context, and Dear ImGui on top. A process has one at a time.
class Window {
public:
    Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    [[nodiscard]] bool is_open() const;
    void close();
    [[nodiscard]] glm::ivec2 size_in_pixels() const;

    /// Returns the GLFW codes of the keys pressed since the last frame, less those that a panel took.
    std::vector<int> begin_frame();
    /// Draws the panels over the scene.
    void end_frame();
    /// The frame that has ended but has not been presented.
    void write_png(std::ostream& out) const;
    void present();

private:
    struct Closer {
        void operator()(GLFWwindow* window) const;
    };

    std::unique_ptr<GLFWwindow, Closer> window_;
    std::vector<int> pressed_;
};

}  // namespace cairn::viewer
