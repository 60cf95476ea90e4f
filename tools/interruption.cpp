#include "interruption.hpp"

#include <atomic>
#include <csignal>
#include <ctime>

namespace cairn::tool {
namespace {

/// A second signal within this time is ignored. Launchers such as `timeout` send each signal twice, to the process and
/// to its group.
constexpr std::time_t kRepeatDelaySeconds = 2;

std::atomic<int> caught = 0;
std::atomic<std::time_t> caught_at = 0;

void on_signal(int signal) {
    const std::time_t now = std::time(nullptr);
    if (caught == 0) {
        caught_at = now;
        caught = signal;
    } else if (now - caught_at >= kRepeatDelaySeconds) {
        end_if_interrupted();
    }
}

}  // namespace

void catch_interruptions() {
    struct sigaction action {};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool interrupted() {
    return caught != 0;
}

void end_if_interrupted() {
    if (!interrupted()) return;
    std::signal(caught, SIG_DFL);
    std::raise(caught);
}

}  // namespace cairn::tool
