#include "viewer/view.hpp"

#include <algorithm>
#include <cairn/vec3_math.hpp>

#include "scenes/open.hpp"
#include "viewer/widgets.hpp"

namespace cairn::viewer {
namespace {

Bounds to_bounds(const Extent& extent) {
    return {to_glm(extent.low), to_glm(extent.high)};
}

void place_camera(Camera& camera, const Frame& frame, const Bounds& action, float aspect) {
    const scenes::Viewpoint viewpoint = frame.built_in ? frame.built_in->viewpoint : scenes::Viewpoint{};
    camera = {};
    camera.turn_to(viewpoint.heading, viewpoint.elevation);
    if (viewpoint.distance == 0) {
        camera.frame(action, aspect);
    } else {
        camera.move_to(to_glm(viewpoint.target));
        camera.set_distance(viewpoint.distance / std::min(aspect, 1.0F));
    }
}

}  // namespace

void View::show(std::shared_ptr<const Frame> newest) {
    if (newest == frame) return;
    if (!frame || frame->staging != newest->staging) {
        new_scene = true;
        plots.clear();
    }
    frame = std::move(newest);
    plots.add(*frame);
    renderer.set_frame(frame);
}

void View::draw() {
    if (controls.display.panels) {
        draw_scene_panel(*this);
        draw_world_panel(*this);
    }
    draw_messages(*this);

    const Viewport port = viewport();
    if (std::exchange(new_scene, false)) {
        const Bounds action = to_frame ? to_bounds(*std::exchange(to_frame, {})) : frame->staging->action;
        place_camera(camera, *frame, action, port.aspect());
        follow_player = true;
    }
    if (const auto extent = std::exchange(to_frame, {})) camera.frame(to_bounds(*extent), port.aspect());

    const double age = std::chrono::duration<double>(Clock::now() - frame->made).count();
    const double blend = frame->paused || age >= frame->seconds_to_next ? 1 : age / frame->seconds_to_next;
    if (frame->player && follow_player) {
        const auto& [position, rotation, velocity, spin] = *frame->player;
        camera.move_to(to_glm(position - (1 - blend) * frame->time_step * velocity));
    }
    renderer.draw(camera, port, controls.display.glass_walls, static_cast<float>(blend));
}

Viewport View::viewport() const {
    const ImGuiIO& io = ImGui::GetIO();
    const int left = controls.display.panels ? static_cast<int>(panel_width() * io.DisplayFramebufferScale.x) : 0;
    return {left, std::max(static_cast<int>(io.DisplaySize.x * io.DisplayFramebufferScale.x) - 2 * left, 1),
            std::max(static_cast<int>(io.DisplaySize.y * io.DisplayFramebufferScale.y), 1)};
}

Ray View::mouse_ray() const {
    const ImGuiIO& io = ImGui::GetIO();
    const Viewport port = viewport();
    glm::vec2 point(0);
    if (ImGui::IsMousePosValid()) {
        point = {2 * (io.MousePos.x * io.DisplayFramebufferScale.x - port.left) / port.width - 1,
                 1 - 2 * io.MousePos.y * io.DisplayFramebufferScale.y / port.height};
    }
    return {to_vec3(camera.eye()), to_vec3(camera.direction_at(point, port.aspect()))};
}

void View::toggle_pause() const {
    post([](Playback& playback) { playback.paused = !playback.paused; });
}

void View::step() const {
    post([stick = controls.stick](Playback& playback) {
        playback.paused = true;
        playback.session->step(stick);
    });
}

void View::reset() const {
    post([](Playback& playback) { playback.session->reset(); }, "reset");
}

void View::scrub_to(int step) const {
    const auto scrub = [step](Playback& playback) {
        playback.paused = true;
        playback.session->scrub_to(step);
    };
    post(scrub, "scrub");
}

void View::frame_action() const {
    post([](Playback& playback) { playback.to_frame = playback.session->action(); });
}

void View::open(const std::string& name_or_path, std::optional<int> size) const {
    const auto load = [=](Playback& playback) {
        playback.session = std::make_unique<Session>(scenes::open(name_or_path, size), playback.session->def());
    };
    post(load, "open");
}

void View::open_built_in(const scenes::Entry& entry) const {
    const bool sized = entry.size_kind != scenes::SizeKind::Fixed;
    open(std::string(entry.name), sized ? std::optional(scenes::size_for(entry, frame->device)) : std::nullopt);
}

void View::save_scene() const {
    post([](Playback& playback) {
        const std::string name = fresh_file_name(".json");
        playback.session->save(name);
        playback.notice = "Saved " + name;
    });
}

std::string fresh_file_name(const std::string& extension) {
    for (int number = 1;; ++number) {
        std::string name = "cairn-" + std::to_string(number) + extension;
        if (!std::filesystem::exists(name)) return name;
    }
}

}  // namespace cairn::viewer
