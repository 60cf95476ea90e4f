// The three ways to start work on a device. Include this only in files listed with cairn_kernel_sources.
#pragma once

#include <algorithm>

#include "compute/device.hpp"
#include "compute/team.hpp"
#include "math/scalar.hpp"

namespace cairn {

/// A count that lives on the device. The host knows only its limit, which sizes the launch.
struct Count {
    const int* value;  // or null, for a count that is just `capacity`
    int capacity;

    [[nodiscard]] CAIRN_KERNEL int get() const { return value != nullptr ? lesser(*value, capacity) : capacity; }
};

/// The threads in a block of a program's team. A program that never scans or partitions may set kThreads. With fewer,
/// each has more registers.
template <class Program>
inline constexpr int kTeamThreads = [] {
    if constexpr (requires { Program::kThreads; }) return Program::kThreads;
    return kDigits;
}();

/// A kernel whose rare paths would take many registers sets kResidentThreadBlocks, for each multiprocessor.
template <class Kernel>
inline constexpr int kLeastResident = [] {
    if constexpr (requires { Kernel::kResidentThreadBlocks; }) return Kernel::kResidentThreadBlocks;
    return 1;
}();

/// On CUDA, this many neighbouring threads call a kernel for each item, if it sets kThreadsEach.
template <class Kernel>
inline constexpr int kThreadsOfItem = [] {
    if constexpr (requires { Kernel::kThreadsEach; }) return Kernel::kThreadsEach;
    return 1;
}();

/// A kernel whose first items take long and different paths says how many they are. A warp runs its threads' paths one
/// after another, so these are spread thinly, over as many warps as can run at once.
template <class Kernel>
concept HasCostlyItems = requires(const Kernel& kernel) {
    kernel.costly_items();
};

#ifdef __CUDACC__
namespace gpu {

inline constexpr int kThreads = 128;
inline constexpr int kThinWarps = 1024;

// Registers that spill to local memory are pushed out of the cache by a kernel's own loads.
__device__ __forceinline__ void spill_to_shared_memory() {
#if __CUDACC_VER_MAJOR__ >= 13 && !defined(__CUDACC_DEBUG__) && !defined(__CUDACC_RDC__)
    asm volatile(".pragma \"enable_smem_spilling\";");
#endif
}

template <class Kernel>
__global__ void __launch_bounds__(kThreads, kLeastResident<Kernel>)
    each(Count count, const __grid_constant__ Kernel kernel) {
    spill_to_shared_memory();
    const int end = count.get();
    const int thread = blockIdx.x * kThreads + threadIdx.x;
    const int threads = gridDim.x * kThreads;
    if constexpr (HasCostlyItems<Kernel>) {
        const int width = clamp(divide_up(lesser(kernel.costly_items(), end), kThinWarps), 1, 32);
        for (int t = thread;; t += threads) {
            const int i = t < kThinWarps * 32 ? t / 32 * width + t % 32 : t - kThinWarps * (32 - width);
            if (i >= end) return;
            if (t >= kThinWarps * 32 || t % 32 < width) kernel(i);
        }
    } else {
        for (int i = thread / kThreadsOfItem<Kernel>; i < end; i += threads / kThreadsOfItem<Kernel>) kernel(i);
    }
}

template <class Program>
__global__ void __launch_bounds__(kTeamThreads<Program>)
    team([[maybe_unused]] TeamMemory* memory, const __grid_constant__ Program program) {
#ifdef __CUDA_ARCH__
    Team team({0, int(gridDim.x)}, &memory->gates[0].arrivals, memory->scratch.data());
    program(team);
#endif
}

template <class Program>
__global__ void __launch_bounds__(kTeamThreads<Program>, 1)
    crews([[maybe_unused]] TeamMemory* memory, [[maybe_unused]] const Jobs* jobs,
          const __grid_constant__ Program program) {
#ifdef __CUDA_ARCH__
    spill_to_shared_memory();
    const int block = blockIdx.x;
    const int shared = jobs->shared;
    const Range loners = jobs->loners;
    const int end = loners.holds(block) ? jobs->count : shared;
    const auto next = [&](int job) {
        for (++job; job < shared && !jobs->crews[job].holds(block);) ++job;
        if (job < shared) return job;
        return job == shared ? job + greater(block - loners.begin, 0) : job - 1 + (loners.end - loners.begin);
    };
    for (int job = next(-1); job < end; job = next(job)) {
        Team team(job < shared ? jobs->crews[job] : Range{block, block + 1},
                  &memory->gates[job < shared ? job : 0].arrivals, nullptr);
        program(team, job);
    }
#endif
}

template <class... Parameters, class... Arguments>
void launch(const Device& device, void (*kernel)(Parameters...), int blocks, int threads, bool cooperative,
            const Arguments&... arguments) {
    cudaLaunchAttribute attribute{};
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = cooperative;
    const cudaLaunchConfig_t config{dim3(blocks), dim3(threads), 0, cudaStream_t(device.gpu().stream), &attribute, 1};
    check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...));
}

template <class Program>
int team_blocks(const Device& device, int items) {
    const int wanted = divide_up(items, kTeamThreads<Program>);
    const int multiprocessors = device.gpu().multiprocessors;
    int each = 0;
    check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, team<Program>, kTeamThreads<Program>, 0));
    // A second block on each multiprocessor slows every barrier, which only long steps make up for.
    each = std::min(each, wanted > 24 * multiprocessors ? 2 : 1);
    return std::clamp(wanted, 1, std::min(each * multiprocessors, kMaxTeamBlocks));
}

template <class Kernel>
int each_blocks(const Device& device, Count count) {
    const int wanted = divide_up(count.capacity, kThreads / kThreadsOfItem<Kernel>);
    const int most = 64 * device.gpu().multiprocessors;
    if (HasCostlyItems<Kernel>)
        return std::clamp(wanted + std::min(count.capacity, kThinWarps) * 32 / kThreads, 1, most);
    // A list on the device may be far shorter than its room, and a block with nothing to do still takes time.
    return std::clamp(wanted, 1, count.value != nullptr ? std::clamp(wanted / 8, most / 4, most) : most);
}

}  // namespace gpu
#endif

/// Calls kernel(i) for each i below the count, in any order.
template <class Kernel>
void for_each(Device& device, Count count, const Kernel& kernel) {
#ifdef __CUDACC__
    if (device.is_cuda()) {
        const int blocks = gpu::each_blocks<Kernel>(device, count);
        return gpu::launch(device, gpu::each<Kernel>, blocks, gpu::kThreads, false, count, kernel);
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
        const int blocks = gpu::team_blocks<Program>(device, items);
        return gpu::launch(device, gpu::team<Program>, blocks, kTeamThreads<Program>, blocks > 1, device.gpu().teams,
                           program);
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
        return gpu::launch(device, gpu::crews<Program>, device.gpu().multiprocessors, kTeamThreads<Program>, true,
                           device.gpu().teams, jobs, program);
    }
#endif
#ifndef __CUDA_ARCH__
    const auto do_job = [&](int job) {
        Team team(device, job < jobs->shared ? device.thread_count() : 1);
        program(team, job);
    };
    const auto do_lone_job = [&](int i) { do_job(jobs->shared + i); };
    for (int job = 0; job < jobs->shared; ++job) do_job(job);
    if (jobs->count > jobs->shared) device.run_tasks(jobs->count - jobs->shared, std::cref(do_lone_job));
#endif
}

}  // namespace cairn
