#pragma once

#include <array>
#include <cstdint>

namespace cairn::viewer {

/// The fourth byte is there because OpenGL 3.3 has no buffer textures of three.
struct Srgb {
    std::uint8_t red = 0, green = 0, blue = 0, alpha = 255;

    friend bool operator==(const Srgb&, const Srgb&) = default;
};

inline constexpr auto kPalette = std::to_array<Srgb>({
    {232, 118, 88},
    {242, 186, 92},
    {70, 166, 156},
    {88, 134, 198},
    {240, 228, 206},
    {156, 190, 122},
});

/// Neighbouring numbers get hues that are far apart.
Srgb distinct_colour(std::uint32_t number);
/// From blue at 0, through teal and yellow, to red at 1.
Srgb heat_colour(double share);

}  // namespace cairn::viewer
