// The interface behind which the CPU and CUDA differ: memory, copies, graphs of launches and timers. It also has the
// limits and the device memory that teams need.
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

/// Everything that differs between the devices, apart from launching a kernel. Copies and launches take effect in the
/// order in which they are made.
class Backend {
public:
    virtual ~Backend() = default;

    /// Device memory, or null if there is not enough.
    virtual void* allocate(std::size_t bytes) = 0;
    /// The work that has been started may still use the memory.
    virtual void release(void* memory) noexcept = 0;
    /// The same for pinned host memory, which copies reach at full speed and which kernels can write.
    virtual void* allocate_host(std::size_t bytes) { return allocate(bytes); }
    virtual void release_host(void* memory) noexcept { release(memory); }
    virtual void fill(void* memory, unsigned char value, std::size_t bytes) = 0;
    /// An asynchronous copy, between host or device memory and either. The host's memory must be left alone until
    /// finish().
    virtual void start_copy(void* to, const void* from, std::size_t bytes) = 0;
    /// Returns when all work so far has ended.
    virtual void finish() = 0;
    /// Makes what is queued on the stream `later` from now on wait for what has been queued on `earlier`. Both are CUDA
    /// streams of this GPU. Any thread may call it.
    virtual void order_streams(void* /*earlier*/, void* /*later*/) {}
    /// Returns a function that makes the launches of `work`. On CUDA they are put in a graph once, so `work` may do
    /// nothing but launch.
    virtual LaunchGraph record(std::function<void()> work) = 0;
    /// Makes the launches of both, which must not depend on each other. In a CUDA graph, they may overlap.
    virtual void run_concurrently(const std::function<void()>& first, const std::function<void()>& second) {
        first();
        second();
    }
    /// A mark is a timestamp: a CUDA event, or a reading of the clock. This makes room for the marks from 0 to `last`.
    virtual void reserve_marks(int last) = 0;
    /// Sets a mark to the moment at which the work so far ends.
    virtual void mark_time(int mark) = 0;
    /// The time from a mark to the next. It waits for the work between them.
    virtual double milliseconds_after(int mark) = 0;
};

/// The bins of Team::partition, which is the radix of the sort.
inline constexpr int kDigits = 512;
/// One thread block runs this many items in one pass, in less time than several take to pass a grid barrier.
inline constexpr int kFewItems = 512;
inline constexpr int kMaxTeamThreadBlocks = 1024;

/// The device memory through which the thread blocks of a team communicate. It starts as zeros.
struct TeamMemory {
    /// The counter of one team's grid barrier, on a cache line of its own.
    struct alignas(128) GridBarrier {
        unsigned arrivals;
    };

    std::array<GridBarrier, kMaxLargeJobs> barriers;  // one for each team that may run at once
    unsigned jobs_drawn;
    std::array<int, std::size_t{kDigits} * (kMaxTeamThreadBlocks + 1) + 2>
        scratch;  // for the partial sums of scans and partitions
};

struct GraphBuilder;

/// What a launch needs to know of the GPU.
struct GpuContext {
    int index = -1;           // CUDA's number for it
    void* context = nullptr;  // its primary one
    void* stream = nullptr;
    int multiprocessors = 0;
    TeamMemory* teams = nullptr;
    GraphBuilder* graph = nullptr;  // while Backend::record runs, launches are added to this
};

std::unique_ptr<Backend> make_cpu_backend();
std::unique_ptr<Backend> make_cuda_backend(int gpu, GpuContext& context);
/// Fills in `gpus`, and the `gpu_problem` of one of them.
void find_gpus(DeviceReport& report, int gpu);

}  // namespace cairn
