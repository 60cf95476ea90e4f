// `cairn batch`: shares out the worlds that are missing, and gathers their results.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cairn/input_file.hpp>
#include <cairn/scene_file.hpp>
#include <cairn/version.hpp>
#include <cstring>
#include <iostream>
#include <sstream>
#include <thread>

#include "batch/part_runner.hpp"
#include "commands.hpp"
#include "interruption.hpp"
#include "scene_run.hpp"
#include "wording.hpp"

namespace cairn::tool {
namespace {

using Clock = std::chrono::steady_clock;

/// Stands for all that a world's result depends on, apart from its number.
std::uint64_t job_of(const Options& options, const Scene& scene) {
    std::ostringstream text;
    write_scene(text, without_labels(scene));
    text << kSimulationVersion << ' ' << name_of(options.world.precision) << ' ' << options.world.settings.substeps
         << ' ' << std::hexfloat << options.jitter.metres << ' ' << options.jitter.seed;
    return XXH3_64bits(text.view().data(), text.view().size());
}

/// A message between ranks is a head and then a list, as they lie in memory.
template <class Head, class Item>
std::string packed(const Head& head, std::span<const Item> items) {
    std::string bytes(reinterpret_cast<const char*>(&head), sizeof head);
    return bytes.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

template <class Item, class Head>
std::vector<Item> unpacked(const std::string& bytes, Head& head) {
    std::memcpy(&head, bytes.data(), sizeof head);
    std::vector<Item> items((bytes.size() - sizeof head) / sizeof(Item));
    std::copy(bytes.begin() + sizeof head, bytes.end(), reinterpret_cast<char*>(items.data()));
    return items;
}

/// Every rank calls it, though only the lead knows what is missing.
std::vector<std::uint64_t> share_out(const Team& team, const Options& options, std::uint64_t job,
                                     std::span<const std::uint64_t> missing) {
    std::string message = packed(job, missing);
    team.broadcast(message);
    std::uint64_t job_of_lead = 0;
    const std::vector<std::uint64_t> all = unpacked<std::uint64_t>(message, job_of_lead);
    if (job_of_lead != job) {
        refuse_file(options.scene, "rank " + std::to_string(team.rank()) +
                                       " has a different scene, flags or version of Cairn from rank 0");
    }
    const auto start = [&](int rank) { return all.begin() + (std::ssize(all) * rank + team.size() - 1) / team.size(); };
    return {start(team.rank()), start(team.rank() + 1)};
}

/// A rank sends each part's results as they come, and last of all its effort, with no results.
void help(const Options& options, const Team& team, const Scene& scene, std::uint64_t job) {
    const std::vector<std::uint64_t> share = share_out(team, options, job, {});
    PartRunner runner(options, scene, share, false);
    while (!runner.done() && !interrupted()) {
        const std::vector<WorldResult> results = runner.run_part([] {});
        if (!results.empty()) team.send_to_lead(packed<Effort, WorldResult>({}, results));
    }
    team.send_to_lead(packed<Effort, WorldResult>(runner.effort(), {}));
}

class Lead {
public:
    Lead(const Options& options, const Team& team, const Scene& scene, std::uint64_t job, const InputLog& inputs)
        : options_(options), team_(team), scene_(scene), job_(job), results_(options.worlds), known_(options.worlds) {
        if (auto output = prepare_output(options.results_file, inputs)) file_.emplace(std::move(*output), job);
        if (file_) options.resume ? keep(file_->resume()) : file_->start();
    }

    void run() {
        const Clock::time_point start = Clock::now();
        const std::vector<std::uint64_t> wanted = missing();
        RunReport report = run_share(share_out(team_, options_, job_, wanted));
        while (helpers_done_ < team_.size() - 1) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            listen();
        }
        if (const int left = std::ssize(missing()); left > 0) return give_up(left);
        if (file_) file_->finish(results_);

        const double world_steps = double(wanted.size()) * scene_.steps;
        report.batch = {.worlds = options_.worlds,
                        .first = options_.first_world,
                        .worlds_run = static_cast<int>(wanted.size()),
                        .failed = failed(),
                        .parts = effort_.parts,
                        .ranks = team_.size(),
                        .world_steps_per_second = world_steps > 0 ? world_steps / effort_.step_seconds : 0,
                        .seconds = std::chrono::duration<double>(Clock::now() - start).count()};
        report.last_step.memory_bytes = effort_.memory_bytes;
        report.hash = hash_of_all();
        warn_of(report.batch->failed);
        (options_.json ? print_json : print_summary)(std::cout, report);
    }

private:
    RunReport run_share(const std::vector<std::uint64_t>& share) {
        PartRunner runner(options_, scene_, share, true);
        while (!runner.done() && !interrupted()) add(runner.run_part([this] { listen(); }));
        add(runner.effort());
        RunReport report;
        describe_scene(report, scene_);
        report.steps = scene_.steps;
        runner.describe(report);
        return report;
    }

    void listen() {
        while (const std::optional<std::string> message = team_.receive()) {
            Effort effort;
            const std::vector<WorldResult> results = unpacked<WorldResult>(*message, effort);
            add(results);
            add(effort);
            helpers_done_ += results.empty() ? 1 : 0;
        }
    }

    void add(const Effort& effort) {
        effort_ = {effort_.parts + effort.parts, std::max(effort_.step_seconds, effort.step_seconds),
                   std::max(effort_.memory_bytes, effort.memory_bytes)};
    }

    void add(const std::vector<WorldResult>& results) {
        if (file_) file_->add_to_journal(results);
        keep(results);
    }

    void keep(const std::vector<WorldResult>& results) {
        for (const WorldResult& result : results) {
            const std::uint64_t place = result.world - options_.first_world;
            if (place >= results_.size()) {
                refuse_file(*options_.results_file, "world " + std::to_string(result.world) +
                                                        " is among these results, and would be lost; widen --first and "
                                                        "--worlds to take it in, or name another file");
            }
            results_[place] = result;
            known_[place] = true;
        }
    }

    [[nodiscard]] std::vector<std::uint64_t> missing() const {
        std::vector<std::uint64_t> worlds;
        for (std::size_t place = 0; place < known_.size(); ++place) {
            if (!known_[place]) worlds.push_back(options_.first_world + place);
        }
        return worlds;
    }

    [[nodiscard]] std::vector<std::uint64_t> failed() const {
        std::vector<std::uint64_t> worlds;
        for (const WorldResult& result : results_) {
            if (result.failed) worlds.push_back(result.world);
        }
        return worlds;
    }

    [[nodiscard]] std::uint64_t hash_of_all() const {
        std::vector<std::uint64_t> hashes(results_.size());
        std::ranges::transform(results_, hashes.begin(), &WorldResult::hash);
        return XXH3_64bits(hashes.data(), std::span(hashes).size_bytes());
    }

    static void warn_of(const std::vector<std::uint64_t>& failed) {
        warn_of_blow_ups(failed.size(), [&](std::size_t i) {
            return "world " + std::to_string(failed[i]) + " blew up, and a body of it was frozen";
        });
    }

    void give_up(int left) const {
        const std::string message = "interrupted with " + counted(left, "world") + " to go" +
                                    (file_ && file_->can_resume() ? "; add --resume to run only those" : "");
        // If it was another rank that got the signal, this one has none to die of.
        if (!interrupted()) throw std::runtime_error(message);
        std::cerr << "cairn: " << message << '\n';
    }

    const Options& options_;
    const Team& team_;
    const Scene& scene_;
    std::uint64_t job_;
    std::optional<ResultsFile> file_;
    std::vector<WorldResult> results_;
    std::vector<bool> known_;
    Effort effort_;
    int helpers_done_ = 0;
};

}  // namespace

void run_batch(Options options, const Team& team) {
    InputLog inputs;
    Scene scene = open_scene(options);
    scene.steps = options.steps.value_or(scene.steps);
    const std::uint64_t job = job_of(options, scene);
    catch_interruptions();
    team.rank() == 0 ? Lead(options, team, scene, job, inputs).run() : help(options, team, scene, job);
}

}  // namespace cairn::tool
