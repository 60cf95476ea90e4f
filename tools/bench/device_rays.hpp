#pragma once

#include <cairn/world.hpp>
#include <span>

namespace cairn::bench {

/// The mean time, in milliseconds, to cast these rays after a step, with the rays and their hits in the memory of the
/// world's device. It includes refitting the query tree to that step, but not the step.
double time_device_rays(World& world, std::span<const PackedRay> rays, double time_step);

}  // namespace cairn::bench
