#pragma once

namespace cairn::viewer {

/// Dear ImGui, drawn with the OpenGL context that is current. A process has one at a time.
class Gui {
public:
    Gui();
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;
    ~Gui();

    /// Sizes are multiplied by `scale`, and each of ImGui's units covers `density` pixels. Call it between frames.
    void set_scale(float scale, float density);
    /// ImGui must have been told the size of the display.
    static void begin_frame();
    /// Draws the panels over what is there.
    static void end_frame();

private:
    float scale_ = 0, density_ = 0;
};

}  // namespace cairn::viewer
