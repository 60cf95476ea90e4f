// The Backend of the CPU, where device memory is host memory and every call finishes before it returns.
#include <chrono>
#include <cstring>
#include <new>

#include "compute/backend.hpp"

namespace cairn {
namespace {

constexpr std::align_val_t kCacheLine{64};

class CpuBackend final : public Backend {
public:
    void* allocate(std::size_t bytes) override { return ::operator new(bytes, kCacheLine, std::nothrow); }
    void release(void* memory) noexcept override { ::operator delete(memory, kCacheLine); }
    void fill(void* memory, unsigned char value, std::size_t bytes) override { std::memset(memory, value, bytes); }
    void start_copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
    void finish() override {}
    LaunchGraph record(std::function<void()> work) override { return work; }
    void reserve_marks(int last) override { marks_.resize(last + 1); }
    void mark_time(int mark) override { marks_.at(mark) = std::chrono::steady_clock::now(); }

    double milliseconds_after(int mark) override {
        return std::chrono::duration<double, std::milli>(marks_[mark + 1] - marks_[mark]).count();
    }

private:
    std::vector<std::chrono::steady_clock::time_point> marks_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() {
    return std::make_unique<CpuBackend>();
}

}  // namespace cairn
