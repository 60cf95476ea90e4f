// Reads little-endian numbers from the bytes of a binary file. The caller checks that they are in range.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace cairn {

inline std::uint32_t unsigned_at(std::string_view bytes, std::size_t offset, std::size_t size = 4) {
    std::uint32_t value = 0;
    for (std::size_t k = 0; k < size; ++k)
        value |= std::uint32_t{static_cast<unsigned char>(bytes[offset + k])} << 8 * k;
    return value;
}

inline float float_at(std::string_view bytes, std::size_t offset) {
    return std::bit_cast<float>(unsigned_at(bytes, offset));
}

}  // namespace cairn
