// fc = M⁻¹Jᵀλ for each body, without atomics: each block leaves its part in a slot, and each body sums its own.
#pragma once

#include "lcp/problem.hpp"

namespace cairn {

/// Jᵀλ of a block's rows, as it is being summed.
template <class Real>
struct BlockImpulse {
    Twist<Real> a{}, b{};

    CAIRN_KERNEL void add(const Row<Real>& row) {
        a = {add_scaled(a.linear, row.a.linear, row.lambda), add_scaled(a.angular, row.a.angular, row.lambda)};
        b = {add_scaled(b.linear, row.b.linear, row.lambda), add_scaled(b.angular, row.b.angular, row.lambda)};
    }

    /// A slot holds the change to the whole body, even where the block has only a share of it.
    CAIRN_KERNEL Twist<Real> slot_a(const Mobility<Real>& m) const {
        return {a.linear * (m.linear_a / m.angular_a), a.angular};
    }
    CAIRN_KERNEL Twist<Real> slot_b(const Mobility<Real>& m) const {
        return {b.linear * (m.linear_b / m.angular_b), b.angular};
    }

    CAIRN_KERNEL void write_slots(const Problem<Real>& problem, int block, const Mobility<Real>& m) const {
        const BlockSlots slots = problem.graph.slots_of[block];
        if (slots.a >= 0) problem.slots[slots.a] = pack(slot_a(m));
        if (slots.b >= 0) problem.slots[slots.b] = pack(slot_b(m));
    }
};

/// Writes a block's slots from its stored rows.
template <class Real>
struct WriteSlots {
    const Problem<Real>& problem;

    CAIRN_KERNEL void operator()(int i) const {
        const Block block = problem.graph.blocks[i];
        BlockImpulse<Real> impulse;
        for (int k = 0; k < block.rows; ++k) impulse.add(problem.rows.load(block.row(k), block.has(kWide)));
        impulse.write_slots(problem, i, problem.mobility[i]);
    }
};

/// One thread sums one body's slots, in order. A hub's split slots must have been through the tree reduction.
template <class Real>
struct ReduceStrided {
    const Problem<Real>& problem;

    CAIRN_KERNEL Twist<Real> operator()(int body) const {
        const Graph& graph = problem.graph;
        const PackedTwist<Real>* slots = problem.slots + graph.first_slot[body];
        const int count = count_bits(graph.colours_held[body]);
        Twist<Real> sum = graph.split_slots[body].end > 0 ? unpack(problem.bodies.split_sum[body]) : Twist<Real>{};
        for (int k = 0; k < count; ++k) sum = sum + unpack(slots[k]);
        return sum;
    }
};

}  // namespace cairn
