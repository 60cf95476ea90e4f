#pragma once

#include "scenes/library.hpp"
#include "viewer/plots.hpp"
#include "viewer/renderer.hpp"
#include "viewer/runner.hpp"

namespace cairn::viewer {

/// The state of the user's side: the newest frame, the camera and the panels. It needs a current OpenGL context.
struct View {
    /// Takes in a frame. The first of a scene moves the camera.
    void show(std::shared_ptr<const Frame> newest);
    /// The panels and the scene, into the framebuffer that is bound, between Gui's begin_frame and end_frame.
    void draw();

    /// Between the panels, in pixels.
    [[nodiscard]] Viewport viewport() const;
    /// Through the mouse.
    [[nodiscard]] Ray mouse_ray() const;

    // What buttons and keys both do.
    void toggle_pause() const;
    void step() const;
    void reset() const;
    void scrub_to(int step) const;
    void frame_action() const;
    /// A built-in scene or a file. If that fails, the present scene goes on.
    void open(const std::string& name_or_path, std::optional<int> size = {}) const;
    /// At the size that suits the device.
    void open_built_in(const scenes::Entry& entry) const;
    /// Under a fresh name in the working directory.
    void save_scene() const;

    /// Hands a task to the thread that steps. See Runner::post.
    std::function<void(Runner::Task, std::string_view)> deliver = [](const Runner::Task&, std::string_view) {};
    void post(Runner::Task task, std::string_view kind = {}) const { deliver(std::move(task), kind); }

    std::shared_ptr<const Frame> frame;
    Controls controls;
    Settings settings;  ///< As the panel shows them.
    Camera camera;
    Renderer renderer;
    Plots plots;
    std::string notice;
    std::optional<Extent> to_frame;
    bool new_scene = false;
    bool busy = false;
    bool help = false;
    bool follow_player = true;
    bool wants_screenshot = false;
};

/// Such as cairn-1.png: in the working directory, and never that of an existing file.
std::string fresh_file_name(const std::string& extension);

// Each is in a file of its name.
void draw_scene_panel(View& view);
void draw_world_panel(View& view);
void draw_messages(View& view);

}  // namespace cairn::viewer
