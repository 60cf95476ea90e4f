// What a frame shows of a world, besides its poses.
#pragma once

#include <cairn/scene.hpp>

#include "viewer/display.hpp"
#include "viewer/frame.hpp"

namespace cairn::viewer {

/// By body index. Empty for Colouring::Body.
std::vector<Colour> colour_bodies(const World& world, const Staging& staging, Colouring colouring);

// These two are in overlays.cpp.
/// `scale` is the size of a marker, in metres.
std::vector<LineEnd> overlay_lines(const World& world, const Display& display, double scale);
void add_line(std::vector<LineEnd>& lines, const Vec3& from, const Vec3& to, Colour colour);

/// Potential energy is 0 at the origin.
Energy measure_energy(const World& world);

Inspection inspect(const World& world, const Scene& scene, BodyId body);

}  // namespace cairn::viewer
