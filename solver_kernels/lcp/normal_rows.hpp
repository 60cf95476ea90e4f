#pragma once

#include <array>

#include "lcp/row_step.hpp"

namespace cairn {

/// The normal rows of one contact, solved together.
///
/// One pass over several points leaves a twist behind, which keeps a wall swaying and throws overlapping boxes apart.
/// More passes cost no memory traffic, and little arithmetic: they work on λ and the rows' speeds alone, and the bodies
/// are pushed once at the end.
template <class T>
struct NormalRows {
    static constexpr int kMost = 4;
    static constexpr int kPasses = 4;

    std::array<Row<T>, kMost> rows;
    int count;

    CAIRN_KERNEL void solve(BodyPair<T>& pair) {
        if (count == 1) return pair.push(rows[0], greater(unclamped(rows[0], rows[0].speed(pair.a, pair.b)), T(0)));
        std::array<T, kMost> speeds;
        std::array<T, kMost> before;
        std::array<std::array<T, kMost>, kMost> coupling;
        CAIRN_UNROLL
        for (int i = 0; i < kMost; ++i) {
            speeds[i] = rows[i].speed(pair.a, pair.b);
            before[i] = rows[i].lambda;
            CAIRN_UNROLL
            for (int j = 0; j <= i; ++j) coupling[i][j] = coupling[j][i] = pair.mobility.product(rows[i], rows[j]);
        }
        for (int pass = 0; pass < kPasses; ++pass) {
            CAIRN_UNROLL
            for (int i = 0; i < kMost; ++i) {
                if (i >= count) continue;
                const T lambda = greater(unclamped(rows[i], speeds[i]), T(0));
                CAIRN_UNROLL
                for (int j = 0; j < kMost; ++j) speeds[j] = fma(coupling[i][j], lambda - rows[i].lambda, speeds[j]);
                rows[i].lambda = lambda;
            }
        }
        CAIRN_UNROLL
        for (int i = 0; i < kMost; ++i) {
            exchange(rows[i].lambda, before[i]);
            if (i < count) pair.push(rows[i], before[i]);
        }
    }
};

}  // namespace cairn
