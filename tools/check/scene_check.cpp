#include "check/scene_check.hpp"

#include <cairn/error.hpp>

#include "bench/stopwatch.hpp"
#include "check/expectations.hpp"
#include "interruption.hpp"
#include "progress_bar.hpp"
#include "records/comparison.hpp"
#include "wording.hpp"

namespace cairn::tool {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

/// Thrown to leave a baseline unwritten.
struct Interrupted {};
struct Unmet {
    Lines faults;
};

void append(Lines& lines, const Lines& more) {
    lines.insert(lines.end(), more.begin(), more.end());
}

/// Calls `visit` before the first step and after each. Returns the expectations that were not met.
Lines run_through(SceneRun& run, const std::function<void()>& visit) {
    ExpectationWatch watch(run);
    const int steps = run.origin.steps_left;
    ProgressBar progress(steps);
    visit();
    while (run.origin.steps_left > 0) {
        if (interrupted()) throw Interrupted();
        run.step([](World& world, double time_step) { world.step(time_step); });
        watch.after_step();
        visit();
        progress.show(steps - run.origin.steps_left);
    }
    return watch.faults();
}

/// Empty if it is missing or can't be read, since --update is the way out of both.
std::optional<Precision> precision_in(const fs::path& baseline) {
    try {
        return Recording(baseline).origin().precision;
    } catch (const Error&) {
        return std::nullopt;
    }
}

SceneRun start_with(Options options, std::optional<Precision> of_baseline) {
    if (of_baseline && !options.precision_given) options.world.precision = *of_baseline;
    return start_run(options);
}

Verdict update(const fs::path& baseline, const Options& options) {
    SceneRun run = start_with(options, precision_in(baseline));
    const Origin origin = run.origin;
    try {
        OutputFile(baseline).write([&](std::ostream& out) {
            RecordingWriter recording(out, origin);
            const Lines faults = run_through(run, [&] {
                recording.add(
                    run.frame(run.origin.step == origin.step || run.keeps_bodies(origin.scene.expect.baseline_every)));
            });
            if (!faults.empty()) throw Unmet{faults};
            recording.finish();
        });
    } catch (Unmet& unmet) {
        unmet.faults.emplace_back("the baseline was not written");
        return {.status = Status::Differs, .lines = unmet.faults};
    }
    return {
        .lines = {"wrote a baseline of " + counted(origin.steps_left, "step") + " in " + name_of(origin.precision)}};
}

/// Why the baseline can't be held against the run step for step, if it can't.
Lines mismatches(const Recording& baseline, const Origin& origin) {
    Lines lines;
    const std::size_t bodies = baseline.origin().scene.bodies.size();
    if (bodies != origin.scene.bodies.size()) {
        lines.push_back("the baseline has " + counted(static_cast<int>(bodies), "body", "bodies") +
                        ", and the scene has " + std::to_string(origin.scene.bodies.size()));
    }
    if (baseline.first_step() != origin.step || baseline.last_step() != origin.step + origin.steps_left) {
        lines.push_back("the baseline has steps " + std::to_string(baseline.first_step()) + " to " +
                        std::to_string(baseline.last_step()) + ", and the scene has " + std::to_string(origin.step) +
                        " to " + std::to_string(origin.step + origin.steps_left));
    }
    return lines;
}

Verdict compare(const fs::path& path, const Options& options) {
    if (!exists(path)) {
        SceneRun run = start_run(options);
        Lines lines{"there is no baseline; write one with --update"};
        append(lines, run_through(run, [] {}));
        return {.status = Status::Differs, .lines = lines};
    }
    Recording baseline(path);
    SceneRun run = start_with(options, baseline.origin().precision);
    const Scene& scene = run.origin.scene;
    Lines lines = mismatches(baseline, run.origin);
    const bool same_shape = lines.empty();
    const bool same_bodies = baseline.origin().scene.bodies.size() == scene.bodies.size();

    Comparison comparison(scene, options.tolerance ? pose_tolerance(*options.tolerance) : scene.expect.tolerance);
    const Lines faults = run_through(run, [&] {
        const std::int64_t step = run.origin.step;
        if (!same_bodies || step < baseline.first_step() || step > baseline.last_step()) return;
        const Frame& expected = baseline.frame(step);
        comparison.add(expected, run.frame(!expected.bodies.empty()));
    });

    if (!comparison.agrees()) append(lines, comparison.disagreement());
    if (!lines.empty()) {
        const Lines changes = changes_between(baseline.origin(), run.origin);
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

Verdict judge(const fs::path& scene, Options options) {
    // With a folder in front, a file can't be taken for a built-in scene.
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

std::optional<Verdict> check_scene(const fs::path& scene, const Options& options) {
    try {
        Verdict verdict;
        const double milliseconds = bench::milliseconds_of([&] { verdict = judge(scene, options); });
        verdict.scene = scene.filename().string();
        verdict.seconds = milliseconds / 1000;
        return verdict;
    } catch (const Interrupted&) {
        return std::nullopt;
    }
}

}  // namespace cairn::tool
