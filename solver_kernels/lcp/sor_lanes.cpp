// The sweep on the CPU. It is always C++, since nvcc does not take vector types.
#include "lcp/block_lanes.hpp"
#include "lcp/sor.hpp"

namespace cairn {
namespace {

template <class Real>
CAIRN_KERNEL bool suits_lanes(const Block& block, const std::uint8_t* locks) {
    if (block.has(kSplitA | kSplitB) || !(block.has(kContact) || JointStep<Real>::holds(block))) return false;
    return locks == nullptr || (gather(locks, block.a) | gather(locks, block.b)) == 0;
}

template <class Step, class Real>
__attribute__((noinline, flatten)) void solve_together(const SorLcp<Real>& sor, const Problem<Real>& problem, int first,
                                                       int count) {
    const BlockLanes<Real> site(problem, first, count);
    sor.template load_and_solve<Step>(site, site.mobility());
}

template <class Real>
__attribute__((noinline, flatten)) void solve_alone(const SorLcp<Real>& sor, int i) {
    sor(i, Relay{});
}

}  // namespace

template <class Real>
void solve_in_lanes(const Problem<Real>& problem, const SweepSetting<Real>& setting, Range blocks) {
    const SorLcp<Real> sor(problem, setting);
    for (int i = blocks.begin, count = 0; i < blocks.end; i += count) {
        const Block& first = problem.graph.blocks[i];
        count = BlockLanes<Real>::count_alike(problem.graph.blocks, {i, blocks.end}, [&](const Block& block) {
            return suits_lanes<Real>(block, problem.bodies.locks);
        });
        if (!sor.includes(first)) continue;
        if (count == 1) {
            solve_alone(sor, i);
        } else if (first.has(kContact)) {
            solve_together<ContactStep<Lanes<Real>>>(sor, problem, i, count);
        } else {
            solve_together<JointStep<Lanes<Real>>>(sor, problem, i, count);
        }
    }
}

template void solve_in_lanes(const Problem<float>&, const SweepSetting<float>&, Range);
template void solve_in_lanes(const Problem<double>&, const SweepSetting<double>&, Range);

}  // namespace cairn
