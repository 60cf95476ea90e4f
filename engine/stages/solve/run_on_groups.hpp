#pragma once

#include "compute/launch.hpp"

namespace cairn {

/// The most threads in a thread block that still leaves each the registers for a block's rows.
template <class Real>
inline constexpr int kSolverThreads = sizeof(Real) == 4 ? 384 : 256;

template <class Program, class View>
struct GroupJob {
    static constexpr int kThreads = kTeamThreads<Program>;

    View view;

    CAIRN_KERNEL void operator()(Team& team, int group) const {
        if (!view.will_retry() && view.islands.plans[group].bodies > 0) Program{view, group}(team);
    }
};

/// Runs Program{view, group}(team) for each group of awake islands, with the team that the island stage gave it.
template <class Program, class View>
void run_on_groups(Device& device, const View& view) {
    run_jobs(device, &view.islands.counts->jobs, GroupJob<Program, View>{view});
}

}  // namespace cairn
