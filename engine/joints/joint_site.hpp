#pragma once

#include "dynamics/substep.hpp"
#include "lcp/adcfm_b.hpp"
#include "lcp/inv_mjt.hpp"

namespace cairn {

/// A joint and its block, in a step.
template <class Real>
struct JointSite {
    const StepView<Real>& view;
    int index;  // of the block
    Substep<Real> substep;
    Block block = view.problem.graph.blocks[index];
    int joint = view.problem.graph.source[index];
    JointHeader header = view.joints.header[joint];
    Mobility<Real> mobility = view.problem.mobility[index];

    [[nodiscard]] CAIRN_KERNEL Real& lambda(int k) const { return view.problem.rows.lambda[block.row(k)]; }

    [[nodiscard]] CAIRN_KERNEL ComputeInvMJT<Real> whitening() const {
        return {gather(view.problem.bodies.mass, block.a), gather(view.problem.bodies.mass, block.b)};
    }

    /// Takes a whitened row.
    CAIRN_KERNEL void store(int k, Row<Real> row, bool soft, bool wide = false) const {
        ComputeAdcfmB<Real>{mobility, 1}(row, 0, soft ? substep.joint().compliance : Real(0));
        view.problem.rows.store(block.row(k), row, wide);
    }
};

}  // namespace cairn
