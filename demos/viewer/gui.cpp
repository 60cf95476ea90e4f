#include "viewer/gui.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <array>
#include <cmath>
#include <filesystem>

#include "viewer/widgets.hpp"

namespace cairn::viewer {
namespace {

/// Where Debian, Fedora and Arch keep it. Without it, ImGui's own font serves.
constexpr std::array kFontFiles{"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                                "/usr/share/fonts/TTF/DejaVuSans.ttf"};

void load_font(float pixels) {
    ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
    fonts.Clear();
    std::error_code ignored;
    for (const char* file : kFontFiles) {
        if (std::filesystem::exists(file, ignored) && fonts.AddFontFromFileTTF(file, pixels)) return;
    }
    ImFontConfig config;
    config.SizePixels = pixels;
    fonts.AddFontDefault(&config);
}

ImGuiStyle make_style() {
    ImGuiStyle style;
    style.WindowBorderSize = 0;
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.FrameRounding = style.GrabRounding = 3;
    style.ItemSpacing = {6, 4};
    style.ScrollbarSize = 10;
    style.Colors[ImGuiCol_WindowBg] = {0.12F, 0.14F, 0.17F, 1};
    style.Colors[ImGuiCol_TextDisabled] = {0.58F, 0.62F, 0.68F, 1};
    style.Colors[ImGuiCol_CheckMark] = kAccent;
    for (const ImGuiCol part : {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive})
        style.Colors[part] = {0.62F, 0.46F, 0.2F, 1};
    for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_Header}) style.Colors[part] = {0.23F, 0.28F, 0.35F, 1};
    style.Colors[ImGuiCol_FrameBg] = {0.18F, 0.21F, 0.26F, 1};
    return style;
}

}  // namespace

Gui::Gui() {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Gui::~Gui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

void Gui::set_scale(float scale, float density) {
    if (scale == scale_ && density == density_) return;
    scale_ = scale;
    density_ = density;
    // The next frame makes them again, with the new font.
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    load_font(std::round(kFontSize * scale * density));
    ImGui::GetIO().FontGlobalScale = 1 / density;
    ImGui::GetStyle() = make_style();
    ImGui::GetStyle().ScaleAllSizes(scale);
}

void Gui::begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void Gui::end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace cairn::viewer
