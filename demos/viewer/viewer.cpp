#include "viewer/viewer.hpp"

#include <imgui.h>

#include <algorithm>
#include <cairn/error.hpp>
#include <filesystem>
#include <utility>

#include "scenes/library.hpp"
#include "viewer/panel.hpp"
#include "viewer/renderer.hpp"
#include "viewer/window.hpp"

namespace cairn::viewer {
namespace {

/// In the working directory, and never that of an existing file.
std::string fresh_screenshot_name() {
    for (int number = 1;; ++number) {
        std::string name = "cairn-" + std::to_string(number) + ".png";
        if (!std::filesystem::exists(name)) return name;
    }
}

class Viewer {
public:
    Viewer(Scene scene, const WorldDef& def) : playback_(std::move(scene), def) {
        style_panel();
        set_stage();
    }

    void skip_ahead(int steps) {
        for (int step = 0; step < steps; ++step) playback_.step();
        controls_.paused = true;
    }

    void save_first_frame(const OutputFile& file) {
        // ImGui lays a window out in its first frame and shows it in the next.
        for (int frame = 0; frame < 2; ++frame) draw_frame();
        save(file);
    }

    void run() {
        while (window_.is_open()) {
            const Commands commands = draw_frame();
            try {
                obey(commands);
            } catch (const Error& error) {
                controls_.notice = error.what();
                controls_.paused = true;
            }
            window_.present();
        }
    }

private:
    void set_stage() {
        staging_ = stage(playback_.scene(), playback_.world().poses());
        renderer_.set_scene(playback_.scene(), staging_);
        needs_framing_ = true;
    }

    Commands draw_frame() {
        const Commands commands = draw_panel(playback_, controls_, window_.begin_frame());
        const std::span<const RenderPose> poses = playback_.world().poses();
        const Viewport view = viewport();
        if (std::exchange(needs_framing_, false)) {
            camera_.frame(action_bounds(playback_.scene(), staging_, poses), view.aspect());
        }
        follow_mouse();
        renderer_.draw(poses, camera_, view, controls_.glass_walls);
        window_.end_frame();
        return commands;
    }

    [[nodiscard]] Viewport viewport() const {
        const glm::ivec2 size = window_.size_in_pixels();
        const int left = static_cast<int>(kPanelWidth * ImGui::GetIO().DisplayFramebufferScale.x);
        return {left, std::max(size.x - left, 1), std::max(size.y, 1)};
    }

    void follow_mouse() {
        const ImGuiIO& io = ImGui::GetIO();
        if (io.WantCaptureMouse || io.DisplaySize.y <= 0) return;
        const glm::vec2 drag = glm::vec2(io.MouseDelta.x, io.MouseDelta.y) / io.DisplaySize.y;
        if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) camera_.orbit(drag);
        if (ImGui::IsMouseDragging(ImGuiMouseButton_Right, 1)) camera_.pan(drag);
        camera_.zoom(io.MouseWheel);
    }

    void obey(const Commands& commands) {
        if (commands.quit) window_.close();
        if (commands.frame) needs_framing_ = true;
        if (commands.toggle_pause) controls_.paused = !controls_.paused;
        if (commands.screenshot) {
            const std::string name = fresh_screenshot_name();
            save(OutputFile(name));
            controls_.notice = "Saved " + name;
        }
        if (!commands.scene.empty()) {
            playback_ = Playback(scenes::make(commands.scene), playback_.def());
            controls_.notice.clear();
            set_stage();
        } else if (commands.reset) {
            playback_.reset();
        } else if (commands.step) {
            controls_.paused = true;
            playback_.step();
        } else if (!controls_.paused) {
            playback_.advance(ImGui::GetIO().DeltaTime);
        }
    }

    void save(const OutputFile& file) const {
        file.write([&](std::ostream& out) { window_.write_png(out); });
    }

    // A bad scene is refused before a window opens, and the renderer's objects go before their context.
    Playback playback_;
    Window window_;
    Renderer renderer_;
    Staging staging_;
    Camera camera_;
    Controls controls_;
    bool needs_framing_ = false;
};

}  // namespace

void show(Request request) {
    Viewer viewer(std::move(request.scene), request.world);
    if (request.steps) viewer.skip_ahead(*request.steps);
    if (request.screenshot) {
        viewer.save_first_frame(*request.screenshot);
    } else {
        viewer.run();
    }
}

}  // namespace cairn::viewer
