#pragma once

#include <cairn/body.hpp>
#include <functional>
#include <vector>

namespace cairn::viewer {

/// A recorded run, which is shown in place of stepping.
struct Film {
    int first_step = 0, last_step = 0;
    /// Those of the scene, or none if that step's were not kept.
    std::function<std::vector<BodyState>(int step)> bodies;
};

}  // namespace cairn::viewer
