// A list of independent jobs for run_jobs, and the threads that are to do each.
#pragma once

#include <array>

#include "compute/range.hpp"

namespace cairn {

inline constexpr int kMaxLargeJobs = 22;

/// The first `large` of the `count` jobs are large, and the rest are small. On CUDA there is one thread block for each
/// multiprocessor: a team of several does each large job, while single thread blocks do the small ones. On the CPU, all
/// threads do each large job together, and then each small job is one thread's task.
struct Jobs {
    int large, count;
    std::array<Range, kMaxLargeJobs> large_job_teams;  // the thread blocks of each large job's team
    Range small_job_thread_blocks;  // those that begin with small jobs; any that is free takes the next
};

}  // namespace cairn
