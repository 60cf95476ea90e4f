#pragma once

#include <array>

#include "lcp/row_step.hpp"
#include "lcp/strided_reduction.hpp"

namespace cairn {

/// The rows of one contact, in registers. All that does not depend on its bodies' velocities is done in `load`, so that
/// little is left for the moment when they are its own.
template <class Real>
class ContactStep {
public:
    static constexpr int kMaxNormals = 4;

    /// Calls aim(row) for each normal.
    template <class Aim>
    CAIRN_KERNEL void load(const Rows<Real>& rows, const Block& block, const Mobility<Real>& mobility, const Aim& aim) {
        normals_[0] = rows.load(block.row(0));
        CAIRN_UNROLL
        for (int k = 1; k < kMaxNormals; ++k) {
            normals_[k] = k < block.leading ? rows.load(block.row(k)) : Row<Real>{};
            normals_[k].a.linear = normals_[0].a.linear;
            normals_[k].b.linear = normals_[0].b.linear;
            normals_[k].adcfm = normals_[0].adcfm;
        }
        sliding_ = {rows.load(block.row(block.leading)), rows.load(block.row(block.leading + 1))};
        twist_ = block.rows > block.leading + 2 ? rows.load(block.row(block.leading + 2)) : Row<Real>{};
        CAIRN_UNROLL
        for (int k = 0; k < kMaxNormals; ++k) {
            if (k < block.leading) aim(normals_[k]);
        }
        coupling_ = {};
        if (block.leading == 1) return;
        CAIRN_UNROLL
        for (int i = 0; i < kMaxNormals; ++i) {
            CAIRN_UNROLL
            for (int j = 0; j <= i; ++j) coupling_[entry(i, j)] = mobility.product(normals_[i], normals_[j]);
        }
    }

    /// Stores the new impulses, and returns the sum of the normals'.
    CAIRN_KERNEL Real solve(const Rows<Real>& rows, const Block& block, BodyPair<Real>& pair) {
        if (block.leading == 1) {
            pair.push(normals_[0], greater(unclamped(normals_[0], normals_[0].speed(pair.a, pair.b)), Real(0)));
        } else {
            solve_normals(block.leading, pair);
        }
        Real load = 0;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxNormals; ++k) {
            if (k >= block.leading) continue;
            rows.lambda[block.row(k)] = normals_[k].lambda;
            load += normals_[k].lambda;
        }
        // Friction rows are scaled by their coefficients, so each is bounded by the load itself.
        solve_disc(rows, block, block.leading, sliding_, load, pair);
        if (block.rows > block.leading + 2) {
            pair.turn(twist_,
                      clamp(fma(-twist_.ad, twist_.spin(pair.a, pair.b), twist_.lambda + twist_.rhs), -load, load));
            rows.lambda[block.row(block.leading + 2)] = twist_.lambda;
        }
        if (const int k = block.leading + 3; block.rows > k) {
            std::array<Row<Real>, 2> rolling{rows.load(block.row(k)), rows.load(block.row(k + 1))};
            solve_disc(rows, block, k, rolling, load, pair);
        }
        return load;
    }

    [[nodiscard]] CAIRN_KERNEL BlockImpulse<Real> impulse(const Rows<Real>& rows, const Block& block) const {
        BlockImpulse<Real> sum;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxNormals; ++k) {
            if (k < block.leading) sum.add(normals_[k]);
        }
        sum.add(sliding_[0]);
        sum.add(sliding_[1]);
        sum.add(twist_);
        for (int k = block.leading + 3; k < block.rows; ++k) sum.add(rows.load(block.row(k)));
        return sum;
    }

private:
    static constexpr int kPasses = 4;

    CAIRN_KERNEL static constexpr int entry(int i, int j) { return i >= j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i; }

    // One pass over several points leaves a twist behind, which keeps a wall swaying and throws overlapping boxes
    // apart. More passes cost little: they work on λ and the rows' speeds alone, and the bodies are pushed once.
    CAIRN_KERNEL void solve_normals(int count, BodyPair<Real>& pair) {
        std::array<Real, kMaxNormals> speeds;
        std::array<Real, kMaxNormals> before;
        CAIRN_UNROLL
        for (int i = 0; i < kMaxNormals; ++i) {
            speeds[i] = normals_[i].speed(pair.a, pair.b);
            before[i] = normals_[i].lambda;
        }
        for (int pass = 0; pass < kPasses; ++pass) {
            // The row of a point that is missing stays at zero.
            CAIRN_UNROLL
            for (int i = 0; i < kMaxNormals; ++i) {
                const Real lambda = greater(unclamped(normals_[i], speeds[i]), Real(0));
                CAIRN_UNROLL
                for (int j = 0; j < kMaxNormals; ++j)
                    speeds[j] = fma(coupling_[entry(i, j)], lambda - normals_[i].lambda, speeds[j]);
                normals_[i].lambda = lambda;
            }
        }
        CAIRN_UNROLL
        for (int i = 0; i < kMaxNormals; ++i) {
            exchange(normals_[i].lambda, before[i]);
            if (i < count) pair.push(normals_[i], before[i]);
        }
    }

    CAIRN_KERNEL static void solve_disc(const Rows<Real>& rows, const Block& block, int k,
                                        std::array<Row<Real>, 2>& disc, Real radius, BodyPair<Real>& pair) {
        auto& [u, v] = disc;
        Real along_u = fma(-u.ad, u.speed(pair.a, pair.b), u.lambda + u.rhs);
        Real along_v = fma(-v.ad, v.speed(pair.a, pair.b), v.lambda + v.rhs);
        clamp_to_disc(along_u, along_v, radius);
        pair.push(u, along_u);
        pair.push(v, along_v);
        rows.lambda[block.row(k)] = along_u;
        rows.lambda[block.row(k + 1)] = along_v;
    }

    std::array<Row<Real>, kMaxNormals> normals_;
    std::array<Real, kMaxNormals*(kMaxNormals + 1) / 2> coupling_;
    std::array<Row<Real>, 2> sliding_;
    Row<Real> twist_;
};

}  // namespace cairn
