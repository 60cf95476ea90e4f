// The three ways to start work on a device:
//   for_each   one kernel over many independent items
//   run        one program of several steps, on one Team
//   run_jobs   one program for each of several independent jobs, each on a Team of its own
//
// Include this only in files listed with cairn_kernel_sources, which nvcc compiles in a CUDA build.
#pragma once

#include <algorithm>

#include "compute/device.hpp"
#include "compute/team.hpp"
#include "math/scalar.hpp"

#ifdef __CUDACC__
#include "compute/cuda.cuh"
#endif

namespace cairn {

/// A count that lives on the device. The host knows only its limit, which sizes the launch.
struct Count {
    const int* value;  // or null, for a count that is just `capacity`
    int capacity;

    [[nodiscard]] CAIRN_KERNEL int get() const { return value != nullptr ? lesser(*value, capacity) : capacity; }
};

/// The threads in each thread block of a program's team. A program that never scans or partitions may set kThreads.
/// With fewer threads, each has more registers.
template <class Program>
inline constexpr int kTeamThreads = [] {
    if constexpr (requires { Program::kThreads; }) return Program::kThreads;
    return kDigits;
}();

/// The thread blocks that must fit on a multiprocessor at once, which caps a kernel's registers. A kernel whose rare
/// paths would take many registers sets kResidentThreadBlocks.
template <class Kernel>
inline constexpr int kMinResidentThreadBlocks = [] {
    if constexpr (requires { Kernel::kResidentThreadBlocks; }) return Kernel::kResidentThreadBlocks;
    return 1;
}();

/// On CUDA, this many neighbouring threads all call a kernel with the same item. A kernel chooses by kThreadsPerItem.
template <class Kernel>
inline constexpr int kThreadsPerItem = [] {
    if constexpr (requires { Kernel::kThreadsPerItem; }) return Kernel::kThreadsPerItem;
    return 1;
}();

/// A kernel whose first items take long, divergent paths says how many they are. A warp runs divergent paths one after
/// another, so these items are spread thinly, over as many warps as can run at once.
template <class Kernel>
concept HasCostlyItems = requires(const Kernel& kernel) {
    kernel.costly_items();
};

#ifdef __CUDACC__
namespace gpu {

inline constexpr int kThreads = 128;
inline constexpr int kSparseWarps = 1024;  // the warps over which costly items are spread

// Asking for more thread blocks than a multiprocessor holds is an error. Turing's hold 1,024 threads, and later ones
// more.
#if __CUDA_ARCH__ == 750
inline constexpr int kMostResidentThreadBlocks = 1024 / kThreads;
#else
inline constexpr int kMostResidentThreadBlocks = 1536 / kThreads;
#endif

// Spills registers to shared memory. In local memory, the kernel's own loads would evict them from the cache.
__device__ __forceinline__ void spill_to_shared_memory() {
#if __CUDACC_VER_MAJOR__ >= 13 && !defined(__CUDACC_DEBUG__) && !defined(__CUDACC_RDC__)
    asm volatile(".pragma \"enable_smem_spilling\";");
#endif
}

template <class Kernel>
__global__ void __launch_bounds__(kThreads, std::min(+kMinResidentThreadBlocks<Kernel>, +kMostResidentThreadBlocks))
    each(Count count, const __grid_constant__ Kernel kernel) {
    spill_to_shared_memory();
    const int end = count.get();
    const int thread = blockIdx.x * kThreads + threadIdx.x;
    const int threads = gridDim.x * kThreads;
    if constexpr (HasCostlyItems<Kernel>) {
        // The first kSparseWarps warps take only `width` items each, and the others take 32.
        const int width = clamp(divide_up(lesser(kernel.costly_items(), end), kSparseWarps), 1, 32);
        for (int t = thread;; t += threads) {
            const int i = t < kSparseWarps * 32 ? t / 32 * width + t % 32 : t - kSparseWarps * (32 - width);
            if (i >= end) return;
            if (t >= kSparseWarps * 32 || t % 32 < width) kernel(i);
        }
    } else {
        for (int i = thread / kThreadsPerItem<Kernel>; i < end; i += threads / kThreadsPerItem<Kernel>) kernel(i);
    }
}

template <class Program>
__global__ void __launch_bounds__(kTeamThreads<Program>)
    team([[maybe_unused]] TeamMemory* memory, const __grid_constant__ Program program) {
#ifdef __CUDA_ARCH__
    Team team({0, int(gridDim.x)}, &memory->barriers[0].arrivals, memory->scratch.data());
    program(team);
#endif
}

// Takes the next of some jobs for a thread block, or returns their end. Each thread block draws until it gets that, so
// the last draw is known, and leaves the counter at zero for the next launch.
__device__ __forceinline__ int draw_job(TeamMemory& memory, Range jobs) {
    __shared__ int drawn;
    if (jobs.size() <= 0) return jobs.end;
    __syncthreads();
    if (threadIdx.x == 0) drawn = int(atomicInc(&memory.jobs_drawn, jobs.size() + gridDim.x - 1));
    __syncthreads();
    return min(jobs.begin + drawn, jobs.end);
}

template <class Program>
__global__ void __launch_bounds__(kTeamThreads<Program>, 1)
    job_teams([[maybe_unused]] TeamMemory* memory, [[maybe_unused]] const Jobs* jobs,
              const __grid_constant__ Program program) {
#ifdef __CUDA_ARCH__
    spill_to_shared_memory();
    const int thread_block = blockIdx.x;
    const int large = jobs->large;
    // This thread block's next job: each large job whose team it is in, a small job of its own, and then any of the
    // rest.
    const auto next = [&](int job) {
        const Range singles = jobs->small_job_thread_blocks;
        for (++job; job < large && !jobs->large_job_teams[job].holds(thread_block);) ++job;
        if (job < large) return job;
        if (job == large && singles.holds(thread_block) && large + thread_block - singles.begin < jobs->count)
            return large + thread_block - singles.begin;
        return draw_job(*memory, {large + singles.size(), jobs->count});
    };
    for (int job = next(-1); job < jobs->count; job = next(job)) {
        Team team(job < large ? jobs->large_job_teams[job] : Range{thread_block, thread_block + 1},
                  &memory->barriers[job < large ? job : 0].arrivals, nullptr);
        program(team, job);
    }
#endif
}

template <class... Parameters>
void launch(const Device& device, void (*kernel)(Parameters...), int thread_blocks, int threads, bool cooperative,
            std::type_identity_t<Parameters>... arguments) {
    std::array<void*, sizeof...(Parameters)> addresses{&arguments...};
    launch_kernel(device.gpu(),
                  {reinterpret_cast<void*>(kernel), dim3(thread_blocks), dim3(threads), 0, addresses.data(), nullptr},
                  cooperative);
}

template <class Program>
int thread_blocks_for_team(const Device& device, int items) {
    const int wanted = divide_up(items, kTeamThreads<Program>);
    const int multiprocessors = device.gpu().multiprocessors;
    int each = 0;
    const OnGpu on(device.gpu().context);
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, team<Program>, kTeamThreads<Program>, 0));
    // A second thread block on each multiprocessor slows every grid barrier, which only long steps make up for.
    each = std::min(each, wanted > 24 * multiprocessors ? 2 : 1);
    return std::clamp(wanted, 1, std::min(each * multiprocessors, kMaxTeamThreadBlocks));
}

