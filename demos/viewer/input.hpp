#pragma once

#include <atomic>

#include "viewer/view.hpp"
#include "viewer/window.hpp"

namespace cairn::viewer {

/// Turns keys and the mouse into moves of the camera and tasks for the world.
class Input {
public:
    /// Call it within one of ImGui's frames.
    void handle(View& view, Window& window, const WindowEvents& events);

private:
    /// What the left button does. Only the thread that steps can tell whether a press is on a body.
    enum class Grip { Asking, Body, Nothing };

    void follow_mouse(View& view);
    void follow_left_button(View& view, const glm::vec2& drag);

    std::shared_ptr<std::atomic<Grip>> grip_;  ///< Null unless a press on the scene is held.
    glm::vec2 unused_drag_{0};
};

}  // namespace cairn::viewer
