#include "viewer/plot_scale.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace cairn::viewer {

std::vector<double> ticks_for(double low, double high, double least_spacing) {
    low = std::min(low, 0.0);
    high = std::max(high, low < 0 ? 0 : least_spacing);
    // Three spaces would span it, and rounding its ends outwards adds at most one more.
    const double wanted = std::max((high - low) / 3, least_spacing);
    const double power = std::pow(10, std::floor(std::log10(wanted)));
    const double factor = wanted <= power ? 1 : wanted <= 2 * power ? 2 : wanted <= 5 * power ? 5 : 10;
    const double spacing = factor * power;
    std::vector<double> ticks;
    const auto last = static_cast<int>(std::ceil(high / spacing));
    for (auto tick = static_cast<int>(std::floor(low / spacing)); tick <= last; ++tick) ticks.push_back(tick * spacing);
    return ticks;
}

std::string with_unit(double value, const std::string& unit) {
    const double size = std::abs(value);
    const auto [divisor, prefix] = size >= 999.5e6   ? std::pair(1e9, "G")
                                   : size >= 999.5e3 ? std::pair(1e6, "M")
                                   : size >= 999.5   ? std::pair(1e3, "k")
                                                     : std::pair(1.0, "");
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.3g", size < 1e-3 ? 0 : value / divisor);
    return text.data() + std::string(unit.empty() ? "" : " ") + prefix + unit;
}

}  // namespace cairn::viewer
