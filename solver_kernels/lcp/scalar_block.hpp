#pragma once

#include "compute/relay.hpp"
#include "lcp/strided_reduction.hpp"
#include "lcp/sweep_setting.hpp"

namespace cairn {

/// Reads and writes what belongs to one block. SimdBlock does the same for several at once.
template <class Real>
struct ScalarBlock {
    using Value = Real;

    const Problem<Real>& problem;
    int index;
    const Block& block;
    Relay relay{};
    BlockTurns turns{};  // for a sweep

    /// From an array with a record for each block.
    template <class Record>
    [[nodiscard]] CAIRN_KERNEL Record own(const Record* all) const {
        return all[index];
    }
    template <class Record>
    CAIRN_KERNEL void set_own(Record* all, const Record& record) const {
        all[index] = record;
    }

    /// What find(index) returns, which is a scalar.
    template <class Find>
    [[nodiscard]] CAIRN_KERNEL Real value_of(const Find& find) const {
        return find(index);
    }
    /// What find(index, block) returns, which is made of four-vectors.
    template <class Find>
    [[nodiscard]] CAIRN_KERNEL auto record_of(const Find& find) const {
        return find(index, block);
    }

    [[nodiscard]] CAIRN_KERNEL std::array<Spatial<Real>, 2> of_bodies(const PackedSpatial<Real>* all) const {
        const std::array<PackedSpatial<Real>, 2> both = load_scattered(all, block.a, block.b);
        return {unpack(both[0]), unpack(both[1])};
    }

    [[nodiscard]] CAIRN_KERNEL bool has_fixed_body() const { return block.a == kFixed || block.b == kFixed; }
    [[nodiscard]] CAIRN_KERNEL Row<Real> row(int k) const { return problem.rows.stream(block.row(k)); }
    [[nodiscard]] CAIRN_KERNEL Real lambda(int k) const { return problem.rows.lambda[block.row(k)]; }

    CAIRN_KERNEL void set_row(int k, const Row<Real>& row) const { problem.rows.store(block.row(k), row); }
    CAIRN_KERNEL void set_lambda(int k, Real lambda) const { problem.rows.lambda[block.row(k)] = lambda; }

    CAIRN_KERNEL void note_pressed(bool pressed) const {
        if (pressed && !block.has(kPressed)) problem.graph.blocks[index].flags = block.flags | kPressed;
    }

    [[nodiscard]] CAIRN_KERNEL std::array<Spatial<Real>, 2> take_travel(const Lap& lap) const {
        if (lap.travel_turn < 0) return of_bodies(problem.bodies.travel);
        const auto parts =
            relay.take(&problem.bodies.travel->linear, {block.a, lap.travel_turn}, {block.b, lap.travel_turn});
        return {{{parts[0], parts[1]}, {parts[2], parts[3]}}};
    }

    /// Waits for the block's turn at both of its bodies.
    [[nodiscard]] CAIRN_KERNEL BodyPair<Real> take_velocities(const Mobility<Real>& mobility, const Lap& lap) const {
        const auto parts =
            relay.take(&problem.bodies.velocity->linear, {block.a, lap.of(turns.a)}, {block.b, lap.of(turns.b)});
        return {{parts[0], parts[1]}, {parts[2], parts[3]}, mobility};
    }

    /// A split side only reads its hub.
    CAIRN_KERNEL void give_velocities(const BodyPair<Real>& pair, const Lap& lap) const {
        const Spatial<Real> a = problem.bodies.unlocked(block.a, pair.a);
        const Spatial<Real> b = problem.bodies.unlocked(block.b, pair.b);
        relay.give<Real>(&problem.bodies.velocity->linear, {block.has(kSplitA) ? kFixed : block.a, lap.after(turns.a)},
                         {block.has(kSplitB) ? kFixed : block.b, lap.after(turns.b)},
                         {a.linear, a.angular, b.linear, b.angular});
    }

    [[nodiscard]] CAIRN_KERNEL BlockSlots slots() const { return problem.graph.slots_of[index]; }

    CAIRN_KERNEL void fill_slots(BlockSlots slots, const BlockImpulse<Real>& impulse,
                                 const Mobility<Real>& mobility) const {
        impulse.write_slots(problem, slots, mobility);
    }
};

}  // namespace cairn
