#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace cairn {

/// The bodies that took one count of substeps.
struct SubstepGroup {
    int substeps = 0;
    int bodies = 0;
};

struct StageTime {
    std::string name;
    double milliseconds = 0;
};

/// What the last step did.
struct Statistics {
    int bodies = 0;
    int awake_bodies = 0;  ///< Dynamic bodies that were not asleep.
    int joints = 0;
    int pairs = 0;     ///< Whose bounds overlap.
    int contacts = 0;  ///< Pairs that touch, or are about to. Those of one patch count once.
    int colours = 0;
    int hubs = 0;                        ///< Bodies with too many constraints to colour.
    std::vector<SubstepGroup> substeps;  ///< In rising order. Empty groups are left out.
    int regrowths = 0;                   ///< How often, since the world was made, a step grew a buffer and was redone.
    std::size_t memory_bytes = 0;        ///< The peak so far, on the device that steps.
    std::vector<StageTime> stages;       ///< In the order that they ran. Empty unless Settings::profile is set.
    /// Those that the step spent any time on: the awake, the moving, the newly edited, and a few sleepers.
    int visited_bodies = 0;
};

}  // namespace cairn
