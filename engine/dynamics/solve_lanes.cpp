// The sweep on the CPU. It is always C++, since nvcc does not take vector types.
#include "dynamics/solve_block.hpp"
#include "lcp/simd_block.hpp"

namespace cairn {
namespace {

template <class Real>
__attribute__((noinline, flatten)) void solve_contacts(const SolveBlock<Real>& solver, int first, int count) {
    const SimdBlock<Real> site(solver.view.problem, first, count);
    solver.sor.solve_contact(site, site.mobility());
}

template <class Real>
__attribute__((noinline, flatten)) void solve_joints(const SolveBlock<Real>& solver, int first, int count) {
    const SimdBlock<Real> site(solver.view.problem, first, count);
    solver.solve_any_joint(site, site.mobility(), solver.view.joints.blocks.header[first]);
}

template <class Real>
__attribute__((noinline, flatten)) void solve_alone(const SolveBlock<Real>& solver, int i) {
    solver(i);
}

}  // namespace

template <class Real>
void solve_in_lanes(const StepView<Real>& view, const SweepSetting<Real>& setting, Range blocks) {
    const SolveBlock<Real> solver{view, setting};
    const Block* all = view.problem.graph.blocks;
    const std::uint8_t* locks = view.problem.bodies.locks;
    for (int i = blocks.begin, count = 0; i < blocks.end; i += count) {
        count = SimdBlock<Real>::count_alike(all, {i, blocks.end}, [&](int k) {
            if (all[k].has(kSplitA | kSplitB | kWide)) return false;
            if (locks != nullptr && (gather(locks, all[k].a) | gather(locks, all[k].b)) != 0) return false;
            return all[k].has(kContact) || view.joints.blocks.header[k].has_form_of(view.joints.blocks.header[i]);
        });
        if (!setting.includes(all[i])) continue;
        if (count == 1) {
            solve_alone(solver, i);
        } else if (all[i].has(kContact)) {
            solve_contacts(solver, i, count);
        } else {
            solve_joints(solver, i, count);
        }
    }
}

template void solve_in_lanes(const StepView<float>&, const SweepSetting<float>&, Range);
template void solve_in_lanes(const StepView<double>&, const SweepSetting<double>&, Range);

}  // namespace cairn
