#pragma once

#include <array>

#include "compute/range.hpp"

namespace cairn {

inline constexpr int kMaxSharedJobs = 15;

/// Independent jobs, and who does each. On CUDA, a crew of thread blocks shares each of the first few while the other
/// blocks take the rest, one block to a job. On the CPU, all threads share the first few, and one takes each other.
struct Jobs {
    int shared, count;
    std::array<Range, kMaxSharedJobs> crews;  // there is a thread block for each multiprocessor
    Range loners;
};

}  // namespace cairn
