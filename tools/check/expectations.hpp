#pragma once

#include "scene_run.hpp"

namespace cairn::tool {

/// Checks a run against its scene's Expectations, and for bodies that blow up.
class ExpectationChecker {
public:
    /// Make it before the first step. The run must outlive the checker.
    explicit ExpectationChecker(const SceneRun& run);

    void after_step();
    /// After the last step: a line for each expectation that was not met.
    [[nodiscard]] std::vector<std::string> faults() const;

private:
    struct Reading {
        double value = 0;
        std::int64_t step = 0;
        std::size_t joint = 0;  ///< Only for a gap.
    };

    /// Follows a quantity that must stay within a bound after every step.
    struct Watch {
        double bound = kUnlimited;
        std::optional<Reading> first_excess{};
        Reading highest{};

        /// Takes the highest reading of a step.
        void add(const Reading& reading);
    };

    [[nodiscard]] Reading widest_gap() const;

    const SceneRun& run_;
    Watch gap_, energy_gain_;
    double start_energy_ = 0;
};

}  // namespace cairn::tool
