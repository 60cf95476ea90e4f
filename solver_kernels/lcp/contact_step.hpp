#pragma once

#include <array>

#include "lcp/row_step.hpp"
#include "lcp/strided_reduction.hpp"

namespace cairn {

/// The rows of one contact, in registers. Unless kOftenSummed, it frees them early, and its impulse reads them again.
template <class Site, bool kOftenSummed, class T = typename Site::Value>
class ContactStep {
public:
    static constexpr int kMaxNormals = 4;

    CAIRN_KERNEL explicit ContactStep(const Site& site) : site_(site), block_(site.block) {
        normals_[0] = site.row(0);
        sliding_ = {site.row(block_.leading), site.row(block_.leading + 1)};
        CAIRN_UNROLL
        for (int k = 1; k < kMaxNormals; ++k) {
            normals_[k] = k < block_.leading ? site.row(k) : Row<T>{};
            normals_[k].a.linear = normals_[0].a.linear;
            normals_[k].b.linear = normals_[0].b.linear;
            normals_[k].adcfm = normals_[0].adcfm;
        }
        twist_ = twists() ? site.row(block_.leading + 2) : Row<T>{};
    }

    template <class Visit>
    CAIRN_KERNEL void for_each_normal(const Visit& visit) {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxNormals; ++k) {
            if (k < block_.leading) visit(normals_[k]);
        }
    }

    /// A gap that is still open at the end of a step is the next one's to close. Braking for it now would spoil a
    /// bounce, and deflect what was going to miss. But rounding must not let one corner of a face land alone.
    CAIRN_KERNEL void leave_open_gaps() {
        const auto is_open = [](const Row<T>& row, T past) { return row.lambda == T(0) && row.gap > past * row.ad; };
        T level(0);
        for_each_normal([&](const Row<T>& row) { level = select(is_open(row, 0), level, T(kLevel)); });
        for_each_normal([&](Row<T>& row) { row.gap = select(is_open(row, level), T(kHuge<double>), row.gap); });
    }

    CAIRN_KERNEL void couple(const Mobility<T>& mobility) {
        coupling_ = {};
        if (block_.leading == 1) return;
        CAIRN_UNROLL
        for (int i = 0; i < kMaxNormals; ++i) {
            CAIRN_UNROLL
            for (int j = 0; j <= i; ++j) coupling_[entry(i, j)] = mobility.product(normals_[i], normals_[j]);
        }
    }

    CAIRN_KERNEL void solve(BodyPair<T>& pair) {
        if (block_.leading == 1) {
            pair.push(normals_[0], greater(unclamped(normals_[0], normals_[0].speed(pair.a, pair.b)), T(0)));
        } else {
            solve_normals(block_.leading, pair);
        }
        // Friction rows are scaled by their coefficients, so each is bounded by the load itself.
        const T most = load();
        solve_disc(sliding_, most, pair);
        if (twists()) {
            const T lambda = fma(-twist_.ad, twist_.spin(pair.a, pair.b), twist_.lambda + twist_.rhs);
            pair.turn(twist_, clamp(lambda, -most, most));
        }
        if (const int k = block_.leading + 3; block_.rows > k) {
            std::array<Row<T>, 2> rolling{site_.row(k), site_.row(k + 1)};
            solve_disc(rolling, most, pair);
            store(k, rolling);
        }
    }

    CAIRN_KERNEL void store() const {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxNormals; ++k) {
            if (k < block_.leading) site_.set_lambda(k, normals_[k].lambda);
        }
        store(block_.leading, sliding_);
        if (twists()) site_.set_lambda(block_.leading + 2, twist_.lambda);
        site_.note_pressed(load() > T(0));
    }

    [[nodiscard]] CAIRN_KERNEL BlockImpulse<T> impulse() const {
        BlockImpulse<T> sum;
        if constexpr (kOftenSummed) {
            CAIRN_UNROLL
            for (int k = 0; k < kMaxNormals; ++k) {
                if (k < block_.leading) sum.add(normals_[k]);
            }
            sum.add(sliding_[0]);
            sum.add(sliding_[1]);
            sum.add(twist_);
        }
        for (int k = kOftenSummed ? block_.leading + 3 : 0; k < block_.rows; ++k) sum.add(site_.row(k));
        return sum;
    }

private:
    static constexpr int kPasses = 4;
    static constexpr double kLevel = 1e-4;  // metres: points this near land with one that has landed

    CAIRN_KERNEL static constexpr int entry(int i, int j) { return i >= j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i; }

    [[nodiscard]] CAIRN_KERNEL bool twists() const { return block_.rows > block_.leading + 2; }

    [[nodiscard]] CAIRN_KERNEL T load() const {
        return ((normals_[0].lambda + normals_[1].lambda) + normals_[2].lambda) + normals_[3].lambda;
    }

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
                Row<T>& row = normals_[i];
                // Each row waits for the last, so this is as short as it can be. The sign of a zero is lost in λ.
                const T change = quick_max(-row.lambda, fma(-row.ad, speeds[i], fma(-row.adcfm, row.lambda, row.rhs)));
                CAIRN_UNROLL
                for (int j = 0; j < kMaxNormals; ++j) speeds[j] = fma(coupling_[entry(i, j)], change, speeds[j]);
                row.lambda += change;
            }
        }
        CAIRN_UNROLL
        for (int i = 0; i < kMaxNormals; ++i) {
            exchange(normals_[i].lambda, before[i]);
            if (i < count) pair.push(normals_[i], before[i]);
        }
    }

    CAIRN_KERNEL static void solve_disc(std::array<Row<T>, 2>& disc, T radius, BodyPair<T>& pair) {
        auto& [u, v] = disc;
        T along_u = unclamped(u, u.speed(pair.a, pair.b));
        T along_v = unclamped(v, v.speed(pair.a, pair.b));
        clamp_to_disc(along_u, along_v, radius);
        pair.push(u, along_u);
        pair.push(v, along_v);
    }

    CAIRN_KERNEL void store(int k, const std::array<Row<T>, 2>& disc) const {
        site_.set_lambda(k, disc[0].lambda);
        site_.set_lambda(k + 1, disc[1].lambda);
    }

    const Site& site_;
    const Block& block_;
    std::array<Row<T>, kMaxNormals> normals_;
    std::array<T, kMaxNormals*(kMaxNormals + 1) / 2> coupling_;
    std::array<Row<T>, 2> sliding_;
    Row<T> twist_;
};

}  // namespace cairn
