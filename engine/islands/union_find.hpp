#pragma once

#include "compute/warp.hpp"
#include "math/hash.hpp"
#include "math/scalar.hpp"

namespace cairn {

/// Disjoint sets that any number of threads may join at once (Jaiganesh and Burtscher 2018). A root is always hooked
/// to one with a lower scrambled index. So the order of the joins does not change a set's root, and the rows of a large
/// heap do not make long chains.
struct UnionFind {
    int* parent;

    CAIRN_KERNEL static unsigned scrambled(int i) { return mix(0, i); }

    [[nodiscard]] CAIRN_KERNEL int root(int i) const {
        const Warp warp;
        for (int above = recent(parent[i]); above != i;) {
            const int next = recent(parent[above]);
            if (next != above) atomic_store(parent[i], next);
            i = above;
            above = next;
        }
        warp.rejoin();
        return i;
    }

    CAIRN_KERNEL void join(int a, int b) const {
        a = recent(parent[a]);
        b = recent(parent[b]);
        if (a == b) return;
        a = root(a);
        b = root(b);
        while (a != b) {
            if (scrambled(a) < scrambled(b)) exchange(a, b);
            const int above = compare_exchange(parent[a], a, b);
            if (above == a) return;
            a = root(above);
        }
    }
};

}  // namespace cairn
