// A body's colour is kept in its user_data, and a material's in its id, so that they survive a scene file. The engine
// makes nothing of them.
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

inline constexpr std::uint32_t kMaterialPaintMark = 0xC0;

/// A Material::id, from sRGB as 0xRRGGBB.
constexpr std::uint32_t material_paint(std::uint32_t colour) {
    return kMaterialPaintMark << 24 | colour;
}

constexpr std::optional<std::uint32_t> material_paint_in(std::uint32_t id) {
    if (id >> 24 != kMaterialPaintMark) return std::nullopt;
    return id & 0xFFFFFF;
}

}  // namespace cairn::scenes
