// The soft step (Catto 2024): contacts are found once, and each substep has one soft sweep and one that relaxes.
#pragma once

#include "dynamics/groups.hpp"
#include "joints/joint_block.hpp"
#include "lcp/integrate.hpp"

namespace cairn {

template <class Real, Blocks kBlocks>
struct TakeSubsteps {
    // As many as leave each the registers that it needs.
    static constexpr int kThreads = sizeof(Real) == 4 ? 384 : 256;

    const StepView<Real>& view;
    int index;
    Substep<Real> substep = Substep<Real>::of_group(view, index);

    CAIRN_KERNEL void operator()(Team& team) const {
        const Problem<Real>& problem = view.problem;
        const Group& group = problem.graph.groups[index];
        const GroupPlan& plan = view.islands.plans[index];
        const auto in_group = [&](int hub) { return problem.graph.group_of[hub] == index; };
        if (group.has_hubs) ReduceHubs<Real>{problem, false}(team, in_group);
        if (!group.has_hubs) team.spread(plan.bodies + group.blocks.end - group.blocks.begin);
        // Each half of a substep moves the bodies and then sweeps.
        for (int half = 0; half < 2 * substep.count; ++half) {
            const bool soft = half % 2 == 0;
            const int taken = (half + 1) / 2;
            SweepSetting<Real> setting = sweep_setting(substep, soft, taken);
            setting.lap = lap_of(half);
            team.start(plan.end - plan.bodies, plan.end, [&](int i) {
                const int body = view.islands.awake[i];
                const Relay after_sweep = kRelaysAll ? team.relay() : Relay{};
                if (soft) advance_velocity(body, half == 0, after_sweep, team.relay(), setting.lap);
                if (!soft) advance_pose(body, after_sweep, setting.lap);
            });
            // A hub is summed outside of the relay.
            if (group.has_hubs || !setting.lap.moves_first) team.wait();
            if (kBlocks != Blocks::Contacts && !soft && (group.has_wide_rows || view.uses(kBreakable))) {
                team.for_each(group.blocks.begin, group.blocks.end, [&](int i) {
                    if (!problem.graph.blocks[i].has(kContact))
                        tend_joint<kBlocks>(view, i, substep, Real(taken) * substep.h);
                });
            }
            start_sweep(team, problem, group, SolveBlock<Real, kBlocks>{view, setting}, in_group);
            if (group.has_hubs || !kRelaysAll) team.wait();
        }
    }

private:
    // Contacts need only their bodies' velocities and travel. With both sent by relay, a step needs no barrier at all.
    // A relay of doubles needs fences, which would cost more than the barriers do.
    static constexpr bool kRelaysAll = kBlocks == Blocks::Contacts && sizeof(Real) == 4;

    // A soft sweep needs only the new velocities, which always come by relay. Travel's turns count in twos, so that
    // one thread of each warp looks for them.
    [[nodiscard]] CAIRN_KERNEL Lap lap_of(int half) const {
        if (!kRelaysAll) return {.moves_first = half % 2 == 0};
        return {half, true, half + 1 == 2 * substep.count, half + half % 2};
    }

    [[nodiscard]] CAIRN_KERNEL Spatial<Real> take_velocity(Relay relay, Handover turn) const {
        const auto parts = relay.take(&view.problem.bodies.velocity->linear, turn, {kFixed, 0});
        return Spatial<Real>{parts[0], parts[1]}.copy();
    }

    CAIRN_KERNEL static void give(Relay relay, PackedSpatial<Real>* all, Handover turn, const Spatial<Real>& twist) {
        relay.give<Real>(&all->linear, turn, {kFixed, 0}, {twist.linear, twist.angular});
    }

    // A substep starts warm, with the last one's impulses. While a body's rows keep their Jacobians, these are just
    // the change that the last substep's impulses made to its velocity.
    CAIRN_KERNEL void advance_velocity(int body, bool is_first, Relay from, Relay to, const Lap& lap) const {
        const PackedSpatial<Real> outside = view.bodies.outside[body];
        const SlotRun slots = view.problem.graph.slot_runs[body];
        const Spatial<Real> before = is_first ? Spatial<Real>{} : unpack(view.bodies.unconstrained[body]);
        const int turn = lap.start(slots.count);
        const Spatial<Real> velocity = take_velocity(from, {body, turn});
        load_together();
        const Spatial<Real> warm_start =
            is_first || slots.resummed ? ReduceStrided<Real>{view.problem}(body, slots) : velocity - before;
        const Spatial<Real> unconstrained =
            Integrate<Real>{substep.h}.velocity(velocity, unpack(outside), outside.linear.w, outside.angular.w);
        give(to, view.problem.bodies.velocity, {body, turn + 1},
             view.problem.bodies.unlocked(body, unconstrained + warm_start));
        view.bodies.unconstrained[body] = pack(view.problem.bodies.unlocked(body, unconstrained));
    }

    CAIRN_KERNEL void advance_pose(int body, Relay relay, const Lap& lap) const {
        const SolverBodies<Real>& solver = view.problem.bodies;
        const Integrate<Real> integrate{substep.h};
        const Spatial<Real> travel = unpack(solver.travel[body]);
        const Vector4<Real> unconstrained = view.bodies.unconstrained[body].angular;
        BodyMass<Real> mass = solver.mass[body];
        const int turn = lap.start(view.problem.graph.slot_runs[body].count);
        const Spatial<Real> taken = take_velocity(relay, {body, turn});
        const Spatial<Real> velocity = solver.unlocked(body, taken);
        give(relay, solver.travel, {body, lap.travel_turn}, integrate.travel(travel, velocity));
        const Vector3<Real> spin = integrate.turn(mass, velocity.angular);
        give(relay, solver.velocity, {body, turn + 1}, {taken.linear, spin});
        solver.mass[body].frame = mass.frame;
        view.bodies.unconstrained[body].angular = pack(unconstrained.xyz() + (spin - velocity.angular));
    }
};

}  // namespace cairn
