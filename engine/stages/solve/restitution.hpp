// Restitution comes after the substeps. The points that were hit get their rebound speeds as targets, and some more
// relaxing sweeps pass those on. Only the islands in which something bounces are swept again, so that the others'
// results do not depend on the group that they are in.
#pragma once

#include "stages/articulations/articulation.hpp"
#include "stages/contacts/solved_contact.hpp"
#include "stages/solve/run_on_groups.hpp"
#include "stages/solve/solve_block.hpp"
#include "state/moving_pair.hpp"

namespace cairn {

template <class Real, ConstraintSet kSet>
struct ApplyRestitution {
    static constexpr int kThreads = kSolverThreads<Real>;

    const RestitutionView<Real>& view;
    int index;  // of the group
    Substep<Real> substep = Substep<Real>::of(view.islands.plans[index], view.time_step());

    CAIRN_KERNEL void operator()(Team& team) const {
        const Graph& graph = view.problem.graph;
        const Group& group = graph.groups[index];
        team.for_each(group.blocks.begin, group.blocks.end, [&](int i) {
            if (!set_rebound_speeds(i)) return;
            set_flags(view.island_at_root[view.islands.root_of[graph.blocks[i].a]].flags, kBounces);
            set_flags(view.plans[index].bounces, 1);
        });
        if (!view.plans[index].bounces) return;
        team.for_each(group.blocks.begin, group.blocks.end, [&](int i) {
            Block& block = graph.blocks[i];
            if (bounces(block.a == kFixed ? block.b : block.a)) block.flags |= kSelected;
        });
        const auto included = [&](int hub) { return graph.group_of[hub] == index && bounces(hub); };
        const SweepSettings<Real> settings = substep.sweep(false, substep.count, true);
        for (int pass = 0; pass < kBounceSweeps; ++pass) {
            on_articulations(team, [](const auto& each) { each.lend(); });
            start_sweep(team, view.problem, group, SolveBlock<Real, kSet>{view, settings}, included);
            team.wait();
            on_articulations(team, [](const auto& each) { each(ArticulationPhase::EndBounce, 0); });
        }
    }

private:
    template <class Phase>
    CAIRN_KERNEL void on_articulations(Team& team, const Phase& phase) const {
        if constexpr (kSet == ConstraintSet::ContactsAndJoints) {
            const Range items = view.awake_figures.of_group[index].articulations;
            if (items.size() == 0) return;
            team.start_squads(items, [&](int i, Squad squad) {
                const int articulation = view.awake_figures.items[i];
                if (bounces(view.figures.first_body_of(articulation)))
                    phase(ArticulationStep<Real>(view, articulation, squad, substep));
            });
            team.wait();
        }
    }

    [[nodiscard]] CAIRN_KERNEL bool bounces(int body) const {
        return (view.islands.of_body(body).flags & kBounces) != 0;
    }

    // Gives each point of a contact that was hit in this step its rebound speed as a target. Returns whether any was.
    //
    // Under an acceleration a, the substeps keep (u + a·h/2)² + 2·a·gap constant, where u is the speed of approach. The
    // rebound is worked out from that, so a restitution of 1 neither gains nor loses energy, wherever in the step the
    // hit was.
    [[nodiscard]] CAIRN_KERNEL bool set_rebound_speeds(int i) const {
        const Problem<Real>& problem = view.problem;
        const Block block = problem.graph.blocks[i];
        const MovingPair<Real> pair{view, view.pairs.keys[view.manifolds.header[problem.graph.item_of[i]].pair]};
        const Real restitution = PairMaterial<Real>(pair.shape_a(), pair.shape_b()).restitution;
        if (restitution == 0) return false;
        const SolvedContact<Real> solved(view, problem.bodies.delta_pose, block);
        const Real dt = view.time_step();
        bool any = false;
        for (int k = 0; k < block.points(); ++k) {
            Row<Real> row = problem.rows.load(block.row(k));
            const auto [first_speed, closed, last_gap, acceleration] = solved.of(row);
            const Real approach = fma(acceleration, substep.h / 2, first_speed);
            const Real speed = sqrt(greater(fma(2 * acceleration, closed, square(approach)), Real(0)));
            const Real least = fma(Real(kLeastBounceSteps) * dt, abs(acceleration), Real(kSleepSpeed));
            if (last_gap > pair.slop() / 4 || approach <= 0 || speed < least) continue;
            // The rebound is added to `rhs`. But solve_contact reads `rhs` as the speed of a fixed body, and subtracts
            // rhs·dt from the gap. So rebound·dt is added to the gap, less the slop, so that the point still counts as
            // touching.
            const Real rebound = fma(restitution, speed, acceleration * substep.h / 2);
            row.rhs = fma(row.ad, rebound, row.rhs);
            row.gap = fma(row.ad, fma(rebound, dt, -pair.slop()), row.gap);
            problem.rows.store(block.row(k), row);
            any = true;
        }
        return any;
    }
};

template <ConstraintSet kSet, class Real>
void apply_restitution(Device& device, const RestitutionView<Real>& view) {
    run_on_groups<ApplyRestitution<Real, kSet>>(device, view);
}

}  // namespace cairn
