#include "check/scene_check.hpp"

#include <cairn/error.hpp>

#include "bench/stopwatch.hpp"
#include "check/expectations.hpp"
#include "interruption.hpp"
#include "number_text.hpp"
#include "progress_bar.hpp"
#include "records/comparison.hpp"

namespace cairn::tool {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

/// These two are thrown out of OutputFile::write, so that it keeps the old baseline.
struct Interrupted {};
struct UnmetExpectations {
    Lines faults;
};

void append(Lines& lines, const Lines& more) {
    lines.insert(lines.end(), more.begin(), more.end());
}

/// Calls `visit` before the first step and after each. Returns the expectations that were not met.
Lines run_through(SceneRun& run, const std::function<void()>& visit) {
    ExpectationChecker checker(run);
    const int steps = run.info.steps_left;
    ProgressBar progress(steps);
    visit();
    while (run.info.steps_left > 0) {
        if (interrupted()) throw Interrupted();
        run.step([](World& world, double time_step) { world.step(time_step); });
        checker.after_step();
        visit();
        progress.show(steps - run.info.steps_left);
    }
    return checker.faults();
}

/// The precision of a baseline. Empty if the file is missing or can't be read, since --update must work in both cases.
std::optional<Precision> precision_in(const fs::path& baseline) {
    try {
        return Recording(baseline).info().precision;
    } catch (const Error&) {
        return std::nullopt;
    }
}

SceneRun start_with(Options options, std::optional<Precision> of_baseline) {
    if (of_baseline && !options.precision_given) options.world.precision = *of_baseline;
    return start_run(options);
}

CheckResult update(const fs::path& baseline, const Options& options) {
    SceneRun run = start_with(options, precision_in(baseline));
    const RunInfo info = run.info;
    try {
        OutputFile(baseline).write([&](std::ostream& out) {
            RecordingWriter recording(out, info);
            const Lines faults = run_through(run, [&] {
                recording.add(
                    run.frame(run.info.step == info.step || run.keeps_bodies(info.scene.expect.baseline_every)));
            });
            if (!faults.empty()) throw UnmetExpectations{faults};
            recording.finish();
        });
    } catch (UnmetExpectations& unmet) {
        unmet.faults.emplace_back("the baseline was not written");
        return {.status = Status::Differs, .lines = unmet.faults};
    }
    return {.lines = {"wrote a baseline of " + counted(info.steps_left, "step") + " in " + name_of(info.precision)}};
}

/// The differences in bodies and steps that stop a run from being compared with its baseline. Empty if there are none.
Lines mismatches(const Recording& baseline, const RunInfo& info) {
    Lines lines;
    const std::size_t bodies = baseline.info().scene.bodies.size();
    if (bodies != info.scene.bodies.size()) {
        lines.push_back("the baseline has " + counted(static_cast<int>(bodies), "body", "bodies") +
                        ", and the scene has " + std::to_string(info.scene.bodies.size()));
    }
    if (baseline.first_step() != info.step || baseline.last_step() != info.step + info.steps_left) {
        lines.push_back("the baseline has steps " + std::to_string(baseline.first_step()) + " to " +
                        std::to_string(baseline.last_step()) + ", and the scene has " + std::to_string(info.step) +
                        " to " + std::to_string(info.step + info.steps_left));
    }
    return lines;
}

CheckResult compare(const fs::path& path, const Options& options) {
    if (!exists(path)) {
        SceneRun run = start_run(options);
        Lines lines{"there is no baseline; write one with --update"};
        append(lines, run_through(run, [] {}));
        return {.status = Status::Differs, .lines = lines};
    }
    Recording baseline(path);
    SceneRun run = start_with(options, baseline.info().precision);
    const Scene& scene = run.info.scene;
    Lines lines = mismatches(baseline, run.info);
    const bool same_shape = lines.empty();
    const bool same_bodies = baseline.info().scene.bodies.size() == scene.bodies.size();

    Comparison comparison(scene, options.tolerance ? pose_tolerance(*options.tolerance) : scene.expect.tolerance);
    const Lines faults = run_through(run, [&] {
        const std::int64_t step = run.info.step;
        if (!same_bodies || step < baseline.first_step() || step > baseline.last_step()) return;
        const Frame& expected = baseline.frame(step);
        comparison.add(expected, run.frame(!expected.bodies.empty()));
    });

    if (!comparison.agrees()) append(lines, comparison.disagreement());
    if (!lines.empty()) {
        const Lines changes = changes_between(baseline.info(), run.info);
        append(lines, changes);
        lines.emplace_back(changes.empty() && same_shape
                               ? "the scene and the simulation version are those of the baseline, so the engine's "
                                 "results have changed without a new version"
                               : "if that was meant, run --update");
    }
    append(lines, faults);
    if (!lines.empty()) return {.status = Status::Differs, .lines = lines};
    return {.lines = {comparison.agreement()}};
}

CheckResult check_or_update(const fs::path& scene, Options options) {
    // A bare file name gets "./" in front, so that it can't be taken for the name of a built-in scene.
    options.scene = (scene.has_parent_path() ? scene : "." / scene).string();
    const fs::path baseline = scene.string().append(kBaselineSuffix);
    try {
        return options.update ? update(baseline, options) : compare(baseline, options);
    } catch (const Error& error) {
        const bool bad_input = error.kind() == Error::Kind::BadInput;
        return {.status = bad_input ? Status::BadInput : Status::DeviceFailed, .lines = {error.what()}};
    }
}

}  // namespace

std::optional<CheckResult> check_scene(const fs::path& scene, const Options& options) {
    try {
        CheckResult result;
        const double milliseconds = bench::milliseconds_of([&] { result = check_or_update(scene, options); });
        result.scene = scene.filename().string();
        result.seconds = milliseconds / 1000;
        return result;
    } catch (const Interrupted&) {
        return std::nullopt;
    }
}

}  // namespace cairn::tool
