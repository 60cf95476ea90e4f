#pragma once

#include "compute/warp.hpp"
#include "math/hash.hpp"
#include "math/scalar.hpp"

namespace cairn {

/// Disjoint sets that any number of threads may join at once (Jaiganesh and Burtscher 2018). A root is always hooked
/// under a node with a lower scrambled index, so the order of the joins does not change a set's root. Scrambling keeps
/// neighbouring bodies with consecutive indices from making long chains.
struct UnionFind {
    int* parent;

    CAIRN_KERNEL static unsigned scrambled(int i) { return mix(0, i); }

    [[nodiscard]] CAIRN_KERNEL int root(int i) const {
        const Warp warp;
        for (int above = load_cached(parent[i]); above != i;) {
            const int next = load_cached(parent[above]);
            if (next != above) atomic_store(parent[i], next);
            i = above;
            above = next;
        }
        warp.rejoin();
        return i;
    }

    /// Climbs towards both roots at once, so that the two chains of loads overlap.
    CAIRN_KERNEL void join(int a, int b) const {
        Climber child{a, load_cached(parent[a])};
        Climber other{b, load_cached(parent[b])};
        while (child.above != other.above) {
            if (scrambled(child.above) < scrambled(other.above)) exchange(child, other);
            if (child.above == child.at) {
                child.above = compare_exchange(parent[child.at], child.at, other.above);
                if (child.above == child.at) return;
            }
            const int over_child = load_cached(parent[child.above]);
            const int over_other = load_cached(parent[other.above]);
            climb(child, over_child);
            climb(other, over_other);
        }
    }

private:
    struct Climber {
        int at, above;
    };

    CAIRN_KERNEL void climb(Climber& climber, int next) const {
        if (next != climber.above) atomic_store(parent[climber.at], next);
        climber = {climber.above, next};
    }
};

}  // namespace cairn
