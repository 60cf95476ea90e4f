#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cairn/device.hpp"
#include "compute/jobs.hpp"

namespace cairn {

/// Launches that were recorded once and can be made again.
using LaunchGraph = std::function<void()>;

/// What differs between the devices, apart from launching a kernel. Copies and launches happen in the order made.
class Backend {
public:
    virtual ~Backend() = default;

    /// Null if there is no room.
    virtual void* allocate(std::size_t bytes) = 0;
    virtual void release(void* memory) noexcept = 0;
    /// The same for host memory that copies reach at full speed, and that kernels can write.
    virtual void* allocate_host(std::size_t bytes) { return allocate(bytes); }
    virtual void release_host(void* memory) noexcept { release(memory); }
    virtual void fill(void* memory, unsigned char value, std::size_t bytes) = 0;
    /// Between any two memories. The host's must be left alone until finish().
    virtual void start_copy(void* to, const void* from, std::size_t bytes) = 0;
    /// Returns when all work so far has ended.
    virtual void finish() = 0;
    /// On CUDA, captures the launches of `work` in a graph.
    virtual LaunchGraph record(std::function<void()> work) = 0;
    /// Makes the launches of both, which don't depend on each other. On CUDA they may run at once.
    virtual void side_by_side(const std::function<void()>& first, const std::function<void()>& second) {
        first();
        second();
    }
    /// Makes room for the marks from 0 to `last`.
    virtual void reserve_marks(int last) = 0;
    /// Notes the moment that the work so far ends.
    virtual void mark_time(int mark) = 0;
    /// From a mark to the next. It waits for the work between them.
    virtual double milliseconds_after(int mark) = 0;
};

inline constexpr int kDigits = 512;          // the bins of Team::partition
inline constexpr int kFewItems = 512;        // one thread block takes these at once, sooner than many can meet
inline constexpr int kMaxTeamBlocks = 1024;  // thread blocks in one team

/// What the thread blocks of teams share. It starts as zeros.
struct TeamMemory {
    struct alignas(128) Gate {
        unsigned arrivals;
    };

    std::array<Gate, kMaxSharedJobs> gates;
    std::array<int, std::size_t{kDigits} * (kMaxTeamBlocks + 1) + 2> scratch;
};

/// What a launch needs to know of the GPU.
struct GpuContext {
    void* stream = nullptr;
    int multiprocessors = 0;
    TeamMemory* teams = nullptr;
};

std::unique_ptr<Backend> make_cpu_backend();
std::unique_ptr<Backend> make_cuda_backend(GpuContext& context);
/// Fills in `gpus` and `gpu_problem`.
void find_gpus(DeviceReport& report);
/// Throws if a CUDA call returned an error.
void check_cuda(int code);

}  // namespace cairn
