// The left panel, which chooses a scene and plays it, and the messages over the view.
#include <algorithm>

#include "scenes/library.hpp"
#include "viewer/view.hpp"
#include "viewer/widgets.hpp"

namespace cairn::viewer {
namespace {

constexpr auto kKeys = std::to_array<std::array<const char*, 2>>({
    {"Drag a body", "Pick it and pull it"},
    {"Drag elsewhere", "Orbit (or Alt and drag)"},
    {"Middle drag", "Pan (or Shift and drag)"},
    {"Wheel", "Zoom"},
    {"Right drag", "Look around"},
    {"W A S D, Q E", "Fly (faster with Shift)"},
    {"F", "Frame what moves"},
    {"B, X", "Shoot, or explode, at the mouse"},
    {"Space, N, R", "Pause, step, reset"},
    {"- and =", "Slower and faster"},
    {", and .", "Scrub back and forth"},
    {"Arrows, J", "Drive or walk; brake or jump"},
    {"Page Up, Down", "Another scene"},
    {"C, 1 to 5", "Colours, overlays"},
    {"P", "Hide the panels"},
    {"F5, F12", "Save the scene, or a picture"},
    {"H, Esc", "This help, quit"},
});

void draw_scene_list(View& view) {
    const Frame& frame = *view.frame;
    for (const scenes::Entry& entry : scenes::library()) {
        const std::string name(entry.name);
        const int size = scenes::size_for(entry, frame.device);
        if (&entry == scenes::library().data() + scenes::reference_library().size()) ImGui::Separator();
        if (ImGui::Selectable(name.c_str(), frame.built_in && frame.scene == name)) view.open_built_in(entry);
        if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", std::string(entry.description).c_str());
        const std::string text = grouped(size) + (entry.size_kind == scenes::SizeKind::MassRatio ? " : 1" : "");
        ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(text.c_str()).x);
        ImGui::TextDisabled("%s", text.c_str());
    }
    const scenes::Entry* entry = frame.built_in ? scenes::find(frame.scene) : nullptr;
    if (!entry || entry->size_kind == scenes::SizeKind::Fixed) return;
    const bool is_ratio = entry->size_kind == scenes::SizeKind::MassRatio;
    int size = is_ratio ? entry->default_size : frame.pose_count;
    label(is_ratio ? "ratio" : "bodies");
    if (ImGui::InputScalar("##size", ImGuiDataType_S32, &size, nullptr, nullptr, "%d",
                           ImGuiInputTextFlags_EnterReturnsTrue)) {
        view.open(frame.scene, size);
    }
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("Type another size, then press Enter");
}

void draw_playback(View& view) {
    const Frame& frame = *view.frame;
    if (button(frame.paused ? "Play###pause" : "Pause###pause", 0, 3)) view.toggle_pause();
    if (button("Step", 1, 3)) view.step();
    if (button("Reset", 2, 3)) view.reset();

    label("speed");
    ImGui::SliderScalar("##speed", ImGuiDataType_Double, &view.controls.speed, &kSlowest, &kFastest, "%.2f",
                        ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    int step = frame.step;
    label("step");
    if (ImGui::SliderInt("##scrub", &step, frame.first_step, frame.last_step)) view.scrub_to(step);
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("Drag to go back; Play goes on from there");

    if (button("Frame", 0, 2)) view.frame_action();
    if (button("Keys (H)", 1, 2)) view.help = !view.help;
    if (button("Save scene", 0, 2)) view.save_scene();
    if (button("Screenshot", 1, 2)) view.wants_screenshot = true;
    if (frame.player) ImGui::Checkbox("Follow (arrows steer)", &view.follow_player);
    if (view.busy && frame.step_milliseconds > 100) ImGui::TextDisabled("Waiting for the step");
}

/// `height` is the share of the window that is above it.
void begin_message(const char* name, float height) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({display.x / 2, display.y * height}, ImGuiCond_Always, {0.5F, height});
    ImGui::SetNextWindowBgAlpha(0.9F);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
}

}  // namespace

void draw_scene_panel(View& view) {
    begin_panel("Scenes", Side::Left);
    if (section("Playback")) draw_playback(view);
    if (section("Scenes")) draw_scene_list(view);
    ImGui::End();
}

void draw_messages(View& view) {
    if (view.help) {
        begin_message("Keys", 0.5F);
        for (const auto& [keys, action] : kKeys) {
            ImGui::TextColored(kAccent, "%s", keys);
            ImGui::SameLine(scaled(135));
            ImGui::TextUnformatted(action);
        }
        ImGui::TextDisabled("Drop a scene file on the window to open it.");
        ImGui::End();
    }
    if (view.notice.empty()) return;
    begin_message("Notice", 0.97F);
    const float between_panels = ImGui::GetIO().DisplaySize.x - 2 * panel_width();
    ImGui::PushTextWrapPos(std::clamp(between_panels - scaled(70), scaled(140), scaled(480)));
    ImGui::TextUnformatted(view.notice.c_str());
    ImGui::PopTextWrapPos();
    ImGui::SameLine();
    if (ImGui::SmallButton("OK")) view.notice.clear();
    ImGui::End();
}

}  // namespace cairn::viewer
