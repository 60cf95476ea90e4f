#pragma once

#include "scene_run.hpp"

namespace cairn::tool {

/// Checks a run against its scene's Expectations, and for bodies that blow up.
class ExpectationChecker {
public:
    /// The run must outlive the checker.
    explicit ExpectationChecker(const SceneRun& run) : run_(run) {}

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
    std::optional<Gap> first_gap_;  ///< The widest gap of the first step that exceeded max_joint_gap.
    Gap widest_gap_;
};

}  // namespace cairn::tool
