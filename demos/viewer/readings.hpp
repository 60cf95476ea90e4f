// What a frame shows of a world, besides its poses.
#pragma once

#include <cairn/scene.hpp>

#include "viewer/display.hpp"
#include "viewer/frame.hpp"

namespace cairn::viewer {

/// By body index. Empty for Colouring::Body.
std::vector<Srgb> colour_bodies(const World& world, const Staging& staging, Colouring colouring);

/// Potential energy is 0 at the origin.
Energy measure_energy(const World& world);

/// Of the heaviest of the scene's dynamic bodies to the lightest.
double mass_ratio(const World& world, const Scene& scene);

Inspection inspect(const World& world, const Scene& scene, BodyId body);

}  // namespace cairn::viewer
