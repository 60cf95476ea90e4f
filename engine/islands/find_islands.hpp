#pragma once

#include "islands/plan_groups.hpp"
#include "islands/substep_choice.hpp"
#include "islands/union_find.hpp"
#include "lcp/colouring.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// Finds the islands afresh, sums what each carries, and sorts the bodies of those that are awake into groups.
template <class Real>
struct FindIslands {
    // Its threads mostly wait for loads, and a larger block makes a barrier no slower.
    static constexpr int kThreads = 1024;

    StepView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        if (view.counts->overflowed) return;
        const int bodies = view.setting->bodies;
        const int constraints = view.counts->graph.constraints;
        team.for_each(greater(bodies, view.room.groups), [&](int i) {
            if (i < bodies) clear(i);
            if (i < view.room.groups) Zero<GroupPlan>{view.islands.plans}(i);
        });
        team.for_each(constraints, [&](int i) { connect(view.problem.graph.constraints[i]); });
        team.for_each(bodies, [&](int body) { find_root(body); });
        team.for_each(greater(bodies, constraints), [&](int i) {
            if (i < bodies) count_body(i);
            if (i < constraints) find_extremes(i);
        });
        team.for_each(constraints, [&](int i) { sum_load(i); });
        team.for_each(bodies, [&](int body) { decide(body); });
        if (view.counts->overflowed) return;
        team.once([&] { number_groups(); });
        team.start(0, bodies, [&](int body) { join_group(body); });
    }

