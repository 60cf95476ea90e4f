// The left panel, which chooses a scene and plays it.
#include <cmath>

#include "scenes/library.hpp"
#include "viewer/staging.hpp"
#include "viewer/view.hpp"
#include "viewer/widgets.hpp"

namespace cairn::viewer {
namespace {

void draw_scene_list(View& view) {
    const Frame& frame = *view.frame;
    for (const scenes::Entry& entry : scenes::library()) {
        const std::string name(entry.name);
        const int size = scenes::size_for(entry, frame.device);
        if (&entry == scenes::library().data() + scenes::reference_library().size()) ImGui::Separator();
        if (ImGui::Selectable(name.c_str(), frame.built_in == &entry)) view.open_built_in(entry);
        if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", std::string(entry.description).c_str());
        const std::string text = grouped(size) + (entry.size_kind == scenes::SizeKind::MassRatio ? " : 1" : "");
        ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(text.c_str()).x);
        ImGui::TextDisabled("%s", text.c_str());
    }
    if (!frame.built_in || frame.built_in->size_kind == scenes::SizeKind::Fixed) return;
    int size = frame.size;
    label(frame.built_in->size_kind == scenes::SizeKind::MassRatio ? "ratio" : "bodies");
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

void draw_actuators(View& view) {
    const Frame& frame = *view.frame;
    for (std::size_t index = 0; index < frame.controls.size(); ++index) {
        const SceneActuator& actuator = frame.staging->actuators[index];
        const Limits& range = actuator.control_range;
        // A slider needs two ends. Any other value can be typed.
        const double high = std::isinf(range.upper) ? std::max(range.lower, -1.0) + 2 : range.upper;
        const double low = std::isinf(range.lower) ? high - 2 : range.lower;
        double control = frame.controls[index];
        ImGui::PushID(static_cast<int>(index));
        ImGui::TextDisabled("%s", actuator.name.empty() ? std::to_string(index).c_str() : actuator.name.c_str());
        ImGui::SetNextItemWidth(-1);
        if (ImGui::SliderScalar("##control", ImGuiDataType_Double, &control, &low, &high, "%.3f"))
            view.post([=](Playback& playback) { playback.session->set_control(index, control); });
        ImGui::PopID();
    }
}

}  // namespace

void draw_scene_panel(View& view) {
    begin_panel("Scenes", Side::Left);
    if (section("Playback")) draw_playback(view);
    if (!view.frame->controls.empty() && section("Actuators")) draw_actuators(view);
    if (section("Scenes")) draw_scene_list(view);
    ImGui::End();
}

}  // namespace cairn::viewer
