#pragma once

#include "scene_run.hpp"

namespace cairn::tool {

/// Watches a run for what its scene expects, and for bodies that blow up.
class ExpectationWatch {
public:
    /// The run must outlive the watch.
    explicit ExpectationWatch(const SceneRun& run) : run_(run) {}

    void after_step();
    /// After the last step: a line for each expectation that was not met.
    [[nodiscard]] std::vector<std::string> faults() const;

private:
    struct Gap {
        std::int64_t step = 0;
        std::size_t joint = 0;
        double metres = 0;
    };

    [[nodiscard]] std::string describe(const Gap& gap) const;

    const SceneRun& run_;
    std::optional<Gap> first_gap_;  ///< The widest, in the first step that had one too wide.
    Gap widest_gap_;
};

}  // namespace cairn::tool
