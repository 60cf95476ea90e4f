#pragma once

#include <cairn/scene.hpp>
#include <ostream>
#include <string>

#include "energy.hpp"
#include "step_times.hpp"

namespace cairn::tool {

struct BatchReport {
    int worlds = 0;
    std::uint64_t first = 0;
    int worlds_run = 0;  ///< Fewer than `worlds` after --resume.
    std::vector<std::uint64_t> failed;
    int parts = 0;
    int ranks = 1;
    double world_steps_per_second = 0;  ///< Over the time that the slowest rank spent in steps.
    double seconds = 0;                 ///< Wall time, including the building of the worlds.
};

/// What `cairn run` or `cairn batch` found.
struct RunReport {
    std::string scene;
    DeviceKind device = DeviceKind::Cpu;
    std::string device_name;  ///< The GPU's model, or the count of CPU threads.
    std::string gpu_problem;  ///< Why `auto` took the CPU. Empty in any other case.
    Precision precision = Precision::Float;
    int bodies = 0;
    int joints = 0;
    int steps = 0;
    std::int64_t first_step = 0;  ///< The steps taken before this run, if it resumed a snapshot.
    double time_step = 0;
    std::uint64_t hash = 0;
    TimeSummary times;
    Statistics last_step;
    std::vector<std::size_t> frozen_bodies;  ///< A batch lists its failed worlds instead.
    Energy start_energy, end_energy;         ///< Not for a batch.
    std::optional<BatchReport> batch;
};

void describe_scene(RunReport& report, const Scene& scene);
/// Fills in `device_name` and `gpu_problem`. `report.device` must already be set.
void describe_device(RunReport& report, const WorldDef& asked);

void print_summary(std::ostream& out, const RunReport& report);
void print_json(std::ostream& out, const RunReport& report);

}  // namespace cairn::tool
