#pragma once

#include <chrono>

namespace cairn::bench {

/// The wall time of one call.
template <class Work>
double milliseconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// The mean wall time of `count` calls. A few untimed calls come first, to pay for allocations.
template <class Work>
double mean_milliseconds(int count, const Work& work) {
    constexpr int kWarmUps = 5;
    for (int i = 0; i < kWarmUps; ++i) work();
    return milliseconds_of([&] {
               for (int i = 0; i < count; ++i) work();
           }) /
           count;
}

}  // namespace cairn::bench
