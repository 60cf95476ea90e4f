#include "stages/islands/islands.hpp"
#include "compute/launch.hpp"
#include "lcp/zero.hpp"
#include "stages/islands/plan_groups.hpp"
#include "stages/islands/substep_choice.hpp"
#include "stages/sleep/rules.hpp"
#include "state/union_find.hpp"

namespace cairn {
namespace {

template <class Real>
struct FindIslands {
    // Its threads mostly wait for loads, and a larger thread block makes a barrier no slower.
    static constexpr int kThreads = 1024;

    IslandView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        if (view.will_retry()) return;
        const int bodies = view.settings->bodies;
        const int constraints = view.graph.counts->constraints;
        const int groups = most_groups(view.capacities.bodies);
        team.for_each(greater(bodies, groups), [&](int i) {
            if (i < bodies) view.scratch.parent[i] = has_joints(i) ? view.figures.of_body[i].figure_from_one - 1 : i;
            if (i < groups) Zero<GroupPlan>{view.islands.plans}(i);
        });
        team.for_each(constraints, [&](int i) { connect(view.graph.constraints[i]); });
        team.for_each(bodies, [&](int body) { find_root(body); });
        const int joints = view.settings->joints;
        team.for_each(greater(greater(bodies, constraints), joints), [&](int i) {
            if (i < bodies) gather_body(i);
            if (i < constraints) gather_constraint(i);
            if (i < joints) gather_joint(view.joint_edges[i]);
        });
        team.for_each(constraints, [&](int i) { sum_load(i); });
        team.for_each(bodies, [&](int body) { decide(body); });
        if (view.will_retry()) return;
        team.once([&] {
            PlanGroups{view.grouping, *view.islands.counts}();
            *view.group_count = view.islands.counts->jobs.count;
        });
        team.start(0, bodies, [&](int body) { join_group(body); });
    }

private:
    // In place of a parent: the body's pairs are set aside, and nothing touches or wakes it. It needs no island.
    static constexpr int kLeftOut = -1;

    [[nodiscard]] CAIRN_KERNEL bool is_left_out(int body) const { return view.scratch.parent[body] == kLeftOut; }

    [[nodiscard]] CAIRN_KERNEL bool has_joints(int body) const {
        return view.has_joints() && view.figures.of_body[body].has_joints();
    }

    [[nodiscard]] CAIRN_KERNEL bool keeps_island_awake(int body) const {
        return sleep::keeps_island_awake(sleep::still_time_of(view.bodies.sleep[body], view.lost_contact[body]),
                                         *view.settings);
    }

    CAIRN_KERNEL void connect(const Constraint c) const {
        if (c.rows > 0 && c.a != kFixed && c.b != kFixed) UnionFind{view.scratch.parent}.join(c.a, c.b);
    }

    CAIRN_KERNEL void find_root(int body) const {
        const bool undisturbed = view.set_aside.holds(body) && view.graph.degree[body].all == 0 && !has_joints(body) &&
                                 !keeps_island_awake(body);
        const int root = UnionFind{view.scratch.parent}.root(body);
        view.islands.root_of[body] = root;
        if (undisturbed) view.scratch.parent[body] = kLeftOut;
        if (!undisturbed && root == body) Zero<Island>{view.islands.at_root}(body);
    }

    CAIRN_KERNEL void gather_body(int body) const {
        if (is_left_out(body)) return;
        const bool dynamic = view.bodies.placement[body].is_dynamic();
        const bool was_asleep = view.bodies.sleep[body].status == kAsleep;
        const SubstepHistory history = view.bodies.substeps[body];
        const Degree degree = view.graph.degree[body];
        const int flags = (keeps_island_awake(body) ? kAwake : 0) | (degree.is_hub() ? kHasHub : 0) |
                          (has_joints(body) ? kHasJoint : 0) |
                          (view.set_aside.holds(body) ? kHasSleepingPairs | kSupported | kHeldByStatic : 0);
        Island& island = view.islands.of_body(body);
        load_together();
        if (!dynamic) return;
        accumulate(view.islands.counts->were_awake, int(!was_asleep));
        accumulate(island.old_demand, substep_choice::to_fixed_point(history.demand));
        atomic_max(island.old_tier, history.tier);
        set_flags(island.flags, flags);
        if (has_joints(body)) {
            accumulate(island.links, int(view.figures.of_body[body].link() != kNone));
            const Real turn = length(view.motion.velocity[body].angular.xyz()) * view.time_step();
            island.motion_demand.offer(substep_choice::demand_of_turn(float(turn)));
        }
        append(island.bodies, 1, [own = view.scratch.rank + body](int rank) { *own = rank; });
    }

