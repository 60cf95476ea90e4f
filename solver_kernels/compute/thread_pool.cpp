// The thread pool's loops. Threads claim tasks by counting down one atomic, with no lock and no queue.
#include "compute/thread_pool.hpp"

#include <string>
#include <system_error>

#include "cairn/error.hpp"

namespace cairn {
namespace {

constexpr int kSpinsBeforeYield = 2000;
constexpr int kSpinsBeforeSleep = 2400;

void pause(int spins) {
    if (spins >= kSpinsBeforeYield) return std::this_thread::yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

}  // namespace

ThreadPool::ThreadPool(int threads) {
    try {
        for (int i = 1; i < threads; ++i) workers_.emplace_back([this] { work(); });
    } catch (const std::system_error& error) {
        stop();
        throw Error(Error::Kind::Device, "can't start " + std::to_string(threads) + " threads: " + error.what());
    } catch (...) {
        stop();
        throw;
    }
}

ThreadPool::~ThreadPool() {
    stop();
}

void ThreadPool::stop() {
    stopping_ = true;
    ++runs_;
    runs_.notify_all();
    for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run(int count, const std::function<void(int)>& task) {
    task_ = &task;
    count_ = count;
    unfinished_ = count;
    unclaimed_ = count;
    ++runs_;
    runs_.notify_all();
    take_tasks();
    for (int spins = 0; unfinished_ > 0; spins += spins < kSpinsBeforeYield) pause(spins);
}

// run() can't return while a claimed task is unfinished, so `task_` and `count_` don't change under a thread that has
// claimed one.
void ThreadPool::take_tasks() {
    int finished = 0;
    for (int left = unclaimed_--; left > 0; left = unclaimed_--, ++finished) (*task_)(count_ - left);
    if (finished > 0) unfinished_ -= finished;
}

void ThreadPool::work() {
    for (std::uint32_t seen = 0; !stopping_; take_tasks()) {
        for (int spins = 0; runs_ == seen && spins < kSpinsBeforeSleep; ++spins) pause(spins);
        runs_.wait(seen);
        seen = runs_;
    }
}

}  // namespace cairn
