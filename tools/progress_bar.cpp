#include "progress_bar.hpp"

#include <unistd.h>

#include <cstdio>
#include <string>

namespace cairn::tool {
namespace {

constexpr std::chrono::milliseconds kRedrawInterval{100};
constexpr int kWidth = 30;
constexpr const char* kWipeLine = "\r\033[K";

}  // namespace

ProgressBar::ProgressBar(std::int64_t steps) : steps_(steps), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (drawn_ != started_) std::fputs(kWipeLine, stderr);
}

void ProgressBar::show(std::int64_t steps_done) {
    if (!on_terminal_ || Clock::now() - drawn_ < kRedrawInterval) return;
    drawn_ = Clock::now();
    const double share = static_cast<double>(steps_done) / steps_;
    const double seconds_left = std::chrono::duration<double>(drawn_ - started_).count() * (1 - share) / share;
    const std::string filled(static_cast<std::size_t>(share * kWidth), '#');
    std::fprintf(stderr, "%s[%-*s] %.0f%%, %.0f s left", kWipeLine, kWidth, filled.c_str(), 100 * share, seconds_left);
}

}  // namespace cairn::tool