    // The factor on a contact's expected strain, for acting on only a share of a hub's mass. It is 1 if there is no
    // hub.
    [[nodiscard]] CAIRN_KERNEL float hub_softness(const Constraint& c) const {
        if (c.firm() || view.graph.counts->hubs == 0) return 1;
        const auto extra = [&](int body) {
            const Degree degree = view.graph.degree[body];
            return degree.is_hub() ? float(degree.all) * float(view.bodies.inverse_mass[body].mass) : 0;
        };
        const auto whole = float(view.bodies.inverse_mass[c.a].mass + view.bodies.inverse_mass[c.b].mass);
        return 1 + kHubStrain * substep_choice::kRimMobility * (extra(c.a) + extra(c.b)) / whole;
    }

    CAIRN_KERNEL void gather_constraint(int i) const {
        const Constraint c = view.graph.constraints[i];
        if (c.rows == 0) return;
        const IslandEdge edge = view.edges[i];
        Island& island = view.islands.of_body(c.some_body());
        load_together();
        set_flags(island.flags, edge.flags | (c.a == kFixed || c.b == kFixed ? kSupported : 0));
        island.contacts.carried.offer(edge.strain);
        if (edge.expected_strain > 0) island.contacts.expected.offer(edge.expected_strain * hub_softness(c));
        island.largest_force.offer(edge.force);
        if (edge.agitation > 0) accumulate(island.agitation, int(edge.agitation));
    }

    CAIRN_KERNEL void gather_joint(const JointEdge edge) const {
        if (edge.body == kFixed) return;
        Island& island = view.islands.of_body(edge.body);
        set_flags(island.flags, edge.flags);
        if (edge.strain > 0) island.joints.carried.offer(edge.strain);
        if (edge.expected_strain > 0) island.joints.expected.offer(edge.expected_strain);
        if (edge.strain_per_body > 0) island.strain_per_body.offer(edge.strain_per_body);
        if (edge.demand > 0) island.motion_demand.offer(edge.demand);
        if (edge.drive_force > 0) island.drive_force.offer(edge.drive_force);
    }

    // Forces are summed as shares of the largest, so that fixed point suits any scale.
    CAIRN_KERNEL void sum_load(int i) const {
        const Constraint c = view.graph.constraints[i];
        if (c.rows == 0) return;
        const IslandEdge edge = view.edges[i];
        Island& island = view.islands.of_body(c.a);
        load_together();
        if (!(edge.force > 0)) return;
        const float share = edge.force / island.largest_force.value();
        accumulate(island.weighted_strain, substep_choice::to_fixed_point(share * edge.strain));
        if (c.on_ground()) accumulate(island.ground_force, substep_choice::to_fixed_point(share));
    }

    [[nodiscard]] CAIRN_KERNEL bool is_large(const Island& island) const {
        const Range sizes = view.grouping.largest_small_island;
        const int largest_small =
            clamp(2 * view.islands.counts->were_awake / view.grouping.teams, sizes.begin, sizes.end);
        return island.bodies > largest_small || (island.flags & kHasHub) != 0;
    }

    // At a root: whether its island is awake and, if so, its tier and its place among the bodies of that tier.
    CAIRN_KERNEL void decide(int body) const {
        Island& island = view.islands.at_root[body];
        if (view.scratch.parent[body] != body || island.bodies == 0) return;
        if (sleep::is_falling(island, view.motion.gravity[body])) island.flags |= kAwake;
        if ((island.flags & kAwake) == 0) return;
        if ((island.flags & kHasSleepingPairs) != 0) return view.retry->request_sleeping_pairs();
        if (view.settings->substeps == 0) substep_choice::choose(island, float(view.time_step()));
        TierCounts& tier = view.islands.counts->tiers[island.tier];
        if (!is_large(island)) accumulate(tier.small_links, island.links);
        append(is_large(island) ? tier.large_bodies : tier.small_bodies, island.bodies,
               [&island](int first) { island.first = first; });
    }

    CAIRN_KERNEL void join_group(int body) const {
        const Island& island = view.islands.of_body(body);
        view.group_of[body] = kNoGroup;
        if (is_left_out(body) || (island.flags & kAwake) == 0) return;
        const TierCounts& tier = view.islands.counts->tiers[island.tier];
        const bool packed = !is_large(island) && tier.first_small_group != kNoGroup;
        const int group = packed ? tier.first_small_group + island.first / tier.group_bodies : tier.large_group;
        const int first = tier.first_body + (is_large(island) ? 0 : tier.large_bodies) + island.first;
        view.group_of[body] = group;
        view.islands.awake[first + view.scratch.rank[body]] = body;
        if (view.islands.root_of[body] != body) return;
        GroupPlan& plan = view.islands.plans[group];
        accumulate(plan.bodies, island.bodies);
        atomic_max(plan.end, first + island.bodies);
        atomic_max(plan.substeps,
                   view.settings->substeps > 0 ? view.settings->substeps : substeps_of_tier(island.tier));
    }
};

}  // namespace

template <class Real>
void find_islands(Device& device, const IslandView<Real>& view) {
    run(device, std::max({view.capacities.manifolds, view.capacities.joints, view.capacities.bodies}),
        FindIslands<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(find_islands, IslandView);

}  // namespace cairn
