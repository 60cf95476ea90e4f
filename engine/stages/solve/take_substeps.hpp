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
    // The most threads in a thread block that still leaves each thread the registers that it needs.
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

    // The warm start applies the last substep's impulses again. If a body's rows keep their Jacobians, M⁻¹Jᵀλ is just
    // its velocity less its unconstrained velocity of the last substep, so its partials need not be summed again.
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

    // rotate_freely changes the angular velocity too. The unconstrained velocity gets the same change, so that the next
    // warm start does not take it for an impulse.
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

    // Without kRelaysAll there is a barrier around each sweep, except between integrating velocities and the soft
    // sweep, where the relay keeps the order. With it, tickets count on through the whole step. Those of delta poses go
    // up by two in each substep, since a Relay polls with only one thread of a warp while the wait is for more than one
    // ticket.
    [[nodiscard]] CAIRN_KERNEL SweepTickets tickets_of(int half) const {
        if (!kRelaysAll) return {.integrates_first = half % 2 == 0};
        return {half, true, half + 1 == 2 * substep.count, half + half % 2};
    }

    // The relay by which a body gets its velocity from the sweep before. After a barrier, it is one that never waits.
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
