#include "viewer/widgets.hpp"

#include <algorithm>
#include <cstdarg>

namespace cairn::viewer {

float scaled(float length) {
    return length * ImGui::GetFontSize() / kFontSize;
}

float panel_width() {
    return std::min(scaled(240), ImGui::GetIO().DisplaySize.x / 3);
}

void begin_panel(const char* name, Side side) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({side == Side::Left ? 0 : display.x - panel_width(), 0});
    ImGui::SetNextWindowSize({panel_width(), display.y});
    ImGui::Begin(name, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

bool section(const char* title) {
    ImGui::PushStyleColor(ImGuiCol_Text, kAccent);
    ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_WindowBg));
    const bool open = ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen);
    ImGui::PopStyleColor(2);
    return open;
}

void label(const char* text) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", text);
    ImGui::SameLine(scaled(84));
    ImGui::SetNextItemWidth(-1);
}

void row(const char* name, const char* format, ...) {
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine(scaled(84));
    std::va_list arguments;
    va_start(arguments, format);
    ImGui::TextWrappedV(format, arguments);
    va_end(arguments);
}

bool button(const char* text, int place, int count) {
    if (place > 0) ImGui::SameLine();
    const int left = count - place;
    return ImGui::Button(text,
                         {(ImGui::GetContentRegionAvail().x - (left - 1) * ImGui::GetStyle().ItemSpacing.x) / left, 0});
}

std::string grouped(long long count) {
    std::string text = std::to_string(count);
    for (auto place = std::ssize(text) - 3; place > 0; place -= 3) text.insert(text.begin() + place, ',');
    return text;
}

}  // namespace cairn::viewer
