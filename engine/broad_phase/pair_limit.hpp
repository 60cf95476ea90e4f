#pragma once

#include "math/scalar.hpp"

namespace cairn {

/// A heap has about ten pairs a body, and n bodies at one point have n² / 2. The search gives up past this many, so
/// that such a world is refused in seconds.
CAIRN_KERNEL int most_pairs(int bodies) {
    return int(lesser((1LL << 23) + 256LL * bodies, 1LL << 30));
}

}  // namespace cairn
