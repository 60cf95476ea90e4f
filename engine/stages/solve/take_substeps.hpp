// The soft step (Catto 2024). Contacts are found once a step, and each substep then has these phases:
//
//     integrate velocities   adds gravity, applied forces and damping, and the warm start
//     soft sweep             solves the constraints as stiff springs, which push their gaps closed
//     integrate poses        moves the bodies
//     update joints          for the few joints that must follow each change of pose
//     relaxing sweep         solves the constraints as rigid, which takes the springs' push out of the velocities
//
// One team takes a group of islands through all its substeps, in one launch.
#pragma once

#include "lcp/integrate.hpp"
#include "stages/joints/joint_block.hpp"
#include "stages/solve/run_on_groups.hpp"
#include "stages/solve/solve_block.hpp"

namespace cairn {

template <class Real, ConstraintSet kSet>
struct TakeSubsteps {
    // As many as leave each the registers that it needs.
    static constexpr int kThreads = sizeof(Real) == 4 ? 384 : 256;

    const SubstepView<Real>& view;
    int index;  // of the group
    Substep<Real> substep = Substep<Real>::of(view.islands.plans[index], view.time_step());

    CAIRN_KERNEL void operator()(Team& team) const {
        if (group().has_hubs) ReduceHubs<Real>{view.problem, false}(team, [&](int hub) { return is_in_group(hub); });
        if (!group().has_hubs) team.spread(plan().bodies + group().blocks.end - group().blocks.begin);

        // Both halves of a substep share one call of `sweep`, since two copies would not fit the instruction cache.
        for (int half = 0; half < 2 * substep.count; ++half) {
            const bool soft = half % 2 == 0;
            SweepSettings<Real> settings = substep.sweep(soft, (half + 1) / 2);
            settings.tickets = tickets_of(half);
            if (soft) {
                integrate_velocities(team, half == 0, settings.tickets);
            } else {
                integrate_poses(team, settings.tickets);
                update_joints(team, settings.elapsed);
            }
            sweep(team, settings);
        }
    }

private:
    // Contacts need only their bodies' velocities and delta poses. With both sent by relay, a step needs no barrier at
    // all. A relay of doubles needs fences, which would cost more than the barriers do.
    static constexpr bool kRelaysAll = kSet == ConstraintSet::Contacts && sizeof(Real) == 4;

    CAIRN_KERNEL void integrate_velocities(Team& team, bool is_first, const SweepTickets& tickets) const {
        start_on_bodies(
            team, [&](int body) { integrate_velocity(body, is_first, after_sweep(team), team.relay(), tickets); });
        // A hub's velocity is summed outside of the relay.
        if (group().has_hubs) team.wait();
    }

    CAIRN_KERNEL void integrate_poses(Team& team, const SweepTickets& tickets) const {
        start_on_bodies(team, [&](int body) { integrate_pose(body, after_sweep(team), tickets); });
        if (group().has_hubs || !kRelaysAll) team.wait();
    }

    CAIRN_KERNEL void update_joints(Team& team, Real time) const {
        if (kSet == ConstraintSet::Contacts || !(group().has_wide_rows || view.uses(kBreakable))) return;
        team.for_each(group().blocks.begin, group().blocks.end, [&](int i) {
            if (view.problem.graph.blocks[i].kind == ConstraintKind::Joint)
                update_joint<kSet == ConstraintSet::Any>(view, i, substep, time);
        });
    }

    CAIRN_KERNEL void sweep(Team& team, const SweepSettings<Real>& settings) const {
        start_sweep(team, view.problem, group(), SolveBlock<Real, kSet>{view, settings},
                    [&](int hub) { return is_in_group(hub); });
        if (group().has_hubs || !kRelaysAll) team.wait();
    }

