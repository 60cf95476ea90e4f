#pragma once

#include "stages/contacts/contact_rows.hpp"
#include "stages/solve/solve.hpp"

namespace cairn {

/// Assembles a run of blocks on the CPU, several at once where they are alike.
template <class Real>
void assemble_in_lanes(const SolveView<Real>& view, Range blocks);

template <class Real>
CAIRN_KERNEL void assemble_block(const SolveView<Real>& view, int i) {
    const Block block = view.problem.graph.blocks[i];
    const auto inputs = ContactInputs<Real>::of(view, i, {view});
    view.problem.mobility[i] = inputs.mobility;
    AssembleContact<ScalarBlock<Real>>({view.problem, i, block}, inputs)();
}

}  // namespace cairn