template <class Kernel>
int thread_blocks_for_each(const Device& device, Count count) {
    const int wanted = divide_up(count.capacity, kThreads / kThreadsPerItem<Kernel>);
    const int most = 64 * device.gpu().multiprocessors;
    if (HasCostlyItems<Kernel>)
        return std::clamp(wanted + std::min(count.capacity, kSparseWarps) * 32 / kThreads, 1, most);
    // A count on the device may be far below its capacity, and a thread block with nothing to do still takes time.
    return std::clamp(wanted, 1, count.value != nullptr ? std::clamp(wanted / 8, most / 4, most) : most);
}

}  // namespace gpu
#endif

/// Calls kernel(i) for each i below the count, in any order.
template <class Kernel>
void for_each(Device& device, Count count, const Kernel& kernel) {
#ifdef __CUDACC__
    if (device.is_cuda()) {
        const int thread_blocks = gpu::thread_blocks_for_each<Kernel>(device, count);
        return gpu::launch(device, gpu::each<Kernel>, thread_blocks, gpu::kThreads, false, count, kernel);
    }
#endif
#ifndef __CUDA_ARCH__
    Team(device).for_each(count.get(), kernel);
#endif
}

template <class Kernel>
void for_each(Device& device, int count, const Kernel& kernel) {
    for_each(device, {nullptr, count}, kernel);
}

/// Runs program(team) with one team of up to the whole device. `items` is about the size of its largest step.
template <class Program>
void run(Device& device, [[maybe_unused]] int items, const Program& program) {
#ifdef __CUDACC__
    if (device.is_cuda()) {
        const int thread_blocks = gpu::thread_blocks_for_team<Program>(device, items);
        return gpu::launch(device, gpu::team<Program>, thread_blocks, kTeamThreads<Program>, thread_blocks > 1,
                           device.gpu().teams, program);
    }
#endif
#ifndef __CUDA_ARCH__
    Team team(device);
    program(team);
#endif
}

/// Runs program(team, job) for each job of a list that is on the device. Its teams can't scan or partition.
template <class Program>
void run_jobs(Device& device, const Jobs* jobs, const Program& program) {
#ifdef __CUDACC__
    if (device.is_cuda()) {
        return gpu::launch(device, gpu::job_teams<Program>, device.gpu().multiprocessors, kTeamThreads<Program>, true,
                           device.gpu().teams, jobs, program);
    }
#endif
#ifndef __CUDA_ARCH__
    const auto do_job = [&](int job) {
        Team team(device, job < jobs->large ? device.thread_count() : 1);
        program(team, job);
    };
    const auto do_small_job = [&](int i) { do_job(jobs->large + i); };
    for (int job = 0; job < jobs->large; ++job) do_job(job);
    if (jobs->count > jobs->large) device.run_tasks(jobs->count - jobs->large, std::cref(do_small_job));
#endif
}

}  // namespace cairn
