// Assembly on the CPU. It is always C++, since nvcc does not take vector types.
#include "dynamics/assemble_block.hpp"
#include "lcp/simd_block.hpp"

namespace cairn {
namespace {

// Blocks are in order of colour, so their manifolds are far apart.
template <class Real>
CAIRN_KERNEL void look_ahead(const StepView<Real>& view, int i, int end) {
    const auto manifold_of = [&](int block) {
        return view.problem.graph.source[lesser(block, end - 1)] - view.setting->joints;
    };
    if (const int later = manifold_of(i + 8); later >= 0) {
        prefetch(view.manifolds.header + later);
        prefetch(view.manifolds.points + later);
        prefetch(&view.manifolds.points[later].points.back());
        prefetch(view.manifolds.forces + later);
        prefetch(&view.manifolds.forces[later].rolling);
    }
    if (const int soon = manifold_of(i + 4); soon >= 0) {
        prefetch(view.pairs.keys + view.manifolds.header[soon].pair);
        prefetch(view.pairs.axis + view.manifolds.header[soon].pair);
    }
}

template <class Real>
__attribute__((noinline, flatten)) void assemble_together(const StepView<Real>& view, int first, int count, int end) {
    std::array<ContactFacts<Real>, Lanes<Real>::kCount> each;
    for (int k = 0; k < count; ++k) {
        look_ahead(view, first + k, end);
        new (&each[k]) ContactFacts<Real>(ContactFacts<Real>::of(view, first + k));  // with no copy
        view.problem.mobility[first + k] = each[k].mobility;
        if (view.has_joints()) view.joints.blocks.header[first + k] = {};
    }
    const auto facts = in_lanes<ContactFacts, Real>([&](int k) -> const auto& { return each[lesser(k, count - 1)]; });
    AssembleContact<SimdBlock<Real>>({view.problem, first, count}, facts, view.time_step())();
}

}  // namespace

template <class Real>
void assemble_in_lanes(const StepView<Real>& view, Range blocks) {
    for (int i = blocks.begin, count = 0; i < blocks.end; i += count) {
        count = SimdBlock<Real>::count_alike(view.problem.graph.blocks, {i, blocks.end},
                                             [&](int k) { return view.problem.graph.blocks[k].has(kContact); });
        count == 1 ? assemble_block(view, i) : assemble_together(view, i, count, blocks.end);
    }
}

template void assemble_in_lanes(const StepView<float>&, Range);
template void assemble_in_lanes(const StepView<double>&, Range);

}  // namespace cairn
