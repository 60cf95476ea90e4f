#pragma once

#include <chrono>
#include <cstdint>

namespace cairn::tool {

/// One line on standard error, if that is a terminal. It is wiped when the bar is destroyed.
class ProgressBar {
public:
    explicit ProgressBar(std::int64_t steps);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// Cheap enough to call after every step.
    void show(std::int64_t steps_done);

private:
    using Clock = std::chrono::steady_clock;

    std::int64_t steps_;
    bool on_terminal_;
    Clock::time_point started_ = Clock::now();
    Clock::time_point drawn_ = started_;
};

}  // namespace cairn::tool