    // A substep starts warm, with the last one's impulses. While a body's rows keep their Jacobians, the effect of
    // those is just the change that they made to its velocity in the last substep, so it need not be summed again.
    CAIRN_KERNEL void integrate_velocity(int body, bool is_first, Relay from, Relay to,
                                         const SweepTickets& tickets) const {
        const SolverBodies<Real>& solver = view.problem.bodies;
        const ExternalAcceleration<Real> external = view.external_acceleration[body];
        const PartialRun partials = view.problem.graph.partial_runs[body];
        const Spatial<Real> before = is_first ? Spatial<Real>{} : unpack(view.unconstrained_velocity[body]);
        const int ticket = tickets.first(partials.count);
        const Spatial<Real> velocity = take_velocity(from, {body, ticket});
        load_together();
        const Spatial<Real> warm_start =
            is_first || partials.resummed ? ReduceStrided<Real>{view.problem}(body, partials) : velocity - before;
        const Spatial<Real> unconstrained = Integrate<Real>{substep.h}.velocity(
            velocity, {external.linear, external.angular}, external.linear_damping, external.angular_damping);
        give(to, solver.velocity, {body, ticket + 1}, solver.with_locks(body, unconstrained + warm_start));
        view.unconstrained_velocity[body] = pack(solver.with_locks(body, unconstrained));
    }

    // A free rotation changes the angular velocity too. That is no work of the constraints, so the unconstrained
    // velocity gets the same change.
    CAIRN_KERNEL void integrate_pose(int body, Relay relay, const SweepTickets& tickets) const {
        const SolverBodies<Real>& solver = view.problem.bodies;
        const Integrate<Real> integrate{substep.h};
        const Spatial<Real> delta_pose = unpack(solver.delta_pose[body]);
        const Vector4<Real> unconstrained = view.unconstrained_velocity[body].angular;
        BodyMass<Real> mass = solver.mass[body];
        const int ticket = tickets.first(view.problem.graph.partial_runs[body].count);
        const Spatial<Real> taken = take_velocity(relay, {body, ticket});
        const Spatial<Real> velocity = solver.with_locks(body, taken);
        give(relay, solver.delta_pose, {body, tickets.delta_pose_ticket}, integrate.delta_pose(delta_pose, velocity));
        const Vector3<Real> spin = integrate.rotate_freely(mass, velocity.angular);
        give(relay, solver.velocity, {body, ticket + 1}, {taken.linear, spin});
        solver.mass[body].frame = mass.frame;
        view.unconstrained_velocity[body].angular = pack(unconstrained.xyz() + (spin - velocity.angular));
    }

    // A soft sweep needs only the new velocities, which always come by relay. The tickets of delta poses count in twos,
    // since a Relay lets one thread of each warp do the polling while more than one ticket is still to come.
    [[nodiscard]] CAIRN_KERNEL SweepTickets tickets_of(int half) const {
        if (!kRelaysAll) return {.integrates_first = half % 2 == 0};
        return {half, true, half + 1 == 2 * substep.count, half + half % 2};
    }

    // How a body gets its velocity from the sweep before: by relay, or simply after a barrier.
    CAIRN_KERNEL static Relay after_sweep(Team& team) { return kRelaysAll ? team.relay() : Relay{}; }

    [[nodiscard]] CAIRN_KERNEL Spatial<Real> take_velocity(Relay relay, Handover from) const {
        const auto parts = relay.take(&view.problem.bodies.velocity->linear, from, {kFixed, 0});
        return Spatial<Real>{parts[0], parts[1]}.copy();
    }

    CAIRN_KERNEL static void give(Relay relay, PackedSpatial<Real>* all, Handover to, const Spatial<Real>& value) {
        relay.give<Real>(&all->linear, to, {kFixed, 0}, {value.linear, value.angular});
    }

    template <class Kernel>
    CAIRN_KERNEL void start_on_bodies(Team& team, const Kernel& kernel) const {
        team.start(plan().end - plan().bodies, plan().end, [&](int i) { kernel(view.islands.awake[i]); });
    }

    [[nodiscard]] CAIRN_KERNEL const Group& group() const { return view.problem.graph.groups[index]; }
    [[nodiscard]] CAIRN_KERNEL const GroupPlan& plan() const { return view.islands.plans[index]; }
    [[nodiscard]] CAIRN_KERNEL bool is_in_group(int body) const { return view.problem.graph.group_of[body] == index; }
};

template <ConstraintSet kSet, class Real>
void take_substeps(Device& device, const SubstepView<Real>& view) {
    run_on_groups<TakeSubsteps<Real, kSet>>(device, view);
}

}  // namespace cairn
