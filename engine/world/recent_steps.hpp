// A contact's stiffness is tied to the substep. If it rose as suddenly as a step can shorten, a stack would spring out
// of the give that it had under the longer step. So contacts keep the stiffness of the longest recent step.
#pragma once

#include <algorithm>

namespace cairn {

/// In seconds.
struct RecentSteps {
    double longest = 0;
    double since = 0;  // a step was that long

    [[nodiscard]] RecentSteps after(double time_step) const {
        const double kept = std::min(kLongestKept, longest) / (since > kHold ? 1 + time_step / kFade : 1);
        return time_step >= kept ? RecentSteps{time_step, 0} : RecentSteps{kept, since + time_step};
    }

private:
    // A step counts in full for the first of these times, which spans a game's hitches, and then fades with the second.
    static constexpr double kHold = 2, kFade = 0.5;
    static constexpr double kLongestKept = 1.0 / 30;  // one long pause must not leave contacts soft
};

}  // namespace cairn
