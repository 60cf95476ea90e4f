// The parts that the panels share.
#pragma once

#include <imgui.h>

#include <string>

namespace cairn::viewer {

inline constexpr float kFontSize = 14;
inline const ImVec4 kAccent(0.95F, 0.73F, 0.36F, 1);

/// A length at the display's scale.
float scaled(float length);

enum class Side { Left, Right };

float panel_width();
/// Fills one edge of the window. ImGui::End() closes it.
void begin_panel(const char* name, Side side);

/// Returns whether the section is open.
bool section(const char* title);
/// Starts a line, and gives the rest of it to the next widget.
void label(const char* text);
void row(const char* name, const char* format, ...) IM_FMTARGS(2);
/// One of a line of `count` equal buttons.
bool button(const char* text, int place = 0, int count = 1);

/// With commas between the thousands.
std::string grouped(long long count);

}  // namespace cairn::viewer
