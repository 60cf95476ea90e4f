#pragma once

#include "compute/intrinsics.hpp"
#include "math/scalar.hpp"

namespace cairn {

/// Disjoint sets that any number of threads may join at once (Jaiganesh and Burtscher 2018). A root is always hooked
/// to a lower one, so each set's root is its lowest member, whatever the order of the joins.
struct UnionFind {
    int* parent;

    [[nodiscard]] CAIRN_KERNEL int root(int i) const {
        for (int above = atomic_load(parent[i]); above != i;) {
            const int next = atomic_load(parent[above]);
            if (next != above) atomic_store(parent[i], next);
            i = above;
            above = next;
        }
        return i;
    }

    CAIRN_KERNEL void join(int a, int b) const {
        a = root(a);
        b = root(b);
        while (a != b) {
            if (a < b) exchange(a, b);
            const int above = compare_exchange(parent[a], a, b);
            if (above == a) return;
            a = root(above);
        }
    }
};

}  // namespace cairn
