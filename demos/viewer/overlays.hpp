// The lines that are drawn over the bodies.
#pragma once

#include "viewer/display.hpp"
#include "viewer/frame.hpp"

namespace cairn::viewer {

/// `scale` is the size of a marker, in metres.
std::vector<LineEnd> overlay_lines(const World& world, const Display& display, double scale);

void add_line(std::vector<LineEnd>& lines, const Vec3& from, const Vec3& to, Srgb colour);

}  // namespace cairn::viewer
