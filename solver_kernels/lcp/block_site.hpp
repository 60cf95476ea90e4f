#pragma once

#include "compute/relay.hpp"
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
    Relay relay{};
    BlockTurns turns{};  // for a sweep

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

    /// Waits for the block's turn at both of its bodies.
    [[nodiscard]] CAIRN_KERNEL BodyPair<Real> take_velocities(const Mobility<Real>& mobility) const {
        PackedTwist<Real> a{};
        PackedTwist<Real> b{};
        for (bool ready = false; !ready;) {
            ready = take(block.a, turns.a, a);
            ready &= take(block.b, turns.b, b);
        }
        return {unpack(a), unpack(b), mobility};
    }

    CAIRN_KERNEL void give_velocities(const BodyPair<Real>& pair) const {
        if (block.a != kFixed && !block.has(kSplitA)) give(block.a, turns.a, pair.a);
        if (block.b != kFixed && !block.has(kSplitB)) give(block.b, turns.b, pair.b);
    }

    CAIRN_KERNEL void fill_slots(const BlockImpulse<Real>& impulse, const Mobility<Real>& mobility) const {
        impulse.write_slots(problem, index, mobility);
    }

private:
    CAIRN_KERNEL bool take(int body, Turn turn, PackedTwist<Real>& into) const {
        if (body == kFixed) return true;
        const PackedTwist<Real>& from = problem.bodies.velocity[body];
        return relay.take(from.linear, from.angular, turn.own, into.linear, into.angular);
    }

    CAIRN_KERNEL void give(int body, Turn turn, const Twist<Real>& velocity) const {
        PackedTwist<Real>& to = problem.bodies.velocity[body];
        relay.give(to.linear, to.angular, turn.next, problem.bodies.unlocked(body, velocity).linear, velocity.angular);
    }
};

}  // namespace cairn
