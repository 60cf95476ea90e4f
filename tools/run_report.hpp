#pragma once

#include <cairn/world.hpp>
#include <ostream>
#include <string>

#include "step_times.hpp"

namespace cairn::tool {

/// What `cairn run` found.
struct RunReport {
    std::string scene;
    DeviceKind device = DeviceKind::Cpu;
    std::string device_name;  ///< The GPU's model, or the count of CPU threads.
    std::string gpu_problem;  ///< Why `auto` took the CPU. Empty in any other case.
    Precision precision = Precision::Float;
    int bodies = 0;
    int joints = 0;
    int steps = 0;
    double time_step = 0;
    std::uint64_t hash = 0;
    TimeSummary times;
    Statistics last_step;
};

void print_summary(std::ostream& out, const RunReport& report);
void print_json(std::ostream& out, const RunReport& report);

}  // namespace cairn::tool
