// The Backend of CUDA. It shares the GPU with the rest of the program, so it works only on a stream of its own, and
// waits for no other until it is destroyed.
#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "compute/cuda.cuh"

namespace cairn {
namespace {

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// One for each GPU, for the life of the process. What is freed goes back to the driver when a stream is next waited
/// for.
cudaMemPool_t pool_of(int gpu) {
    static std::mutex mutex;
    static std::map<int, cudaMemPool_t> pools;
    const std::scoped_lock lock(mutex);
    cudaMemPool_t& pool = pools[gpu];
    if (pool != nullptr) return pool;
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, gpu};
    check_cuda(cudaMemPoolCreate(&pool, &properties));
    // Or one world could be made to wait for another, to take the memory that it is about to free.
    int allowed = 0;
    check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &allowed));
    return pool;
}

/// Whether an allocation found room. It throws for any other failure.
bool found_room(cudaError_t code) {
    if (code != cudaErrorMemoryAllocation) check_cuda(code);
    if (code != cudaSuccess) cudaGetLastError();
    return code == cudaSuccess;
}

class CudaBackend final : public Backend {
public:
    CudaBackend(int gpu, GpuContext& context) : gpu_(context) {
        gpu_.index = gpu;
        gpu_.context = primary_context(gpu);
        const OnGpu on(gpu_.context);
        check_cuda(cudaDeviceGetAttribute(&gpu_.multiprocessors, cudaDevAttrMultiProcessorCount, gpu));
        pool_ = pool_of(gpu);
        cudaStream_t made = nullptr;
        check_cuda(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
        stream_ = own(made, [](cudaStream_t stream) {
            cudaStreamSynchronize(stream);
            cudaStreamDestroy(stream);
        });
        gpu_.stream = made;
        check_cuda(cudaMallocFromPoolAsync(&gpu_.teams, sizeof(TeamMemory), pool_, made));
        teams_ = own(gpu_.teams, [made](TeamMemory* teams) { cudaFreeAsync(teams, made); });
        fill(gpu_.teams, 0, sizeof(TeamMemory));
    }

    void* allocate(std::size_t bytes) override {
        const OnGpu on(gpu_.context);
        void* memory = nullptr;
        if (found_room(cudaMallocFromPoolAsync(&memory, bytes, pool_, stream_.get()))) return memory;
        // What has been released may be in pieces that are of no use until they have gone back to the driver.
        finish();
        return found_room(cudaMallocFromPoolAsync(&memory, bytes, pool_, stream_.get())) ? memory : nullptr;
    }

    void release(void* memory) noexcept override {
        const OnGpu on(gpu_.context);
        cudaFreeAsync(memory, stream_.get());
    }

    void* allocate_host(std::size_t bytes) override {
        const OnGpu on(gpu_.context);
        void* memory = nullptr;
        if (!found_room(cudaMallocHost(&memory, bytes))) return nullptr;
        pinned_.push_back(own(memory, cudaFreeHost));
        return memory;
    }

    // cudaFreeHost waits for all of the program's work on the GPU, so it is left until the end.
    void release_host(void* /*memory*/) noexcept override {}

    void fill(void* memory, unsigned char value, std::size_t bytes) override {
        const OnGpu on(gpu_.context);
        check_cuda(cudaMemsetAsync(memory, value, bytes, stream_.get()));
    }

    void start_copy(void* to, const void* from, std::size_t bytes) override {
        const OnGpu on(gpu_.context);
        check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()));
    }

    void finish() override {
        const OnGpu on(gpu_.context);
        check_cuda(cudaStreamSynchronize(stream_.get()));
    }

    void order_streams(void* earlier, void* later) override {
        const OnGpu on(gpu_.context);
        cudaEvent_t event = nullptr;
        check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
        const Owned<cudaEvent_t> owned = own(event, cudaEventDestroy);
        check_cuda(cudaEventRecord(event, cudaStream_t(earlier)));
        check_cuda(cudaStreamWaitEvent(cudaStream_t(later), event));
    }

    LaunchGraph record(std::function<void()> work) override {
        const OnGpu on(gpu_.context);
        GraphBuilder builder{};
        check_cuda(cudaGraphCreate(&builder.graph, 0));
        const Owned<cudaGraph_t> graph = own(builder.graph, [this](cudaGraph_t built) {
            gpu_.graph = nullptr;
            cudaGraphDestroy(built);
        });
        gpu_.graph = &builder;
        work();
        cudaGraphExec_t executable = nullptr;
        check_cuda(cudaGraphInstantiate(&executable, builder.graph));
        return [owned = own(executable, cudaGraphExecDestroy), stream = stream_, context = gpu_.context] {
            const OnGpu on_launch(context);
            check_cuda(cudaGraphLaunch(owned.get(), stream.get()));
        };
    }

    void run_concurrently(const std::function<void()>& first, const std::function<void()>& second) override {
        if (gpu_.graph == nullptr) return Backend::run_concurrently(first, second);
        std::vector<cudaGraphNode_t>& ends = gpu_.graph->ends;
        std::vector<cudaGraphNode_t> fork = ends;
        first();
        const std::vector<cudaGraphNode_t> ends_of_first = std::exchange(ends, std::move(fork));
        second();
        for (cudaGraphNode_t node : ends_of_first) {
            if (std::ranges::count(ends, node) == 0) ends.push_back(node);
        }
    }

    void reserve_marks(int last) override {
        const OnGpu on(gpu_.context);
        while (std::ssize(marks_) <= last) {
            cudaEvent_t event = nullptr;
            check_cuda(cudaEventCreate(&event));
            marks_.push_back(own(event, cudaEventDestroy));
        }
    }

    void mark_time(int mark) override {
        const OnGpu on(gpu_.context);
        check_cuda(cudaEventRecord(marks_.at(mark).get(), stream_.get()));
    }

    double milliseconds_after(int mark) override {
        const OnGpu on(gpu_.context);
        float milliseconds = 0;
        check_cuda(cudaEventSynchronize(marks_[mark + 1].get()));
        check_cuda(cudaEventElapsedTime(&milliseconds, marks_[mark].get(), marks_[mark + 1].get()));
        return milliseconds;
    }

private:
    template <class Handle, class Destroy>
    [[nodiscard]] Owned<Handle> own(Handle handle, Destroy destroy) const {
        return {handle, [destroy, context = gpu_.context](Handle owned) {
                    const OnGpu on(context);
                    destroy(owned);
                }};
    }

    GpuContext& gpu_;
    cudaMemPool_t pool_ = nullptr;
    std::vector<Owned<void*>> pinned_;
    Owned<cudaStream_t> stream_;
    Owned<TeamMemory*> teams_;
    std::vector<Owned<cudaEvent_t>> marks_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(int gpu, GpuContext& context) {
    return std::make_unique<CudaBackend>(gpu, context);
}

}  // namespace cairn
