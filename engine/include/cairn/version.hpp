#pragma once

namespace cairn {

/// Raised by every release that changes any result. Releases that share it give the same bits.
inline constexpr int kSimulationVersion = 2;

}  // namespace cairn
