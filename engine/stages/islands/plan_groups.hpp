#pragma once

#include "stages/islands/islands.hpp"

namespace cairn {

/// Numbers the groups, and shares the device's teams among them so that each has about the same work.
struct PlanGroups {
    const Grouping& grouping;
    IslandCounts& counts;

    CAIRN_KERNEL void operator()() const {
        static_assert(kRegimes <= kMaxLargeJobs);
        long long work = 0;
        int spare = grouping.teams;  // after one for each regime's large group, and one for its small groups
        for (int k = 0; k < kRegimes; ++k) {
            const RegimeCounts regime = counts.regimes[k];
            work += work_of(k, regime.large_bodies + regime.small_bodies);
            spare -= int(regime.large_bodies > 0) + int(has_small_groups(regime));
        }
        Cursor at{};
        long long small_work = work;
        for (int k = 0; k < kRegimes; ++k) {
            const RegimeCounts regime = counts.regimes[k];
            counts.regimes[k].first_body = at.body;
            at.body += regime.large_bodies + regime.small_bodies;
            if (regime.large_bodies == 0) continue;
            const int bodies = regime.large_bodies + (has_small_groups(regime) ? 0 : regime.small_bodies);
            const int extra = int(lesser<long long>(work_of(k, bodies) * spare / work, bodies / kLeastTeamBodies));
            counts.regimes[k].large_group = at.group;
            // On a device that has too few teams, all of them take the large groups one after another.
            counts.jobs.large_job_teams[at.group++] =
                spare < 0 ? Range{0, grouping.teams} : Range{at.team, at.team + 1 + extra};
            at.team += spare < 0 ? 0 : 1 + extra;
            small_work -= work_of(k, bodies);
        }
        counts.solved_bodies = at.body;
        counts.jobs.large = at.group;
        counts.jobs.small_job_thread_blocks = {at.team, grouping.teams};
        counts.jobs.count = number_small_groups(at, small_work);
    }

private:
    // A large group gets no more than one extra thread block for this many bodies, since more would be no faster.
    static constexpr int kLeastTeamBodies = 8;
    // Of a substep with refreshed contacts, in ordinary ones.
    static constexpr int kRefreshCost = 16;

    struct Cursor {
        int body, group, team;
    };

    CAIRN_KERNEL static long long work_of(int regime, int bodies) {
        return static_cast<long long>(bodies) * substeps_of_tier(tier_of_regime(regime)) *
               (regime < kTiers ? 1 : kRefreshCost);
    }

    // A few small islands cost less inside a large group than in groups of their own.
    CAIRN_KERNEL static bool has_small_groups(const RegimeCounts& regime) {
        return regime.small_bodies > regime.large_bodies;
    }

    [[nodiscard]] CAIRN_KERNEL int number_small_groups(Cursor at, long long work) const {
        int teams = grouping.teams - at.team;
        for (const RegimeCounts& regime : counts.regimes) teams -= int(has_small_groups(regime));
        // The groups with the most substeps come first, since they take longest and substeps can't run in parallel.
        for (int k = kRegimes - 1; k >= 0; --k) {
            RegimeCounts& regime = counts.regimes[k];
            regime.first_small_group = has_small_groups(regime) ? at.group : kNoGroup;
            if (!has_small_groups(regime)) continue;
            const long long share = work / work_of(k, greater(teams, 1)) + 1;
            const long long links = share * regime.small_links / regime.small_bodies;
            const long long rounds =
                greater((share - 1) / grouping.most_group_bodies, links / grouping.most_group_links) + 1;
            regime.group_bodies = greater(int((share - 1) / rounds + 1), kLeastGroupBodies);
            at.group += divide_up(regime.small_bodies, regime.group_bodies);
        }
        return at.group;
    }
};

}  // namespace cairn
