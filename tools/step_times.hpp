#pragma once

#include <cairn/world.hpp>
#include <vector>

namespace cairn::tool {

/// In milliseconds. All but `startup` are of the timed steps, and 0 if there were none.
struct TimeSummary {
    double startup = 0;  ///< The total of the first few steps, which the rest leave out.
    double mean = 0;
    double p99 = 0;  ///< The least time that 99% of the steps kept within.
    double max = 0;
    std::vector<StageTime> stages;  ///< Means, in the order that the stages first ran.
};

/// Collects the times of a run's steps. The first few pay for uploads and allocations, so a run that has more steps
/// than those counts them apart.
class StepTimes {
public:
    static constexpr int kStartupSteps = 5;

    explicit StepTimes(int steps) : startup_steps_left_(steps > kStartupSteps ? kStartupSteps : 0) {}

    void add(double milliseconds, const std::vector<StageTime>& stages = {});
    /// Takes a step, and adds and returns its time.
    double step(World& world, double time_step);
    [[nodiscard]] TimeSummary summary() const;

private:
    int startup_steps_left_;
    double startup_ = 0;
    std::vector<double> timed_;
    std::vector<StageTime> stage_totals_;
};

}  // namespace cairn::tool
