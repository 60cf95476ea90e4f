// The scenes that show what the engine can do. No hash or comparison depends on them, so they may change.
#pragma once

#include <cairn/scene.hpp>

#include "scenes/pilot.hpp"

namespace cairn::scenes {

// Each is in the file of its name.
Scene dominoes(int bodies);
Scene castle();
Scene cradle();
Scene galton();
Scene rope_bridge();
Scene stairs(int bodies);
Scene gears();
Scene sorter();
Scene car();
Scene playground();
Scene race_track();
Scene siege();
Scene stroll();
Scene harbour();
Scene traffic(int cars);

std::unique_ptr<Pilot> car_pilot(World& world, const Scene& scene);
std::unique_ptr<Pilot> playground_pilot(World& world, const Scene& scene);
std::unique_ptr<Pilot> race_track_pilot(World& world, const Scene& scene);
std::unique_ptr<Pilot> siege_pilot(World& world, const Scene& scene);
std::unique_ptr<Pilot> stroll_pilot(World& world, const Scene& scene);
std::unique_ptr<Pilot> harbour_pilot(World& world, const Scene& scene);

}  // namespace cairn::scenes
