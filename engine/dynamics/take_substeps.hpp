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
        // Each half of a substep moves the bodies and then sweeps.
        for (int half = 0; half < 2 * substep.count; ++half) {
            const bool soft = half % 2 == 0;
            const int taken = (half + 1) / 2;
            SweepSetting<Real> setting = sweep_setting(substep, soft, taken);
            // A soft sweep needs only the new velocities, which come by relay. A hub is summed outside of that.
            const bool overlaps = soft && !group.has_hubs;
            if (overlaps) setting.first_turn = 1;
            team.start(plan.end - plan.bodies, plan.end, [&](int i) {
                const int body = view.islands.awake[i];
                soft ? advance_velocity(body, half == 0, team.relay(), setting.first_turn) : advance_pose(body);
            });
            if (!overlaps) team.wait();
            if (kBlocks != Blocks::Contacts && !soft && (group.has_wide_rows || view.uses(kBreakable))) {
                team.for_each(group.blocks.begin, group.blocks.end, [&](int i) {
                    if (!problem.graph.blocks[i].has(kContact))
                        tend_joint<kBlocks>(view, i, substep, Real(taken) * substep.h);
                });
            }
            sweep(team, problem, group, SolveBlock<Real, kBlocks>{view, setting}, in_group);
        }
    }

private:
    // A substep starts warm, with the last one's impulses. While a body's rows keep their Jacobians, these are just
    // the change that the last substep's impulses made to its velocity.
    CAIRN_KERNEL void advance_velocity(int body, bool is_first, Relay relay, int first_turn) const {
        const Twist<Real> velocity = unpack(view.problem.bodies.velocity[body]);
        const PackedTwist<Real> outside = view.bodies.outside[body];
        const SlotRun slots = view.problem.graph.slot_runs[body];
        Twist<Real> warm_start = is_first ? Twist<Real>{} : velocity - unpack(view.bodies.unconstrained[body]);
        load_together();
        if (is_first || slots.resummed) warm_start = ReduceStrided<Real>{view.problem}(body, slots);
        const Twist<Real> unconstrained =
            Integrate<Real>{substep.h}.velocity(velocity, unpack(outside), outside.linear.w, outside.angular.w);
        view.bodies.unconstrained[body] = pack(view.problem.bodies.unlocked(body, unconstrained));
        const Twist<Real> warm = view.problem.bodies.unlocked(body, unconstrained + warm_start);
        relay.give<Real>(&view.problem.bodies.velocity->linear, {body, first_turn}, {kFixed, 0},
                         {warm.linear, warm.angular});
    }

    CAIRN_KERNEL void advance_pose(int body) const {
        const SolverBodies<Real>& solver = view.problem.bodies;
        const Integrate<Real> integrate{substep.h};
        const Twist<Real> travel = unpack(solver.travel[body]);
        const Vector4<Real> unconstrained = view.bodies.unconstrained[body].angular;
        BodyMass<Real> mass = solver.mass[body];
        const Twist<Real> velocity = solver.unlocked(body, unpack(solver.velocity[body]));
        const Vector3<Real> spin = integrate.turn(mass, velocity.angular);
        solver.travel[body] = pack(integrate.travel(travel, velocity));
        solver.mass[body].frame = mass.frame;
        solver.velocity[body].angular = pack(spin);
        view.bodies.unconstrained[body].angular = pack(unconstrained.xyz() + (spin - velocity.angular));
    }
};

}  // namespace cairn
