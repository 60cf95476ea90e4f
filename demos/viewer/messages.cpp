// The boxes over the view: the list of keys, and the notice.
#include <algorithm>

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

/// `height` is the share of the window that is above it.
void begin_message(const char* name, float height) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({display.x / 2, display.y * height}, ImGuiCond_Always, {0.5F, height});
    ImGui::SetNextWindowBgAlpha(0.9F);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
}

}  // namespace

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
