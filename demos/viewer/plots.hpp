#pragma once

#include <deque>

#include "viewer/frame.hpp"

namespace cairn::viewer {

/// The times, counts and energy of the last steps that were shown.
class Plots {
public:
    /// Going back in time forgets what came after.
    void add(const Frame& frame);
    void clear() { samples_.clear(); }
    void draw() const;

private:
    struct Sample {
        int step;
        double seconds;       ///< Of the world's time.
        double milliseconds;  ///< That the step took.
        Statistics statistics;
        std::optional<Energy> energy;
    };

    void draw_times() const;

    std::deque<Sample> samples_;
};

}  // namespace cairn::viewer
