// The sweep on the CPU. It is always C++, since nvcc does not take vector types.
#include "lcp/simd_block.hpp"
#include "stages/solve/solve_block.hpp"

namespace cairn {
namespace {

template <class Real>
__attribute__((noinline, flatten)) void solve_contacts(const SolveBlock<Real>& solver, int first, int count) {
    const SimdBlock<Real> access(solver.view.problem, first, count);
    solver.sor.solve_contact(access, access.mobility());
}

template <class Real>
__attribute__((noinline, flatten)) void solve_joints(const SolveBlock<Real>& solver, int first, int count) {
    const SimdBlock<Real> access(solver.view.problem, first, count);
    solver.solve_any_joint(access, access.mobility(), solver.view.joint_blocks.header[first]);
}

template <class Real>
__attribute__((noinline, flatten)) void solve_alone(const SolveBlock<Real>& solver, int i) {
    solver(i);
}

}  // namespace

template <class Real>
void solve_in_lanes(const SolveView<Real>& view, const SweepSettings<Real>& settings, Range blocks) {
    const SolveBlock<Real> solver{view, settings};
    const Block* all = view.problem.graph.blocks;
    const std::uint8_t* locks = view.problem.bodies.locked_translation;
    for (int i = blocks.begin, count = 0; i < blocks.end; i += count) {
        count = SimdBlock<Real>::count_alike(all, {i, blocks.end}, [&](int k) {
            if (all[k].has(kSplitA | kSplitB | kWide)) return false;
            if (locks != nullptr && (gather(locks, all[k].a) | gather(locks, all[k].b)) != 0) return false;
            return all[k].is_contact() || view.joint_blocks.header[k].has_rows_of(view.joint_blocks.header[i]);
        });
        if (!settings.includes(all[i])) continue;
        if (count == 1) {
            solve_alone(solver, i);
        } else if (all[i].is_contact()) {
            solve_contacts(solver, i, count);
        } else {
            solve_joints(solver, i, count);
        }
    }
}

template void solve_in_lanes(const SolveView<float>&, const SweepSettings<float>&, Range);
template void solve_in_lanes(const SolveView<double>&, const SweepSettings<double>&, Range);

}  // namespace cairn
