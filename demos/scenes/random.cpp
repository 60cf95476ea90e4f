#include "scenes/random.hpp"

#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "scenes/parts.hpp"

namespace cairn::scenes {
namespace {

/// Matsumoto and Nishimura's seeding from an array (2002), for an array of one word, as a seed sequence.
struct ArraySeeding {
    using result_type = std::uint32_t;  // NOLINT(readability-identifier-naming): the standard library's name

    std::uint32_t seed;

    template <class Iterator>
    void generate(Iterator state, Iterator end) const {
        const auto size = static_cast<std::uint32_t>(end - state);
        const auto folded = [&](std::uint32_t i) { return state[i] ^ (state[i] >> 30); };
        state[0] = 19650218;
        for (std::uint32_t i = 1; i < size; ++i) state[i] = 1812433253 * folded(i - 1) + i;

        std::uint32_t at = 1;
        const auto stir = [&](std::uint32_t multiplier, std::uint32_t offset) {
            state[at] = (state[at] ^ (folded(at - 1) * multiplier)) + offset;
            if (++at < size) return;
            state[0] = state[size - 1];
            at = 1;
        };
        for (std::uint32_t i = 0; i < size; ++i) stir(1664525, seed);
        for (std::uint32_t i = 1; i < size; ++i) stir(1566083941, -at);
        state[0] = 0x80000000;
    }
};

/// From the series ln m = 2 artanh((m - 1) / (m + 1)), because C libraries disagree in the last bit.
double logarithm(double x) {
    int exponent = 0;
    double mantissa = std::frexp(x, &exponent);
    if (mantissa < std::numbers::sqrt2 / 2) {
        mantissa *= 2;
        --exponent;
    }
    const double t = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    for (int n = 23; n > 0; n -= 2) series = t * t * series + 1.0 / n;
    return 2 * t * series + exponent * std::numbers::ln2;
}

}  // namespace

Random::Random(std::uint32_t seed) {
    ArraySeeding seeding{seed};
    engine_.seed(seeding);
}

double Random::uniform(double low, double high) {
    return low + (high - low) * fraction();
}

// Box and Muller's method, which gives two at a time.
double Random::normal() {
    if (spare_normal_) return *std::exchange(spare_normal_, std::nullopt);
    const double angle = fraction() * (2 * std::numbers::pi);
    const double radius = std::sqrt(-2 * logarithm(1 - fraction()));
    spare_normal_ = sine(angle) * radius;
    return cosine(angle) * radius;
}

std::uint32_t Random::below(std::uint32_t count) {
    while (true) {
        const auto drawn = static_cast<std::uint32_t>(engine_() >> std::countl_zero(count));
        if (drawn < count) return drawn;
    }
}

double Random::fraction() {
    const std::uint64_t high = engine_() >> 5;
    const std::uint64_t low = engine_() >> 6;
    return static_cast<double>(high << 26 | low) * 0x1p-53;
}

}  // namespace cairn::scenes
