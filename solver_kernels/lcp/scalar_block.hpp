#pragma once

#include "compute/relay.hpp"
#include "lcp/strided_reduction.hpp"
#include "lcp/sweep_settings.hpp"

namespace cairn {

/// Reads and writes the memory of one block. SimdBlock has the same members for several blocks at once, so code that is
/// a template over the two, as a `BlockAccess`, serves CUDA and the CPU's vector lanes alike.
template <class Real>
struct ScalarBlock {
    using Value = Real;
    static constexpr bool kIsSlim = true;  // of the rows that it gives

    const Problem<Real>& problem;
    int index;
    const Block& block;
    Relay relay{};
    BlockTickets tickets{};  // for a sweep

    [[nodiscard]] CAIRN_KERNEL std::array<Spatial<Real>, 2> of_bodies(const PackedSpatial<Real>* all) const {
        const std::array<PackedSpatial<Real>, 2> both = load_scattered(all, block.a, block.b);
        return {unpack(both[0]), unpack(both[1])};
    }

    [[nodiscard]] CAIRN_KERNEL bool has_fixed_body() const { return block.a == kFixed || block.b == kFixed; }
    [[nodiscard]] CAIRN_KERNEL Row<Real> row(int k) const { return problem.rows.stream(block.row(k)); }
    /// Two rows of friction that are bounded together.
    [[nodiscard]] CAIRN_KERNEL std::array<Row<Real>, 2> disc(int k) const { return {row(k), row(k + 1)}; }

    CAIRN_KERNEL void set_row(int k, const Row<Real>& row) const { problem.rows.store(block.row(k), row); }
    CAIRN_KERNEL void set_lambda(int k, Real lambda) const { problem.rows.lambda[block.row(k)] = lambda; }

    [[nodiscard]] CAIRN_KERNEL Vector3<Real> impulse_sum() const {
        return Vector4<Real>(problem.impulse_sums[index]).xyz();
    }
    CAIRN_KERNEL void set_impulse_sum(const Vector3<Real>& sum) const { problem.impulse_sums[index] = pack(sum); }

    CAIRN_KERNEL void note_pressed(bool pressed) const {
        if (pressed && !block.has(kPressed)) problem.graph.blocks[index].flags = block.flags | kPressed;
    }

    [[nodiscard]] CAIRN_KERNEL std::array<Spatial<Real>, 2> take_delta_poses(const SweepTickets& sweep) const {
        if (sweep.delta_pose_ticket < 0) return of_bodies(problem.bodies.delta_pose);
        const auto parts = relay.take(&problem.bodies.delta_pose->linear, {block.a, sweep.delta_pose_ticket},
                                      {block.b, sweep.delta_pose_ticket});
        return {{{parts[0], parts[1]}, {parts[2], parts[3]}}};
    }

    /// Waits until the block's tickets come up at both of its bodies.
    [[nodiscard]] CAIRN_KERNEL BodyPair<Real> take_velocities(const Mobility<Real>& mobility,
                                                              const SweepTickets& sweep) const {
        const auto parts = relay.take(&problem.bodies.velocity->linear, {block.a, sweep.of(tickets.a)},
                                      {block.b, sweep.of(tickets.b)});
        return {{parts[0], parts[1]}, {parts[2], parts[3]}, mobility};
    }

    /// Hands both bodies on to the next tickets. A split side only reads its hub, and hands nothing on.
    CAIRN_KERNEL void give_velocities(const BodyPair<Real>& pair, const SweepTickets& sweep) const {
        const Spatial<Real> a = problem.bodies.with_locks(block.a, pair.a);
        const Spatial<Real> b = problem.bodies.with_locks(block.b, pair.b);
        relay.give<Real>(&problem.bodies.velocity->linear,
                         {block.has(kSplitA) ? kFixed : block.a, sweep.after(tickets.a)},
                         {block.has(kSplitB) ? kFixed : block.b, sweep.after(tickets.b)},
                         {a.linear, a.angular, b.linear, b.angular});
    }

    [[nodiscard]] CAIRN_KERNEL BlockPartials partials() const { return problem.graph.partials_of[index]; }

    CAIRN_KERNEL void write_partials(BlockPartials partials, const BlockImpulse<Real>& impulse,
                                     const Mobility<Real>& mobility) const {
        impulse.write_partials(problem, partials, mobility);
    }
};

}  // namespace cairn