private:
    // The parent of a shelved body that nothing touches or wakes. It needs no island.
    static constexpr int kLeftOut = -1;

    [[nodiscard]] CAIRN_KERNEL bool is_left_out(int body) const { return view.islands.parent[body] == kLeftOut; }

    [[nodiscard]] CAIRN_KERNEL bool is_restless(const Rest& rest) const {
        return rest.still_time < float(kSleepTime) || !view.setting->sleep || view.setting->wake_all;
    }

    [[nodiscard]] CAIRN_KERNEL Island& island_of(int body) const {
        return view.islands.islands[view.islands.island_of[body]];
    }

    CAIRN_KERNEL void clear(int body) const {
        view.islands.parent[body] = body;
        CountDegrees{view.problem.graph}.clear(body);
    }

    CAIRN_KERNEL void connect(const Constraint c) const {
        CountDegrees{view.problem.graph}.add(c);
        if (c.rows > 0 && c.a != kFixed && c.b != kFixed) UnionFind{view.islands.parent}.join(c.a, c.b);
    }

    CAIRN_KERNEL void find_root(int body) const {
        const Degree degree = view.problem.graph.degree[body];
        const bool undisturbed = view.is_shelved(body) && degree.all == 0 && !is_restless(view.bodies.rest[body]);
        const int root = UnionFind{view.islands.parent}.root(body);
        CountDegrees{view.problem.graph}.note_hub(degree);
        view.islands.island_of[body] = root;
        if (undisturbed) view.islands.parent[body] = kLeftOut;
        if (!undisturbed && root == body) Zero<Island>{view.islands.islands}(body);
    }

    CAIRN_KERNEL void count_body(int body) const {
        if (is_left_out(body)) return;
        const bool dynamic = view.bodies.placement[body].is_dynamic();
        const Rest rest = view.bodies.rest[body];
        const Degree degree = view.problem.graph.degree[body];
        const int flags = (is_restless(rest) ? kAwake : 0) | (degree.is_hub() ? kHasHub : 0) |
                          (degree.joints > 0 ? kHasJoint : 0) |
                          (view.is_shelved(body) ? kHasShelved | kGrounded | kRooted : 0);
        Island& island = island_of(body);
        load_together();
        if (!dynamic) return;
        accumulate(view.counts->islands.were_awake, int(rest.sleep != kAsleep));
        accumulate(island.old_demand, substep_choice::to_fixed(rest.demand));
        atomic_max(island.old_tier, rest.tier);
        set_flags(island.flags, flags);
        append(island.bodies, 1, [own = view.islands.rank + body](int rank) { *own = rank; });
    }

    // How many times the strain of a constraint counts, if it will have only a share of a hub's mass.
    [[nodiscard]] CAIRN_KERNEL float hub_softness(const Constraint& c) const {
        if (c.firm() || view.counts->graph.hubs == 0) return 1;
        const auto extra = [&](int body) {
            const Degree degree = view.problem.graph.degree[body];
            return degree.is_hub() ? float(degree.all) * float(view.bodies.inverse_mass[body].w) : 0;
        };
        const auto whole = float(view.bodies.inverse_mass[c.a].w + view.bodies.inverse_mass[c.b].w);
        return 1 + substep_choice::kHubStrain * substep_choice::kRimMobility * (extra(c.a) + extra(c.b)) / whole;
    }

    CAIRN_KERNEL void find_extremes(int i) const {
        const Constraint c = view.problem.graph.constraints[i];
        if (c.rows == 0) return;
        const Link link = view.islands.links[i];
        Island& island = island_of(c.some_body());
        load_together();
        set_flags(island.flags, link.flags | (c.a == kFixed || c.b == kFixed ? kGrounded : 0));
        WorstStrains& worst = c.contact ? island.contacts : island.joints;
        worst.carried.offer(link.load.strain);
        if (link.expected_strain > 0) worst.expected.offer(link.expected_strain * hub_softness(c));
        if (c.contact) island.largest_force.offer(link.load.force);
        if (link.stir > 0) accumulate(island.stir, int(link.stir));
    }

    // Forces are summed as shares of the largest, so that fixed point suits any scale.
    CAIRN_KERNEL void sum_load(int i) const {
        const Constraint c = view.problem.graph.constraints[i];
        if (c.rows == 0 || !c.contact) return;
        const Load load = view.islands.links[i].load;
        Island& island = island_of(c.a);
        load_together();
        if (!(load.force > 0)) return;
        const float share = load.force / island.largest_force.value();
        accumulate(island.work, substep_choice::to_fixed(share * load.strain));
        if (c.on_ground()) accumulate(island.support, substep_choice::to_fixed(share));
    }

    [[nodiscard]] CAIRN_KERNEL bool is_large(const Island& island) const {
        const Range sizes = view.grouping.largest_small_island;
        const int largest_small =
            clamp(2 * view.counts->islands.were_awake / view.grouping.teams, sizes.begin, sizes.end);
        return island.bodies > largest_small || (island.flags & kHasHub) != 0;
    }

    CAIRN_KERNEL void decide(int body) const {
        Island& island = view.islands.islands[body];
        if (view.islands.parent[body] != body || island.bodies == 0) return;
        // However slowly it falls, an island that nothing holds up is not at rest.
        if ((island.flags & kGrounded) == 0 && view.gravity_on(body).w > 0) island.flags |= kAwake;
        if ((island.flags & kAwake) == 0) return;
        if ((island.flags & kHasShelved) != 0) return view.rouse_shelf();
        if (view.setting->substeps == 0) substep_choice::choose(island, float(view.time_step()));
        TierCounts& tier = view.counts->islands.tiers[island.tier];
        append(is_large(island) ? tier.large_bodies : tier.small_bodies, island.bodies,
               [&island](int first) { island.first = first; });
    }

    CAIRN_KERNEL void number_groups() const {
        PlanGroups{view.grouping, view.counts->islands}();
        view.counts->graph.groups = view.counts->islands.jobs.count;
        view.counts->graph.bodies = view.setting->bodies;
    }

    CAIRN_KERNEL void join_group(int body) const {
        const Island& island = island_of(body);
        view.problem.graph.group_of[body] = kNoGroup;
        if (is_left_out(body) || (island.flags & kAwake) == 0) return;
        const TierCounts& tier = view.counts->islands.tiers[island.tier];
        const bool packed = !is_large(island) && tier.first_small_group != kNoGroup;
        const int group = packed ? tier.first_small_group + island.first / tier.group_bodies : tier.large_group;
        const int first = tier.first_body + (is_large(island) ? 0 : tier.large_bodies) + island.first;
        view.problem.graph.group_of[body] = group;
        view.islands.awake[first + view.islands.rank[body]] = body;
        if (view.islands.island_of[body] != body) return;
        GroupPlan& plan = view.islands.plans[group];
        accumulate(plan.bodies, island.bodies);
        atomic_max(plan.end, first + island.bodies);
        atomic_max(plan.substeps, view.setting->substeps > 0 ? view.setting->substeps : substeps_of_tier(island.tier));
    }
};

}  // namespace cairn
