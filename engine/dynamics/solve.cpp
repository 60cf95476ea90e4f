// The soft step (Catto 2024): contacts are found once, and each substep has one soft sweep and one that relaxes.
#include "contacts/contact_rows.hpp"
#include "dynamics/groups.hpp"
#include "joints/joint_block.hpp"
#include "lcp/integrate.hpp"
#include "world/stages.hpp"

namespace cairn {
namespace {

template <class Real>
struct TakeSubsteps {
    const StepView<Real>& view;
    int index;
    Substep<Real> substep = Substep<Real>::of_group(view, index);

    CAIRN_KERNEL void operator()(Team& team) const {
        const Problem<Real>& problem = view.problem;
        const Group& group = problem.graph.groups[index];
        const auto in_group = [&](int hub) { return problem.graph.group_of[hub] == index; };
        if (group.has_hubs) ReduceHubs<Real>{problem, false}(team, in_group);
        for (int taken = 0; taken < substep.count; ++taken) {
            const Real end = Real(taken + 1) * substep.h;
            for_each_body(team, [&](int body) { advance_velocity(body, taken == 0); });
            sweep(team, problem, group, sweep_setting(substep, true, taken), in_group);
            for_each_body(team, [&](int body) { advance_pose(body); });
            if (group.has_joints) {
                team.for_each(group.blocks.begin, group.blocks.end, [&](int i) {
                    if (!problem.graph.blocks[i].has(kContact)) refresh_joint(view, i, substep, end);
                });
            }
            sweep(team, problem, group, sweep_setting(substep, false, taken + 1), in_group);
        }
        team.for_each(group.blocks.begin, group.blocks.end, [&](int i) {
            problem.graph.blocks[i].has(kContact) ? remember_contact(view, i, substep)
                                                  : remember_joint(view, i, substep);
        });
    }

private:
    template <class Kernel>
    CAIRN_KERNEL void for_each_body(Team& team, const Kernel& kernel) const {
        const GroupPlan& plan = view.islands.plans[index];
        team.for_each(plan.end - plan.bodies, plan.end, [&](int i) { kernel(view.islands.awake[i]); });
    }

    // A substep starts warm, with the last one's impulses. While a body's rows keep their Jacobians, these are just
    // the change that the last substep's impulses made to its velocity.
    CAIRN_KERNEL void advance_velocity(int body, bool is_first) const {
        const Twist<Real> velocity = unpack(view.problem.bodies.velocity[body]);
        const Twist<Real> warm_start = is_first || view.problem.graph.degree[body].resummed()
                                           ? ReduceStrided<Real>{view.problem}(body)
                                           : velocity - unpack(view.bodies.unconstrained[body]);
        const PackedTwist<Real> outside = view.bodies.outside[body];
        const Twist<Real> unconstrained =
            Integrate<Real>{substep.h}.velocity(velocity, unpack(outside), outside.linear.w, outside.angular.w);
        view.bodies.unconstrained[body] = pack(view.problem.bodies.unlocked(body, unconstrained));
        view.problem.bodies.velocity[body] = pack(view.problem.bodies.unlocked(body, unconstrained + warm_start));
    }

    CAIRN_KERNEL void advance_pose(int body) const {
        const SolverBodies<Real>& solver = view.problem.bodies;
        const Integrate<Real> integrate{substep.h};
        const Twist<Real> velocity = solver.unlocked(body, unpack(solver.velocity[body]));
        solver.travel[body] = pack(integrate.travel(unpack(solver.travel[body]), velocity));
        BodyMass<Real> mass = solver.mass[body];
        const Vector3<Real> spin = integrate.turn(mass, velocity.angular);
        solver.mass[body].frame = mass.frame;
        solver.velocity[body].angular = pack(spin);
        Vector4<Real>& unconstrained = view.bodies.unconstrained[body].angular;
        unconstrained = pack(Vector4<Real>(unconstrained).xyz() + (spin - velocity.angular));
    }
};

}  // namespace

template <class Real>
void solve(Device& device, const StepView<Real>& view) {
    run_on_groups<TakeSubsteps>(device, view);
}

CAIRN_INSTANTIATE_STAGE(solve);

}  // namespace cairn
