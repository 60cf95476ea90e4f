// Sums M⁻¹Jᵀλ (ODE's fc) for each body, without atomics: each block writes its term as a partial, and each body sums
// its own.
#pragma once

#include "compute/warp.hpp"
#include "lcp/problem.hpp"

namespace cairn {

/// Jᵀλ of a block's rows, as it is being summed.
template <class Real>
struct BlockImpulse {
    Spatial<Real> a{}, b{};

    CAIRN_KERNEL void add(const Row<Real>& row) {
        a = {add_scaled(a.linear, row.a.linear, row.lambda), add_scaled(a.angular, row.a.angular, row.lambda)};
        b = {add_scaled(b.linear, row.b.linear, row.lambda), add_scaled(b.angular, row.b.angular, row.lambda)};
    }

    /// A partial uses the M⁻¹ of the whole body, even for a split side. A Mobility's angular member is the count of
    /// shares, so dividing by it undoes the split.
    CAIRN_KERNEL Spatial<Real> partial_a(const Mobility<Real>& m) const {
        return {a.linear * (m.linear_a / m.angular_a), a.angular};
    }
    CAIRN_KERNEL Spatial<Real> partial_b(const Mobility<Real>& m) const {
        return {b.linear * (m.linear_b / m.angular_b), b.angular};
    }

    CAIRN_KERNEL void write_partials(const Problem<Real>& problem, BlockPartials partials,
                                     const Mobility<Real>& m) const {
        store_scattered(problem.partials, partials.a, partials.b, {pack(partial_a(m)), pack(partial_b(m))});
    }
};

/// Writes a block's partials from its stored rows.
template <class Real>
struct WritePartials {
    const Problem<Real>& problem;

    CAIRN_KERNEL void operator()(int i) const {
        const Block block = problem.graph.blocks[i];
        BlockImpulse<Real> impulse;
        for (int k = 0; k < block.rows; ++k) impulse.add(problem.rows.load(block.row(k), block.has(kWide)));
        impulse.write_partials(problem, problem.graph.partials_of[i], problem.mobility[i]);
    }
};

/// One thread sums one body's partials, in order. A hub's split partials must have been through the tree reduction.
template <class Real>
struct ReduceStrided {
    const Problem<Real>& problem;

    CAIRN_KERNEL Spatial<Real> operator()(int body) const { return (*this)(body, problem.graph.partial_runs[body]); }

    CAIRN_KERNEL Spatial<Real> operator()(int body, PartialRun run) const {
        constexpr int kAtOnce = 6;  // loads that are issued together, so that their latencies overlap
        Spatial<Real> sum = run.is_split ? unpack(problem.bodies.split_sum[body]) : Spatial<Real>{};
        const int count = run.count;
        for (int done = 0; done < count; done += kAtOnce) {
            std::array<PackedSpatial<Real>, kAtOnce> partials;
            CAIRN_UNROLL
            for (int k = 0; k < kAtOnce; ++k)
                partials[k] = gather(problem.partials, done + k < count ? run.first + done + k : kFixed);
            CAIRN_UNROLL
            for (const PackedSpatial<Real>& partial : partials) sum = sum + unpack(partial);
        }
        return sum;
    }
};

}  // namespace cairn
