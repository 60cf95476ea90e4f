// A body's colour, kept in its user_data so that it survives a scene file. The engine makes nothing of it.
#pragma once

#include <cstdint>
#include <optional>

namespace cairn::scenes {

inline constexpr std::uint64_t kPaintMark = 0xC010;

/// From sRGB, as 0xRRGGBB.
constexpr std::uint64_t paint(std::uint32_t colour) {
    return kPaintMark << 24 | colour;
}

constexpr std::optional<std::uint32_t> paint_in(std::uint64_t user_data) {
    if (user_data >> 24 != kPaintMark) return std::nullopt;
    return user_data & 0xFFFFFF;
}

}  // namespace cairn::scenes
