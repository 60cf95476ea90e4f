#pragma once

#include <array>

#include "lcp/row_step.hpp"
#include "lcp/strided_reduction.hpp"

namespace cairn {

/// The rows of one contact, in registers. All that does not depend on its bodies' velocities is done in `load`, so that
/// little is left for the moment when they are its own.
template <class T>
class ContactStep {
public:
    static constexpr int kMaxNormals = 4;

    /// Calls aim(row) for each normal.
    template <class Site, class Aim>
    CAIRN_KERNEL void load(const Site& site, const Mobility<T>& mobility, const Aim& aim) {
        const Block& block = site.block;
        normals_[0] = site.row(0);
        CAIRN_UNROLL
        for (int k = 1; k < kMaxNormals; ++k) {
            normals_[k] = k < block.leading ? site.row(k) : Row<T>{};
            normals_[k].a.linear = normals_[0].a.linear;
            normals_[k].b.linear = normals_[0].b.linear;
            normals_[k].adcfm = normals_[0].adcfm;
        }
        sliding_ = {site.row(block.leading), site.row(block.leading + 1)};
        twist_ = block.rows > block.leading + 2 ? site.row(block.leading + 2) : Row<T>{};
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

    template <class Site>
    CAIRN_KERNEL void solve(const Site& site, BodyPair<T>& pair) {
        const Block& block = site.block;
        if (block.leading == 1) {
            pair.push(normals_[0], greater(unclamped(normals_[0], normals_[0].speed(pair.a, pair.b)), T(0)));
        } else {
            solve_normals(block.leading, pair);
        }
        T load(0);
        CAIRN_UNROLL
        for (int k = 0; k < kMaxNormals; ++k) {
            if (k >= block.leading) continue;
            site.set_lambda(k, normals_[k].lambda);
            load += normals_[k].lambda;
        }
        // Friction rows are scaled by their coefficients, so each is bounded by the load itself.
        solve_disc(site, block.leading, sliding_, load, pair);
        if (block.rows > block.leading + 2) {
            pair.turn(twist_,
                      clamp(fma(-twist_.ad, twist_.spin(pair.a, pair.b), twist_.lambda + twist_.rhs), -load, load));
            site.set_lambda(block.leading + 2, twist_.lambda);
        }
        if (const int k = block.leading + 3; block.rows > k) {
            std::array<Row<T>, 2> rolling{site.row(k), site.row(k + 1)};
            solve_disc(site, k, rolling, load, pair);
        }
        site.note_pressed(load > T(0));
    }

    template <class Site>
    [[nodiscard]] CAIRN_KERNEL BlockImpulse<T> impulse(const Site& site) const {
        const Block& block = site.block;
        BlockImpulse<T> sum;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxNormals; ++k) {
            if (k < block.leading) sum.add(normals_[k]);
        }
        sum.add(sliding_[0]);
        sum.add(sliding_[1]);
        sum.add(twist_);
        for (int k = block.leading + 3; k < block.rows; ++k) sum.add(site.row(k));
        return sum;
    }

private:
    static constexpr int kPasses = 4;

    CAIRN_KERNEL static constexpr int entry(int i, int j) { return i >= j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i; }

    // One pass over several points leaves a twist behind, which keeps a wall swaying and throws overlapping boxes
    // apart. More passes cost little: they work on λ and the rows' speeds alone, and the bodies are pushed once.
    CAIRN_KERNEL void solve_normals(int count, BodyPair<T>& pair) {
        std::array<T, kMaxNormals> speeds;
        std::array<T, kMaxNormals> before;
        CAIRN_UNROLL
        for (int i = 0; i < kMaxNormals; ++i) {
            speeds[i] = normals_[i].speed(pair.a, pair.b);
            before[i] = normals_[i].lambda;
        }
        for (int pass = 0; pass < kPasses; ++pass) {
            // The row of a point that is missing stays at zero.
            CAIRN_UNROLL
            for (int i = 0; i < kMaxNormals; ++i) {
                const T lambda = greater(unclamped(normals_[i], speeds[i]), T(0));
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

    template <class Site>
    CAIRN_KERNEL static void solve_disc(const Site& site, int k, std::array<Row<T>, 2>& disc, T radius,
                                        BodyPair<T>& pair) {
        auto& [u, v] = disc;
        T along_u = fma(-u.ad, u.speed(pair.a, pair.b), u.lambda + u.rhs);
        T along_v = fma(-v.ad, v.speed(pair.a, pair.b), v.lambda + v.rhs);
        clamp_to_disc(along_u, along_v, radius);
        pair.push(u, along_u);
        pair.push(v, along_v);
        site.set_lambda(k, along_u);
        site.set_lambda(k + 1, along_v);
    }

    std::array<Row<T>, kMaxNormals> normals_;
    std::array<T, kMaxNormals*(kMaxNormals + 1) / 2> coupling_;
    std::array<Row<T>, 2> sliding_;
    Row<T> twist_;
};

}  // namespace cairn
