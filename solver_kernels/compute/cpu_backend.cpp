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
    Recording record(std::function<void()> work) override { return work; }
    void mark_time() override { marks_.push_back(std::chrono::steady_clock::now()); }

    std::vector<double> take_times() override {
        std::vector<double> times;
        for (std::size_t i = 1; i < marks_.size(); ++i) {
            times.push_back(std::chrono::duration<double, std::milli>(marks_[i] - marks_[i - 1]).count());
        }
        marks_.clear();
        return times;
    }

private:
    std::vector<std::chrono::steady_clock::time_point> marks_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() {
    return std::make_unique<CpuBackend>();
}

}  // namespace cairn
