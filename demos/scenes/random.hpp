#pragma once

#include <cstdint>
#include <optional>
#include <random>

namespace cairn::scenes {

/// Draws what Python's random.Random(seed) draws, so that a script can build the same scenes for another engine.
/// Unlike the standard distributions, it gives the same numbers with every C++ library.
class Random {
public:
    explicit Random(std::uint32_t seed);

    double uniform(double low, double high);
    /// Standard normal. It may differ from Python's in the last bits, which come from Python's C library.
    double normal();
    /// From 0 to count - 1.
    std::uint32_t below(std::uint32_t count);

private:
    /// In [0, 1), with 53 random bits.
    double fraction();

    std::mt19937 engine_;
    std::optional<double> spare_normal_;
};

}  // namespace cairn::scenes
