#pragma once

#include "lcp/row_step.hpp"
#include "lcp/strided_reduction.hpp"

namespace cairn {

/// Reads and writes what belongs to one block. BlockLanes does the same for several at once.
template <class Real>
struct BlockSite {
    using Value = Real;

    const Problem<Real>& problem;
    int index;
    const Block& block;

    [[nodiscard]] CAIRN_KERNEL Twist<Real> of_a(const PackedTwist<Real>* all) const {
        return unpack(gather(all, block.a));
    }
    [[nodiscard]] CAIRN_KERNEL Twist<Real> of_b(const PackedTwist<Real>* all) const {
        return unpack(gather(all, block.b));
    }
    [[nodiscard]] CAIRN_KERNEL bool has_fixed_body() const { return block.a == kFixed || block.b == kFixed; }
    [[nodiscard]] CAIRN_KERNEL Row<Real> row(int k) const { return problem.rows.stream(block.row(k)); }

    [[nodiscard]] CAIRN_KERNEL Bounded<Real> bounds(int k) const {
        const RowBounds<Real> bounds = problem.rows.bounds[block.row(k)];
        return {bounds.lower, bounds.upper, bounds.is_spring != 0};
    }

    CAIRN_KERNEL void set_row(int k, const Row<Real>& row) const { problem.rows.store(block.row(k), row); }
    CAIRN_KERNEL void set_lambda(int k, Real lambda) const { problem.rows.lambda[block.row(k)] = lambda; }

    CAIRN_KERNEL void note_pressed(bool pressed) const {
        if (pressed && !block.has(kPressed)) problem.graph.blocks[index].flags = block.flags | kPressed;
    }

    CAIRN_KERNEL void set_velocities(const BodyPair<Real>& pair) const {
        const SolverBodies<Real>& bodies = problem.bodies;
        if (block.a != kFixed && !block.has(kSplitA)) bodies.velocity[block.a] = pack(bodies.unlocked(block.a, pair.a));
        if (block.b != kFixed && !block.has(kSplitB)) bodies.velocity[block.b] = pack(bodies.unlocked(block.b, pair.b));
    }

    CAIRN_KERNEL void fill_slots(const BlockImpulse<Real>& impulse, const Mobility<Real>& mobility) const {
        impulse.write_slots(problem, index, mobility);
    }
};

}  // namespace cairn
