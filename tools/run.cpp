#include <cairn/cairn.hpp>
#include <cairn/output_file.hpp>
#include <cairn/state_file.hpp>
#include <chrono>
#include <iostream>

#include "commands.hpp"
#include "progress_bar.hpp"
#include "run_report.hpp"
#include "scenes/library.hpp"
#include "wording.hpp"

namespace cairn::tool {
namespace {

TimeSummary take_steps(World& world, int steps, double time_step) {
    using Clock = std::chrono::steady_clock;
    StepTimes times(steps);
    ProgressBar progress(steps);
    for (int step = 0; step < steps; ++step) {
        const Clock::time_point start = Clock::now();
        world.step(time_step);
        const std::chrono::duration<double, std::milli> elapsed = Clock::now() - start;
        times.add(elapsed.count(), world.settings().profile ? world.statistics().stages : std::vector<StageTime>());
        progress.show(step + 1);
    }
    return times.summary();
}

}  // namespace

void run_scene(const Options& options) {
    const std::optional<OutputFile> state_file = prepare_output(options, options.state_file);
    const Scene scene =
        jittered(scenes::open(options.scene, options.size, options.import), options.jitter, options.first_world);
    World world(options.world);
    const std::vector<BodyId> bodies = add_scene(world, scene);

    const int steps = options.steps.value_or(scene.steps);
    RunReport report;
    report.times = take_steps(world, steps, scene.time_step);
    report.scene = scene.name;
    report.device = world.device();
    report.precision = world.precision();
    report.bodies = static_cast<int>(scene.bodies.size());
    report.joints = static_cast<int>(scene.joints.size());
    report.steps = steps;
    report.time_step = scene.time_step;
    report.last_step = world.statistics();
    report.hash = world.hash();
    describe_device(report, options.world);

    if (state_file) state_file->write([&](std::ostream& out) { write_states(out, world.states(bodies)); });
    (options.json ? print_json : print_summary)(std::cout, report);
}

}  // namespace cairn::tool
