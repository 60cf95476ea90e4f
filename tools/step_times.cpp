#include "step_times.hpp"

#include <algorithm>
#include <numeric>

#include "bench/stopwatch.hpp"

namespace cairn::tool {

void StepTimes::add(double milliseconds, const std::vector<StageTime>& stages) {
    if (startup_steps_left_ > 0) {
        --startup_steps_left_;
        startup_ += milliseconds;
        return;
    }
    timed_.push_back(milliseconds);
    for (const StageTime& stage : stages) {
        const auto total = std::ranges::find(stage_totals_, stage.name, &StageTime::name);
        if (total == stage_totals_.end()) {
            stage_totals_.push_back(stage);
        } else {
            total->milliseconds += stage.milliseconds;
        }
    }
}

double StepTimes::step(World& world, double time_step) {
    const double milliseconds = bench::milliseconds_of([&] { world.step(time_step); });
    add(milliseconds, world.settings().profile ? world.statistics().stages : std::vector<StageTime>());
    return milliseconds;
}

TimeSummary StepTimes::summary() const {
    if (timed_.empty()) return {};
    std::vector<double> sorted = timed_;
    std::ranges::sort(sorted);
    const auto count = static_cast<double>(sorted.size());
    TimeSummary summary{.startup = startup_,
                        .mean = std::accumulate(sorted.begin(), sorted.end(), 0.0) / count,
                        .p99 = sorted[sorted.size() - sorted.size() / 100 - 1],
                        .max = sorted.back(),
                        .stages = stage_totals_};
    for (StageTime& stage : summary.stages) stage.milliseconds /= count;
    return summary;
}

}  // namespace cairn::tool
