#pragma once

#include "compute/launch.hpp"
#include "dynamics/substep.hpp"
#include "lcp/sor.hpp"

namespace cairn {

/// Runs Program{view, group}(team) for the large groups in turn, or for a small team's own groups.
template <class Real, class Program>
struct EachGroup {
    static constexpr int kThreads = kTeamThreads<Program>;

    StepView<Real> view;
    bool large;

    CAIRN_KERNEL void operator()(Team& team) const {
        const int large_groups = view.counts->islands.large_groups;
        const int end = large ? large_groups : view.counts->graph.groups;
        for (int group = large ? 0 : large_groups + team.index(); group < end; group += team.count()) {
            if (view.islands.plans[group].bodies > 0) Program{view, group}(team);
        }
    }
};

template <class Program, class Real>
void run_on_groups(Device& device, const StepView<Real>& view) {
    const int teams = std::min(view.room.groups, view.small_teams + view.room.bodies / view.most_group_bodies);
    run_each(device, teams, EachGroup<Real, Program>{view, false});
    run(device, view.room.joints + view.room.manifolds, EachGroup<Real, Program>{view, true});
}

template <class Real>
CAIRN_KERNEL SweepSetting<Real> sweep_setting(Substep<Real> substep, bool soft, int taken, int only = 0) {
    return {soft,
            taken == substep.count,
            only,
            1 / substep.h,
            Real(taken) * substep.h,
            Real(kMaxPushSpeed),
            substep.contact(),
            substep.ground(),
            substep.joint()};
}

}  // namespace cairn
