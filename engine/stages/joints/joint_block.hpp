// What a joint's block needs outside of the sweeps: its assembly, and its update after each substep.
#pragma once

#include "lcp/strided_reduction.hpp"
#include "stages/joints/joint_impulses.hpp"
#include "stages/joints/wide_rows.hpp"

namespace cairn {

/// Copies what the sweeps make a joint's rows from into the order of the blocks, and returns Jᵀλ for the warm start.
template <class Real>
CAIRN_KERNEL BlockImpulse<Real> lay_out_joint(const SolveView<Real>& view, int index, const Block& block,
                                              const JointAtStart<Real>& start, const JointForces<Real>& impulses) {
    const JointHeader& header = start.header;
    const bool has_angles = header.kind != JointKind::Point;
    const JointAnchors<Real> anchors = start.anchors();
    const JointAxes<Real> axes = has_angles ? view.joints.axes[start.joint] : JointAxes<Real>{};
    const JointHistory history = has_angles ? view.joints.history[start.joint] : JointHistory{};
    const Vector3<Real> between_centres = start.between_centres();
    const auto ends = JointEnds<Real>::of_block(view, index, block, 0);
    const JointBlocks<Real>& blocks = view.joint_blocks;
    blocks.anchors[index] = anchors;
    blocks.between_centres[index] = pack(between_centres);
    if (has_angles) blocks.axes[index] = axes;
    if (has_angles) blocks.progress[index] = {Real(history.twist), Real(history.revolutions), 0, 0};

    std::array<Row<Real>, kCoordinates> rows = ends.frames(header, anchors, between_centres).rows(axes);
    BlockImpulse<Real> sum;
    CAIRN_UNROLL
    for (int k = 0; k < kCoordinates; ++k) {
        rows[k].lambda = impulses[k];
        if (header.uses(k)) sum.add(rows[k]);
    }
    sum.a.angular = ends.a.mass.whitening() * sum.a.angular;
    sum.b.angular = ends.b.mass.whitening() * sum.b.angular;
    return sum;
}

/// Gives a joint's block the last step's forces as its first impulses, and writes its partials.
template <class Real>
CAIRN_KERNEL void assemble_joint(const SolveView<Real>& view, int index, Substep<Real> substep) {
    const Problem<Real>& problem = view.problem;
    const Block block = problem.graph.blocks[index];
    const int joint = problem.graph.item_of[index];
    const JointHeader header = view.joints.header[joint];
    const Mobility<Real> mobility = problem.mobility_of(block);
    JointForces<Real> impulses = scaled(view.joints.forces[joint], substep.h);
    problem.mobility[index] = mobility;
    view.joint_blocks.header[index] = header;
    if (header.breakable) view.summed_impulses[joint] = {};

    const JointImpulses<Real> rows{header, block, problem.rows.lambda};
    rows.for_each_drive_row([&](int coordinate, int kind, int k) {
        problem.rows.lambda[block.row(k)] = view.joints.drive_forces[joint][coordinate][kind] * substep.h;
    });
    CAIRN_UNROLL
    for (int k = 0; k < kCoordinates; ++k) {
        if (rows.has_own_row(k)) problem.rows.lambda[block.row(rows.own_row(k))] = impulses[k];
        if (!rows.has_own_row(k)) impulses[k] = net_drive_impulse(rows, header, k);
    }

    const BlockPartials partials = problem.graph.partials_of[index];
    if (!header.is_wide()) {
        return lay_out_joint(view, index, block, {view.bodies, view.joints, joint, header}, impulses)
            .write_partials(problem, partials, mobility);
    }
    WideRows<Real>::make(view, index, substep, 0);
    WritePartials<Real>{problem}(index);
}

/// Runs after each substep's change of pose. A breakable joint adds its impulses to their sum over the step, and a gear
/// or a custom joint makes its stored rows again.
template <bool kMayBeWide, class Real>
CAIRN_KERNEL void update_joint(const SolveView<Real>& view, int index, Substep<Real> substep, Real time) {
    const JointHeader header = view.joint_blocks.header[index];
    if (header.breakable) {
        const Block block = view.problem.graph.blocks[index];
        const JointForces<Real> impulses =
            JointImpulses<Real>{header, block, view.problem.rows.lambda}.along_coordinates();
        JointForces<Real>& summed = view.summed_impulses[view.problem.graph.item_of[index]];
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) summed[k] += impulses[k];
    }
    if (kMayBeWide && header.is_wide()) WideRows<Real>::make(view, index, substep, time);
}

}  // namespace cairn
