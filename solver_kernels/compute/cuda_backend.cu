#include <cuda_runtime.h>

#include "cairn/error.hpp"
#include "compute/backend.hpp"

namespace cairn {
namespace {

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

    void* allocate(std::size_t bytes) override {
        void* memory = nullptr;
        const cudaError_t code = cudaMalloc(&memory, bytes);
        if (code == cudaErrorMemoryAllocation) {
            cudaGetLastError();
            return nullptr;
        }
        check_cuda(code);
        return memory;
    }

    void release(void* memory) noexcept override {
        cudaStreamSynchronize(stream_.get());
        cudaFree(memory);
    }

    void* allocate_host(std::size_t bytes) override {
        void* memory = nullptr;
        check_cuda(cudaMallocHost(&memory, bytes));
        return memory;
    }

    void release_host(void* memory) noexcept override { cudaFreeHost(memory); }

    void fill(void* memory, unsigned char value, std::size_t bytes) override {
        check_cuda(cudaMemsetAsync(memory, value, bytes, stream_.get()));
    }

    void start_copy(void* to, const void* from, std::size_t bytes) override {
        check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()));
    }

    void finish() override { check_cuda(cudaStreamSynchronize(stream_.get())); }

    Recording record(std::function<void()> work) override {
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

    void side_by_side(const std::function<void()>& first, const std::function<void()>& second) override {
        follow(side_stream_, stream_);
        first();
        context_.stream = side_stream_.get();
        try {
            second();
        } catch (...) {
            context_.stream = stream_.get();
            throw;
        }
        context_.stream = stream_.get();
        follow(stream_, side_stream_);
    }

    void mark_time() override {
        if (marks_ == events_.size()) events_.push_back(make_event(cudaEventDefault));
        check_cuda(cudaEventRecord(events_[marks_++].get(), stream_.get()));
    }

    std::vector<double> take_times() override {
        finish();
        std::vector<double> times;
        for (std::size_t i = 1; i < marks_; ++i) {
            float milliseconds = 0;
            check_cuda(cudaEventElapsedTime(&milliseconds, events_[i - 1].get(), events_[i].get()));
            times.push_back(milliseconds);
        }
        marks_ = 0;
        return times;
    }

private:
    void follow(const Owned<cudaStream_t>& follower, const Owned<cudaStream_t>& leader) const {
        check_cuda(cudaEventRecord(meeting_.get(), leader.get()));
        check_cuda(cudaStreamWaitEvent(follower.get(), meeting_.get()));
    }

    GpuContext& context_;
    Owned<cudaStream_t> stream_ = make_stream(), side_stream_ = make_stream();
    Owned<cudaEvent_t> meeting_ = make_event(cudaEventDisableTiming);
    std::shared_ptr<TeamMemory> teams_;
    std::vector<Owned<cudaEvent_t>> events_;
    std::size_t marks_ = 0;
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
