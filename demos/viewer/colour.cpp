#include "viewer/colour.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cairn::viewer {

Srgb distinct_colour(std::uint32_t number) {
    const auto channel = [&](double phase) {
        const double turns = number * std::numbers::phi + phase;
        return static_cast<std::uint8_t>(165 + 85 * std::cos(2 * std::numbers::pi * turns));
    };
    return {channel(0), channel(1.0 / 3), channel(2.0 / 3)};
}

Srgb heat_colour(double share) {
    constexpr auto kStops = std::to_array<Srgb>({{66, 96, 176}, {70, 176, 166}, {246, 208, 92}, {228, 72, 56}});
    const double place = std::clamp(share, 0.0, 1.0) * (kStops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
    const auto mix = [&](std::uint8_t Srgb::*channel) {
        return static_cast<std::uint8_t>(std::lerp(kStops[stop].*channel, kStops[stop + 1].*channel, place - stop));
    };
    return {mix(&Srgb::red), mix(&Srgb::green), mix(&Srgb::blue)};
}

}  // namespace cairn::viewer
