// A tree of boxes with no pointers. Its leaves are in order along a Hilbert curve, and every eight share a parent
// (Kamel and Faloutsos 1993). The top eight nodes come first, and the children of node i start at 8·(i + 1).
#pragma once

#include <array>

#include "compute/backend.hpp"
#include "compute/warp.hpp"
#include "geometry/bounds.hpp"

namespace cairn {

inline constexpr int kBranches = 8;
inline constexpr int kMaxCurveBits = 20;

/// The place of a cell along a Hilbert curve through a cube of side 2^bits (Skilling 2004).
CAIRN_KERNEL Bits64 hilbert_index(std::array<unsigned, 3> cell, int bits) {
    for (unsigned bit = 1U << (bits - 1); bit > 1; bit >>= 1) {
        CAIRN_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const bool reflect = (cell[axis] & bit) != 0;
            const unsigned swapped = reflect ? 0 : (cell[0] ^ cell[axis]) & (bit - 1);
            cell[axis] ^= swapped;
            cell[0] ^= reflect ? bit - 1 : swapped;
        }
    }
    Bits64 index = 0;
    unsigned parity = 0;
    for (int bit = bits - 1; bit >= 0; --bit) {
        CAIRN_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            parity ^= cell[axis] >> bit & 1;
            index = index << 1 | parity;
        }
    }
    return index;
}

/// A cube of cells, for putting boxes in order.
struct CurveGrid {
    Vector3<float> origin;
    float side;
    int bits;

    [[nodiscard]] CAIRN_KERNEL Bits64 index_of(const Vector3<float>& point) const {
        const auto cells = float(1 << bits);
        const Vector3<float> at =
            lesser_each(splat(cells - 1), greater_each(splat(0.0F), (point - origin) * (cells / side)));
        return hilbert_index({unsigned(at.x), unsigned(at.y), unsigned(at.z)}, bits);
    }
};

class Tree {
public:
    CAIRN_KERNEL Tree(const Bounds* nodes, int leaves)
        : nodes_(nodes), leaves_(leaves), first_leaf_(inner_node_count(leaves)) {}

    /// How many nodes a tree with this many leaves takes, the leaves included.
    [[nodiscard]] CAIRN_KERNEL static int node_count(int leaves) {
        return inner_node_count(leaves) + whole_families(leaves);
    }

    /// Sets every box of a tree, given box_of(leaf). The team is a Team, or has its for_each and alone.
    template <class SomeTeam, class BoxOf>
    CAIRN_KERNEL static void refit(SomeTeam& team, Bounds* nodes, int leaves, const BoxOf& box_of) {
        Level level{inner_node_count(leaves), leaves};
        team.for_each(whole_families(leaves),
                      [&](int i) { nodes[level.first + i] = i < leaves ? box_of(i) : Bounds::empty(); });
        while (level.count > kFewItems * kBranches) level = fit_parents(team, nodes, level);
        team.alone([&](SomeTeam& few) {
            while (level.first > 0) level = fit_parents(few, nodes, level);
        });
    }

    /// Calls visit(leaf) for each leaf that overlaps `box`.
    template <class Visit>
    CAIRN_KERNEL void for_each_overlap(const Bounds& box, const Visit& visit) const {
        for_each_overlap(Solo{}, box, visit);
    }

    /// The same, for Solo or Octets. The stack is one byte a level: the children still to visit.
    template <class Threads, class Visit>
    CAIRN_KERNEL void for_each_overlap(const Threads& threads, const Bounds& box, const Visit& visit) const {
        Bits64 stack = 0;
        int family = 0;
        for (bool done = leaves_ == 0; !threads.all(done);) {
            unsigned pending = threads.test_eight([&](int k) { return Bounds(nodes_[family + k]).overlaps(box); });
            if (done) continue;
            if (family >= first_leaf_) {
                for (pending = threads.own(pending); pending != 0; pending &= pending - 1)
                    visit(family - first_leaf_ + lowest_bit(pending));
            }
            for (; pending == 0 && stack != 0; stack >>= kBranches) {
                family = parent(family) / kBranches * kBranches;
                pending = stack % (1U << kBranches);
            }
            done = pending == 0;
            if (done) continue;
            stack = stack << kBranches | (pending & (pending - 1));
            family = first_child(family + lowest_bit(pending));
        }
    }

    /// Calls visit(leaf) for each leaf whose distance_to(box) is within limit(), which may fall as it goes. The nearer
    /// of a node's children come first.
    template <class DistanceTo, class Limit, class Visit>
    CAIRN_KERNEL void for_each_nearest(const DistanceTo& distance_to, const Limit& limit, const Visit& visit) const {
        if (leaves_ == 0) return;
        Walk walk;
        // Threads search until each has a leaf, and then visit together.
        for (int leaf = 0; (leaf = next_nearest(walk, distance_to, limit() * (1 + 8 * kEpsilon<float>))) >= 0;)
            visit(leaf);
    }

private:
    static constexpr unsigned kWholeFamily = (1U << kBranches) - 1;

    struct Level {
        int first, count;
    };

    template <class SomeTeam>
    CAIRN_KERNEL static Level fit_parents(SomeTeam& team, Bounds* nodes, Level children) {
        const Level level{parent(children.first), divide_up(children.count, kBranches)};
        team.for_each(whole_families(level.count), [&](int i) {
            Bounds box = Bounds::empty();
            if (i < level.count) {
                CAIRN_UNROLL
                for (int k = 0; k < kBranches; ++k) box.include(nodes[first_child(level.first + i) + k]);
            }
            nodes[level.first + i] = box;
        });
        return level;
    }

    struct Walk {
        Bits64 stack = 0;
        int family = 0;
        unsigned pending = kWholeFamily;
    };

    // -1 when there are no more.
    template <class DistanceTo>
    CAIRN_KERNEL int next_nearest(Walk& walk, const DistanceTo& distance_to, float limit) const {
        for (;;) {
            for (; walk.pending == 0; walk.stack >>= kBranches) {
                if (walk.stack == 0) return -1;
                walk.family = parent(walk.family) / kBranches * kBranches;
                walk.pending = walk.stack & kWholeFamily;
            }
            int nearest = -1;
            float least = kInfinity<float>;
            CAIRN_UNROLL
            for (int k = 0; k < kBranches; ++k) {
                const float distance =
                    (walk.pending >> k & 1) != 0 ? distance_to(Bounds(nodes_[walk.family + k])) : kInfinity<float>;
                if (!(distance <= limit)) walk.pending &= ~(1U << k);
                if (distance <= limit && distance < least) nearest = k;
                least = quick_min(least, distance);
            }
            if (nearest < 0) continue;
            walk.pending ^= 1U << nearest;
            if (walk.family >= first_leaf_) return walk.family - first_leaf_ + nearest;
            walk = {walk.stack << kBranches | walk.pending, first_child(walk.family + nearest), kWholeFamily};
        }
    }

    CAIRN_KERNEL static int inner_node_count(int leaves) {
        int count = 0;
        for (int level = kBranches; level < leaves; level *= kBranches) count += level;
        return count;
    }

    CAIRN_KERNEL static int whole_families(int count) { return divide_up(count, kBranches) * kBranches; }
    CAIRN_KERNEL static int parent(int node) { return node / kBranches - 1; }
    CAIRN_KERNEL static int first_child(int node) { return (node + 1) * kBranches; }

    const Bounds* nodes_;
    int leaves_;
    int first_leaf_;
};

}  // namespace cairn
