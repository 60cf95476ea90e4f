#include "viewer/panel.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>

#include "scenes/library.hpp"

namespace cairn::viewer {
namespace {

const ImVec4 kAccent(0.95F, 0.73F, 0.36F, 1);

void heading(const char* text) {
    ImGui::Dummy({0, 4});
    ImGui::TextColored(kAccent, "%s", text);
    ImGui::Separator();
}

void row(const char* label, const std::string& value) {
    ImGui::TextDisabled("%s", label);
    ImGui::SameLine(110);
    ImGui::TextUnformatted(value.c_str());
}

std::string_view draw_scene_list(const Scene& current) {
    std::string_view chosen;
    for (const scenes::Entry& entry : scenes::library()) {
        const bool is_current = current.file.empty() && current.name == entry.name;
        if (ImGui::Selectable(std::string(entry.name).c_str(), is_current)) chosen = entry.name;
        if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", std::string(entry.description).c_str());
    }
    return chosen;
}

void draw_figures(const Playback& playback) {
    const World& world = playback.world();
    const Statistics last = world.statistics();
    row("scene", playback.scene().name);
    row("device", std::string(world.device() == DeviceKind::Cuda ? "cuda" : "cpu") +
                      (world.precision() == Precision::Double ? ", double" : ", float"));
    row("bodies", std::to_string(playback.scene().bodies.size()));
    row("joints", std::to_string(playback.scene().joints.size()));
    row("awake", std::to_string(last.awake_bodies));
    row("contacts", std::to_string(last.contacts));
    row("step", std::to_string(playback.steps()));
    ImGui::SameLine();
    ImGui::TextDisabled("%.2f ms", playback.step_milliseconds());
}

}  // namespace

void style_panel() {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowBorderSize = 0;
    style.WindowPadding = {14, 10};
    style.FramePadding = {8, 5};
    style.FrameRounding = 3;
    style.ItemSpacing = {6, 6};
    style.Colors[ImGuiCol_WindowBg] = {0.12F, 0.14F, 0.17F, 1};
    style.Colors[ImGuiCol_TextDisabled] = {0.58F, 0.62F, 0.68F, 1};
    style.Colors[ImGuiCol_CheckMark] = kAccent;
    for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBg}) {
        style.Colors[part] = {0.23F, 0.28F, 0.35F, 1};
    }
}

Commands draw_panel(const Playback& playback, Controls& controls, std::span<const int> keys) {
    const auto pressed = [&](int key) { return std::ranges::find(keys, key) != keys.end(); };
    const auto button = [&](const char* label, int key, float width) {
        return ImGui::Button(label, {width, 0}) || pressed(key);
    };
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({kPanelWidth, ImGui::GetIO().DisplaySize.y});
    ImGui::Begin("Cairn", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    const float full = ImGui::GetContentRegionAvail().x;
    const float half = (full - ImGui::GetStyle().ItemSpacing.x) / 2;

    Commands commands;
    heading("Scenes");
    commands.scene = draw_scene_list(playback.scene());

    heading("Controls");
    commands.toggle_pause = button(controls.paused ? "Play (Space)" : "Pause (Space)", GLFW_KEY_SPACE, half);
    ImGui::SameLine();
    commands.step = button("Step (N)", GLFW_KEY_N, half);
    commands.reset = button("Reset (R)", GLFW_KEY_R, half);
    ImGui::SameLine();
    commands.frame = button("Frame (F)", GLFW_KEY_F, half);
    commands.screenshot = button("Screenshot (F12)", GLFW_KEY_F12, full);
    commands.quit = pressed(GLFW_KEY_ESCAPE);
    ImGui::Checkbox("See through walls", &controls.glass_walls);
    row("drag", "orbit");
    row("right drag", "pan");
    row("wheel", "zoom");

    heading("World");
    draw_figures(playback);
    if (!controls.notice.empty()) {
        ImGui::Separator();
        ImGui::TextWrapped("%s", controls.notice.c_str());
    }
    ImGui::End();
    return commands;
}

}  // namespace cairn::viewer
