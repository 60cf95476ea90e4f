#include "run_report.hpp"

#include <iomanip>
#include <nlohmann/json.hpp>

#include "command_line.hpp"
#include "wording.hpp"

namespace cairn::tool {
namespace {

std::string milliseconds(double time) {
    return with_decimals(time, 3) + " ms";
}

std::string describe_times(const TimeSummary& times) {
    return milliseconds(times.mean) + " mean, " + milliseconds(times.p99) + " p99, " + milliseconds(times.max) + " max";
}

std::string describe_counts(const Statistics& step) {
    return counted(step.awake_bodies, "body", "bodies") + " awake, " + counted(step.pairs, "pair") + ", " +
           counted(step.contacts, "contact") + ", " + counted(step.colours, "colour") + ", " +
           counted(step.hubs, "hub");
}

std::string describe_substeps(const std::vector<SubstepGroup>& groups) {
    std::string text;
    for (const SubstepGroup& group : groups) {
        if (!text.empty()) text += ", ";
        text += std::to_string(group.substeps) + " for " + counted(group.bodies, "body", "bodies");
    }
    return text;
}

void add_batch_fields(nlohmann::ordered_json& line, const BatchReport& batch) {
    line["worlds"] = batch.worlds;
    line["first"] = batch.first;
    line["worlds_run"] = batch.worlds_run;
    line["failed_worlds"] = batch.failed;
    line["parts"] = batch.parts;
    line["ranks"] = batch.ranks;
    line["world_steps_per_second"] = batch.world_steps_per_second;
    line["seconds"] = batch.seconds;
}

void print_stages(std::ostream& out, const TimeSummary& times) {
    out << '\n'
        << std::left << std::setw(28) << "stage" << std::right << std::setw(12) << "mean"
        << "   share\n";
    for (const StageTime& stage : times.stages) {
        out << std::left << std::setw(28) << stage.name << std::right << std::setw(12)
            << milliseconds(stage.milliseconds) << std::setw(7)
            << with_decimals(100 * stage.milliseconds / times.mean, 1) << "%\n";
    }
}

}  // namespace

void describe_device(RunReport& report, const WorldDef& asked) {
    const DeviceReport devices = find_devices();
    if (report.device == DeviceKind::Cuda) {
        report.device_name = devices.gpus.front().name;
    } else {
        report.device_name = counted(asked.threads > 0 ? asked.threads : devices.cpu_threads, "thread");
        if (asked.device == DeviceKind::Auto) report.gpu_problem = devices.gpu_problem;
    }
}

void describe_scene(RunReport& report, const Scene& scene) {
    report.scene = scene.name;
    report.bodies = static_cast<int>(scene.bodies.size());
    report.joints = static_cast<int>(scene.joints.size());
    report.time_step = scene.time_step;
}

void print_summary(std::ostream& out, const RunReport& report) {
    const auto row = [&](const char* label, const std::string& text) {
        if (!text.empty()) out << std::left << std::setw(11) << label << text << '\n';
    };
    const Statistics& last = report.last_step;
    row("scene",
        report.scene + ": " + counted(report.bodies, "body", "bodies") + ", " + counted(report.joints, "joint"));
    row("device", name_of(report.device) + " (" + report.device_name + "), " + name_of(report.precision));
    row("no GPU", report.gpu_problem);
    row("simulated", with_decimals(report.steps * report.time_step, 2) + " s in " + counted(report.steps, "step") +
                         (report.first_step > 0 ? ", from step " + std::to_string(report.first_step) : ""));
    if (const std::optional<BatchReport>& batch = report.batch) {
        row("worlds", std::to_string(batch->worlds) + " from number " + std::to_string(batch->first) + "; " +
                          std::to_string(batch->worlds_run) + " run in " + counted(batch->parts, "part") + " on " +
                          counted(batch->ranks, "rank") + ", " + std::to_string(batch->failed.size()) + " failed");
        row("speed", with_decimals(batch->world_steps_per_second, 0) + " world steps a second, " +
                         with_decimals(batch->seconds, 2) + " s in all");
    }
    if (report.times.startup > 0) {
        row("startup",
            milliseconds(report.times.startup) + " for the first " + counted(StepTimes::kStartupSteps, "step"));
    }
    if (report.times.max > 0) {
        row("step time", describe_times(report.times));
        row("last step", describe_counts(last));
        row("substeps", describe_substeps(last.substeps));
    }
    row("memory", memory_size(last.memory_bytes) + " at the peak, " + counted(last.regrowths, "regrowth"));
    row("hash", hash_text(report.hash));
    if (!report.times.stages.empty()) print_stages(out, report.times);
}

void print_json(std::ostream& out, const RunReport& report) {
    using Json = nlohmann::ordered_json;
    const Statistics& last = report.last_step;
    Json substeps = Json::array();
    for (const SubstepGroup& group : last.substeps) {
        substeps.push_back({{"substeps", group.substeps}, {"bodies", group.bodies}});
    }
    Json line = {
        {"scene", report.scene},
        {"device", name_of(report.device)},
        {"device_name", report.device_name},
        {"precision", name_of(report.precision)},
        {"bodies", report.bodies},
        {"joints", report.joints},
        {"steps", report.steps},
        {"first_step", report.first_step},
        {"hash", hash_text(report.hash)},
        {"mean_ms", report.times.mean},
        {"p99_ms", report.times.p99},
        {"max_ms", report.times.max},
        {"startup_ms", report.times.startup},
        {"memory_bytes", last.memory_bytes},
        {"regrowths", last.regrowths},
        {"last_step",
         {{"awake_bodies", last.awake_bodies},
          {"pairs", last.pairs},
          {"contacts", last.contacts},
          {"colours", last.colours},
          {"hubs", last.hubs},
          {"substep_groups", substeps}}},
    };
    if (report.batch) add_batch_fields(line, *report.batch);
    if (!report.batch) line["frozen_bodies"] = report.frozen_bodies;
    if (!report.gpu_problem.empty()) line["gpu_problem"] = report.gpu_problem;
    for (const StageTime& stage : report.times.stages) {
        line["stages"].push_back({{"name", stage.name}, {"mean_ms", stage.milliseconds}});
    }
    // A scene may be named after its file, and a file's name need not be UTF-8.
    out << line.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace cairn::tool
