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

    /// Making a joint's rows reads these one after another.
    CAIRN_KERNEL void prefetch_all() const {
        const Joints<Real>& joints = view.joints;
        prefetch(joints.anchors + joint);
        prefetch(joints.memory + joint);
        prefetch(joints.coupling + joint);
        prefetch_body(block.a);
        prefetch_body(block.b);
        for (int k = 0; k < block.rows; ++k) prefetch(&lambda(k));
        if (header.kind != JointKind::Point) prefetch(joints.axes + joint);
        if (header.drive_rows != 0) prefetch(&joints.drives[joint][highest_bit(header.drive_rows) / kDriveRows]);
    }

    CAIRN_KERNEL void prefetch_body(int body) const {
        if (body == kFixed) return;
        prefetch(view.bodies.placement + body);
        prefetch(view.problem.bodies.mass + body);
        prefetch(view.problem.bodies.travel + body);
    }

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
