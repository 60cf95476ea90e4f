// `cairn diff`.
#include <iostream>

#include "commands.hpp"
#include "records/comparison.hpp"

namespace cairn::tool {
namespace {

std::string range_of(std::int64_t first, std::int64_t last) {
    return "steps " + std::to_string(first) + " to " + std::to_string(last);
}

/// Prints what it finds, and returns whether they agree.
bool compare(Recording& first, Recording& second, const Options& options) {
    const Scene& scene = first.info().scene;
    if (const std::size_t others = second.info().scene.bodies.size(); scene.bodies.size() != others) {
        std::cout << "the counts of bodies differ: " << scene.bodies.size() << " and " << others << '\n';
        return false;
    }
    const std::int64_t start = std::max(first.first_step(), second.first_step());
    const std::int64_t end = std::min(first.last_step(), second.last_step());
    const bool same_steps = first.first_step() == second.first_step() && first.last_step() == second.last_step();
    if (!same_steps) {
        std::cout << "the first has " << range_of(first.first_step(), first.last_step()) << ", and the second "
                  << range_of(second.first_step(), second.last_step()) << '\n';
    }
    Comparison comparison(scene, options.tolerance ? std::optional(pose_tolerance(*options.tolerance)) : std::nullopt);
    for (std::int64_t step = start; step <= end; ++step) comparison.add(first.frame(step), second.frame(step));

    if (start > end || (options.tolerance && !scene.bodies.empty() && !comparison.has_compared_bodies())) {
        std::cout << "there is no step at which both have their bodies\n";
        return false;
    }
    if (!comparison.agrees()) {
        for (const std::string& line : comparison.disagreement()) std::cout << line << '\n';
        return false;
    }
    std::cout << range_of(start, end) << ": " << comparison.agreement() << '\n';
    return same_steps || options.shared_steps;
}

}  // namespace

Status diff_recordings(const Options& options) {
    Recording first(options.input);
    Recording second(options.other_input);
    if (compare(first, second, options)) return Status::Done;
    for (const std::string& change : changes_between(first.info(), second.info())) std::cout << change << '\n';
    return Status::Differs;
}

}  // namespace cairn::tool
