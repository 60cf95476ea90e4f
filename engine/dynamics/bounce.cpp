#include "contacts/restitution.hpp"
#include "dynamics/groups.hpp"
#include "world/stages.hpp"

namespace cairn {
namespace {

// Only the islands in which something bounces are swept again, so that the rest do not depend on their group.
template <class Real>
struct Bounce {
    static constexpr int kThreads = 256;  // so that each has the registers for a block's rows

    const StepView<Real>& view;
    int index;

    CAIRN_KERNEL void operator()(Team& team) const {
        const Graph& graph = view.problem.graph;
        const Group& group = graph.groups[index];
        const auto substep = Substep<Real>::of_group(view, index);
        team.for_each(group.blocks.begin, group.blocks.end, [&](int i) {
            if (!graph.blocks[i].has(kContact) || !aim_bounce(view, i, substep)) return;
            set_flags(island_of(graph.blocks[i].a).flags, kBounces);
            set_flags(view.islands.plans[index].bounces, 1);
        });
        if (!view.islands.plans[index].bounces) return;
        team.for_each(group.blocks.begin, group.blocks.end, [&](int i) {
            Block& block = graph.blocks[i];
            if (bounces(block.a == kFixed ? block.b : block.a)) block.flags |= kActive;
        });
        const auto included = [&](int hub) { return graph.group_of[hub] == index && bounces(hub); };
        const SweepSetting<Real> setting = sweep_setting(substep, false, substep.count, kActive);
        for (int pass = 0; pass < kBounceSweeps; ++pass) {
            start_sweep(team, view.problem, group, SolveBlock<Real>{view, setting}, included);
            team.wait();
        }
    }

private:
    [[nodiscard]] CAIRN_KERNEL Island& island_of(int body) const {
        return view.islands.islands[view.islands.island_of[body]];
    }
    [[nodiscard]] CAIRN_KERNEL bool bounces(int body) const { return (island_of(body).flags & kBounces) != 0; }
};

}  // namespace

template <class Real>
void bounce(Device& device, const StepView<Real>& view) {
    run_on_groups<Bounce<Real>>(device, view);
}

CAIRN_INSTANTIATE_STAGE(bounce);

}  // namespace cairn
