// The Backend of CUDA, the search for GPUs, and the wording of CUDA's errors.
#include <cuda_runtime.h>

#include "cairn/error.hpp"
#include "compute/backend.hpp"

namespace cairn {
namespace {

/// Asking for this kernel's attributes shows whether the build has code for the GPU.
__global__ void probe() {}

std::string explain(cudaError_t code) {
    const std::string runtime = std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION / 10 % 100);
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0) return "no NVIDIA driver is installed; install one that supports CUDA " + runtime;
    switch (code) {
        case cudaErrorInsufficientDriver: return "the NVIDIA driver is too old; update it to support CUDA " + runtime;
        case cudaErrorNoDevice: return "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES";
        case cudaErrorNoKernelImageForDevice:
        case cudaErrorInvalidDeviceFunction:
            return "this build has no code for this GPU; rebuild with its architecture in CMAKE_CUDA_ARCHITECTURES";
        default: return std::string(cudaGetErrorString(code)) + " (" + cudaGetErrorName(code) + ")";
    }
}

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

Owned<cudaStream_t> make_stream() {
    cudaStream_t stream = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return {stream, cudaStreamDestroy};
}

Owned<cudaEvent_t> make_event(unsigned flags) {
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreateWithFlags(&event, flags));
    return {event, cudaEventDestroy};
}

void* allocate_with(cudaError_t (*allocator)(void**, std::size_t), std::size_t bytes) {
    void* memory = nullptr;
    const cudaError_t code = allocator(&memory, bytes);
    if (code == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        return nullptr;
    }
    check_cuda(code);
    return memory;
}

class CudaBackend final : public Backend {
public:
    explicit CudaBackend(GpuContext& context) : context_(context) {
        cudaStream_t stream = stream_.get();
        check_cuda(cudaMalloc(&context.teams, sizeof(TeamMemory)));
        teams_.reset(context.teams, cudaFree);
        check_cuda(cudaMemsetAsync(context.teams, 0, sizeof(TeamMemory), stream));
        check_cuda(cudaDeviceGetAttribute(&context.multiprocessors, cudaDevAttrMultiProcessorCount, 0));
        context.stream = stream;
    }

    void* allocate(std::size_t bytes) override { return allocate_with(cudaMalloc, bytes); }

    void release(void* memory) noexcept override {
        cudaStreamSynchronize(stream_.get());
        cudaFree(memory);
    }

    void* allocate_host(std::size_t bytes) override { return allocate_with(cudaMallocHost, bytes); }

    void release_host(void* memory) noexcept override { cudaFreeHost(memory); }

    void fill(void* memory, unsigned char value, std::size_t bytes) override {
        check_cuda(cudaMemsetAsync(memory, value, bytes, stream_.get()));
    }

    void start_copy(void* to, const void* from, std::size_t bytes) override {
        check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()));
    }

    void finish() override { check_cuda(cudaStreamSynchronize(stream_.get())); }

    LaunchGraph record(std::function<void()> work) override {
        cudaGraph_t graph = nullptr;
        check_cuda(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeThreadLocal));
        try {
            work();
        } catch (...) {
            if (cudaStreamEndCapture(stream_.get(), &graph) == cudaSuccess) cudaGraphDestroy(graph);
            throw;
        }
        check_cuda(cudaStreamEndCapture(stream_.get(), &graph));
        const Owned<cudaGraph_t> captured(graph, cudaGraphDestroy);
        cudaGraphExec_t executable = nullptr;
        check_cuda(cudaGraphInstantiate(&executable, graph));
        return [owned = Owned<cudaGraphExec_t>(executable, cudaGraphExecDestroy), stream = stream_] {
            check_cuda(cudaGraphLaunch(owned.get(), stream.get()));
        };
    }

    void run_concurrently(const std::function<void()>& first, const std::function<void()>& second) override {
        make_wait(side_stream_, stream_);
        first();
        context_.stream = side_stream_.get();
        try {
            second();
        } catch (...) {
            context_.stream = stream_.get();
            throw;
        }
        context_.stream = stream_.get();
        make_wait(stream_, side_stream_);
    }

    void reserve_marks(int last) override {
        while (std::ssize(marks_) <= last) marks_.push_back(make_event(cudaEventDefault));
    }

    void mark_time(int mark) override { check_cuda(cudaEventRecord(marks_.at(mark).get(), stream_.get())); }

    double milliseconds_after(int mark) override {
        float milliseconds = 0;
        check_cuda(cudaEventSynchronize(marks_[mark + 1].get()));
        check_cuda(cudaEventElapsedTime(&milliseconds, marks_[mark].get(), marks_[mark + 1].get()));
        return milliseconds;
    }

private:
    // Later work on one stream waits for the work so far on the other.
    void make_wait(const Owned<cudaStream_t>& waiting, const Owned<cudaStream_t>& awaited) const {
        check_cuda(cudaEventRecord(join_event_.get(), awaited.get()));
        check_cuda(cudaStreamWaitEvent(waiting.get(), join_event_.get()));
    }

    GpuContext& context_;
    Owned<cudaStream_t> stream_ = make_stream(), side_stream_ = make_stream();
    Owned<cudaEvent_t> join_event_ = make_event(cudaEventDisableTiming);
    std::shared_ptr<TeamMemory> teams_;
    std::vector<Owned<cudaEvent_t>> marks_;
};

}  // namespace

void check_cuda(int code) {
    if (code == cudaSuccess) return;
    const auto kind = code == cudaErrorMemoryAllocation ? Error::Kind::OutOfMemory : Error::Kind::Device;
    throw Error(kind, "CUDA: " + explain(static_cast<cudaError_t>(code)));
}

std::unique_ptr<Backend> make_cuda_backend(GpuContext& context) {
    return std::make_unique<CudaBackend>(context);
}

void find_gpus(DeviceReport& report) {
    int count = 0;
    cudaError_t code = cudaGetDeviceCount(&count);
    for (int i = 0; i < count && code == cudaSuccess; ++i) {
        cudaDeviceProp gpu{};
        code = cudaGetDeviceProperties(&gpu, i);
        report.gpus.push_back({gpu.name, 10 * gpu.major + gpu.minor, gpu.multiProcessorCount, gpu.totalGlobalMem});
    }
    cudaFuncAttributes attributes{};
    if (code == cudaSuccess) code = cudaFuncGetAttributes(&attributes, probe);
    if (code != cudaSuccess) report.gpu_problem = explain(code);
    cudaGetLastError();
}

}  // namespace cairn
