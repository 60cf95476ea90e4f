#pragma once

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "cairn/device.hpp"

namespace cairn {

/// The scheduler that a world uses when it is given none. A step makes hundreds of short runs, so workers spin for a
/// moment before they sleep. The caller works too, and never waits for a worker that holds no task.
class ThreadPool final : public Scheduler {
public:
    explicit ThreadPool(int threads);
    ~ThreadPool() override;

    [[nodiscard]] int thread_count() const override { return static_cast<int>(workers_.size()) + 1; }
    void run(int count, const std::function<void(int)>& task) override;

private:
    void work();
    void take_tasks();
    void stop();

    alignas(64) std::atomic<int> unclaimed_{0};
    alignas(64) std::atomic<int> unfinished_{0};
    alignas(64) std::atomic<std::uint32_t> runs_{0};
    std::atomic<bool> stopping_{false};
    const std::function<void(int)>* task_ = nullptr;
    int count_ = 0;
    std::vector<std::thread> workers_;
};

}  // namespace cairn
