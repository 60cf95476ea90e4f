#pragma once

#include "compute/launch.hpp"
#include "dynamics/solve_block.hpp"
#include "dynamics/substep.hpp"

namespace cairn {

template <class Real, class Program>
struct GroupJob {
    static constexpr int kThreads = kTeamThreads<Program>;

    StepView<Real> view;

    CAIRN_KERNEL void operator()(Team& team, int group) const {
        if (view.islands.plans[group].bodies > 0) Program{view, group}(team);
    }
};

/// Runs Program{view, group}(team) for each group.
template <class Program, class Real>
void run_on_groups(Device& device, const StepView<Real>& view) {
    run_jobs(device, &view.counts->islands.jobs, GroupJob<Real, Program>{view});
}

template <class Real>
CAIRN_KERNEL SweepSetting<Real> sweep_setting(Substep<Real> substep, bool soft, int taken, int only = 0) {
    return {soft,
            taken == substep.count,
            only,
            substep.h,
            1 / substep.h,
            Real(taken) * substep.h,
            Real(kMaxPushSpeed),
            substep.contact(),
            substep.ground(),
            substep.joint()};
}

}  // namespace cairn
