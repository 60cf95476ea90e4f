// Counter-based random numbers, which do not depend on the order in which threads draw them.
#pragma once

#include <array>
#include <cstdint>

#include "math/kernel.hpp"

namespace cairn {

/// Philox 4×32-10 (Salmon, Moraes, Dror and Shaw 2011): random bits that depend on nothing but a counter and a key.
CAIRN_KERNEL std::array<std::uint32_t, 4> philox(std::array<std::uint32_t, 4> counter,
                                                 std::array<std::uint32_t, 2> key) {
    for (int round = 0; round < 10; ++round) {
        const std::uint64_t first = std::uint64_t{0xD2511F53} * counter[0];
        const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter[2];
        counter = {std::uint32_t(second >> 32) ^ counter[1] ^ key[0], std::uint32_t(second),
                   std::uint32_t(first >> 32) ^ counter[3] ^ key[1], std::uint32_t(first)};
        key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
    }
    return counter;
}

}  // namespace cairn
