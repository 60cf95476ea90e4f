// Sends each block to the code that assembles its kind.
#pragma once

#include "stages/contacts/contact_rows.hpp"
#include "stages/joints/joint_block.hpp"
#include "stages/solve/solve.hpp"

namespace cairn {

/// Assembles a run of blocks on the CPU, several at once where they are alike.
template <class Real>
void assemble_in_lanes(const SolveView<Real>& view, Range blocks);

/// Writes what a contact's block has besides its rows.
template <class Real>
CAIRN_KERNEL void begin_contact_block(const SolveView<Real>& view, int i, const Mobility<Real>& mobility,
                                      bool has_joints) {
    view.problem.mobility[i] = mobility;
    // A sweep loads a joint's header before it knows the block's kind.
    if (has_joints) view.joint_blocks.header[i] = {};
}

template <ConstraintSet kSet = ConstraintSet::Any, class Real>
CAIRN_KERNEL void assemble_block(const SolveView<Real>& view, int i) {
    const Block block = view.problem.graph.blocks[i];
    if (kSet == ConstraintSet::Contacts || block.is_contact()) {
        const auto inputs = ContactInputs<Real>::of(view, i);
        begin_contact_block(view, i, inputs.mobility, kSet == ConstraintSet::Any && view.has_joints());
        return AssembleContact<ScalarBlock<Real>>({view.problem, i, block}, inputs, view.time_step())();
    }
    assemble_joint(view, i, view.substep_of(block));
}

}  // namespace cairn
