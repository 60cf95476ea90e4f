#pragma once

#include <span>
#include <string>
#include <string_view>

#include "viewer/playback.hpp"

namespace cairn::viewer {

/// In ImGui's units. The panel fills the left edge of the window.
inline constexpr float kPanelWidth = 250;

/// What the panel shows and changes.
struct Controls {
    bool paused = false;
    bool glass_walls = true;
    std::string notice;  ///< The last error, or where a screenshot went.
};

/// What the user asked for in one frame, with a button or a key.
struct Commands {
    bool toggle_pause = false;
    bool step = false;
    bool reset = false;
    bool frame = false;
    bool screenshot = false;
    bool quit = false;
    std::string_view scene;  ///< A built-in scene to open.
};

void style_panel();

/// `keys` are the GLFW codes of those pressed since the last frame.
Commands draw_panel(const Playback& playback, Controls& controls, std::span<const int> keys);

}  // namespace cairn::viewer
