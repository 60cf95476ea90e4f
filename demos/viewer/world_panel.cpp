// The right panel: the picked body, the world's settings, what is shown, and the plots.
#include <cairn/vec3_math.hpp>

#include "viewer/view.hpp"
#include "viewer/widgets.hpp"

namespace cairn::viewer {
namespace {

constexpr std::array kMotionNames{"static", "kinematic", "dynamic"};

void vector_row(const char* name, const Vec3& v) {
    row(name, "%.2f  %.2f  %.2f", v.x, v.y, v.z);
}

void draw_inspector(const View& view, const Inspection& picked) {
    row("body", "%u %s", picked.body.index, picked.name.c_str());
    row("kind", "%s %s", kMotionNames[static_cast<int>(picked.def.motion)], picked.shape);
    vector_row("position", picked.def.position);
    vector_row("velocity", picked.def.velocity);
    vector_row("spin", picked.def.angular_velocity);
    row("friction", "%.2f", picked.material.friction);
    row("bounce", "%.2f", picked.material.restitution);
    row("contacts", "%d", picked.contacts);
    if (picked.mass > 0) {
        row("mass", "%.4g kg", picked.mass);
        row("island", "%u, %s", picked.activity.island, picked.activity.asleep ? "asleep" : "awake");
        row("substeps", "%d", picked.activity.substeps);
    }
    if (button("Close")) view.post([](Playback& playback) { playback.session->unpick(); });
}

void draw_device(const View& view) {
    int device = view.frame->device == DeviceKind::Cuda;
    label("device");
    if (ImGui::Combo("##device", &device, "cpu\0cuda\0")) {
        view.post(
            [=](Playback& playback) { playback.session->set_device(device ? DeviceKind::Cuda : DeviceKind::Cpu); });
    }
    int wide = view.frame->precision == Precision::Double;
    label("precision");
    if (ImGui::Combo("##precision", &wide, "float\0double\0")) {
        view.post(
            [=](Playback& playback) { playback.session->set_precision(wide ? Precision::Double : Precision::Float); });
    }
}

void draw_settings(View& view) {
    // The frame lags behind a slider that is being dragged.
    if (!view.busy && !ImGui::IsAnyItemActive()) view.settings = view.frame->settings;
    Settings& settings = view.settings;
    std::array gravity{settings.gravity.x, settings.gravity.y, settings.gravity.z};
    label("gravity");
    bool changed =
        ImGui::DragScalarN("##gravity", ImGuiDataType_Double, gravity.data(), 3, 0.05F, nullptr, nullptr, "%.1f");
    settings.gravity = {gravity[0], gravity[1], gravity[2]};
    label("substeps");
    changed |= ImGui::SliderInt("##substeps", &settings.substeps, 0, 64, settings.substeps == 0 ? "by load" : "%d");
    changed |= ImGui::Checkbox("Sleep", &settings.sleep);
    ImGui::SameLine();
    changed |= ImGui::Checkbox("Time stages", &settings.profile);
    if (changed) view.post([settings](Playback& playback) { playback.session->set_settings(settings); }, "settings");
}

void draw_display(Display& display) {
    int colouring = static_cast<int>(display.colouring);
    label("colour by");
    ImGui::Combo("##colouring", &colouring, kColouringNames.data(), kColouringNames.size());
    display.colouring = static_cast<Colouring>(colouring);
    for (std::size_t overlay = 0; overlay < kOverlayNames.size(); ++overlay) {
        if (overlay % 2) ImGui::SameLine(scaled(118));
        ImGui::Checkbox(kOverlayNames[overlay], &display.overlays[overlay]);
    }
    ImGui::SameLine(scaled(118));
    ImGui::Checkbox("glass walls", &display.glass_walls);
}

void draw_figures(const View& view) {
    const Statistics& last = view.frame->statistics;
    row("bodies", "%s", grouped(view.frame->pose_count).c_str());
    row("joints", "%s", grouped(last.joints).c_str());
    row("colours", "%d", last.colours);
    row("substeps", "%d", last.substeps.empty() ? 0 : last.substeps.back().substeps);
    row("poses", "%s", view.renderer.direct() ? "stay on the card" : "copied");
    view.plots.draw();
}

}  // namespace

void draw_world_panel(View& view) {
    begin_panel("World", Side::Right);
    if (view.frame->picked && section("Picked body")) draw_inspector(view, *view.frame->picked);
    if (section("World")) {
        draw_device(view);
        draw_settings(view);
    }
    if (section("Show")) draw_display(view.controls.display);
    view.controls.display.energy = section("Figures");
    if (view.controls.display.energy) draw_figures(view);
    ImGui::End();
}

}  // namespace cairn::viewer
