#pragma once

namespace cairn {

/// Raised whenever a change to the engine changes any result. Builds that share it give the same bits.
inline constexpr int kSimulationVersion = 1;

}  // namespace cairn
