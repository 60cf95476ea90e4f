// An integer hash that is the same on every device.
#pragma once

#include <cstdint>

#include "math/kernel.hpp"

namespace cairn {

/// Folds `value` into `seed`, so that every bit of each reaches every bit of the result. For breaking ties.
CAIRN_KERNEL std::uint32_t mix(std::uint32_t seed, std::uint32_t value) {
    std::uint32_t h = seed * 0x9E3779B1U + value + 0x7F4A7C15U;
    h = (h ^ (h >> 16)) * 0x85EBCA6BU;
    h = (h ^ (h >> 13)) * 0xC2B2AE35U;
    return h ^ (h >> 16);
}

}  // namespace cairn
