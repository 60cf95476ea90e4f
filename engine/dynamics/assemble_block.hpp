#pragma once

#include "contacts/contact_rows.hpp"
#include "joints/joint_block.hpp"

namespace cairn {

/// Assembles a run of blocks on the CPU, several at once where they are alike.
template <class Real>
void assemble_in_lanes(const StepView<Real>& view, Range blocks);

template <Blocks kBlocks = Blocks::Any, class Real>
CAIRN_KERNEL void assemble_block(const StepView<Real>& view, int i) {
    const Graph& graph = view.problem.graph;
    const Block block = graph.blocks[i];
    if (kBlocks == Blocks::Contacts || block.has(kContact)) {
        const auto facts = ContactFacts<Real>::of(view, i);
        view.problem.mobility[i] = facts.mobility;
        // A sweep reads it before it knows whether the block is a joint.
        if (kBlocks == Blocks::Any && view.has_joints()) view.joints.blocks.header[i] = {};
        return AssembleContact<ScalarBlock<Real>>({view.problem, i, block}, facts, view.time_step())();
    }
    assemble_joint(view, i, Substep<Real>::of_block(view, block));
}

}  // namespace cairn
