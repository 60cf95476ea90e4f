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
        const auto in_group = [&](int hub) { return problem.graph.group_of[hub] == index; };
        if (group.has_hubs) ReduceHubs<Real>{problem, false}(team, in_group);
        // Each half of a substep moves the bodies and then sweeps.
        for (int half = 0; half < 2 * substep.count; ++half) {
            const bool soft = half % 2 == 0;
            const int taken = (half + 1) / 2;
            for_each_body(team, [&](int body) { soft ? advance_velocity(body, half == 0) : advance_pose(body); });
            if (kBlocks == Blocks::Any && !soft && (group.has_wide_rows || view.uses(kBreakable))) {
                team.for_each(group.blocks.begin, group.blocks.end, [&](int i) {
                    if (!is_contact(i)) tend_joint(view, i, substep, Real(taken) * substep.h);
                });
            }
            const SweepSetting<Real> setting = sweep_setting(substep, soft, taken);
            sweep(team, problem, group, SolveBlock<Real, kBlocks>{view, setting}, in_group);
        }
    }

private:
    [[nodiscard]] CAIRN_KERNEL bool is_contact(int i) const {
        return kBlocks == Blocks::Contacts || view.problem.graph.blocks[i].has(kContact);
    }

    template <class Kernel>
    CAIRN_KERNEL void for_each_body(Team& team, const Kernel& kernel) const {
        const GroupPlan& plan = view.islands.plans[index];
        team.for_each(plan.end - plan.bodies, plan.end, [&](int i) { kernel(view.islands.awake[i]); });
    }

    // A substep starts warm, with the last one's impulses. While a body's rows keep their Jacobians, these are just
    // the change that the last substep's impulses made to its velocity.
    CAIRN_KERNEL void advance_velocity(int body, bool is_first) const {
        const Twist<Real> velocity = unpack(view.problem.bodies.velocity[body]);
        const PackedTwist<Real> outside = view.bodies.outside[body];
        const SlotRun slots = view.problem.graph.slot_runs[body];
        Twist<Real> warm_start = is_first ? Twist<Real>{} : velocity - unpack(view.bodies.unconstrained[body]);
        if (is_first || slots.resummed) warm_start = ReduceStrided<Real>{view.problem}(body, slots);
        const Twist<Real> unconstrained =
            Integrate<Real>{substep.h}.velocity(velocity, unpack(outside), outside.linear.w, outside.angular.w);
        view.bodies.unconstrained[body] = pack(view.problem.bodies.unlocked(body, unconstrained));
        view.problem.bodies.velocity[body] = pack(view.problem.bodies.unlocked(body, unconstrained + warm_start));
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
