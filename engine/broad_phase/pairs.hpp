// The broad phase's data.
#pragma once

#include <array>

#include "compute/sort.hpp"
#include "geometry/bounds.hpp"

namespace cairn {

/// Two parts whose boxes overlap. Body a is dynamic or a sensor. If both are, it is the smaller.
struct alignas(16) PairKey {
    int a, b;
    int child_a, child_b;  // which triangle of a mesh or child of a compound; otherwise 0

    /// For keys with the same a.
    [[nodiscard]] CAIRN_KERNEL bool precedes(const PairKey& other) const {
        const bool by_children = select(child_a != other.child_a, child_a < other.child_a, child_b < other.child_b);
        return select(b != other.b, b < other.b, by_children);
    }
};

inline constexpr int kNoManifold = -1;

/// In order of their keys.
template <class Real>
struct Pairs {
    PairKey* keys;
    Vector3<Real>* axis;  // the last normal found, along b's axes; at first zero
    int* manifold;
    int* first_of;  // for each body, where the pairs that have it as a begin

    /// Where a key is in a run of pairs that have its a, or where it would be.
    [[nodiscard]] CAIRN_KERNEL int place_of(const PairKey& key, Range run) const {
        while (run.begin < run.end) {
            const int middle = run.begin + (run.end - run.begin) / 2;
            keys[middle].precedes(key) ? run.begin = middle + 1 : run.end = middle;
        }
        return run.begin;
    }
};

/// Bodies are in one of two trees. Only those of the dynamic tree search, and it has the sensors too.
enum TreeKind { kDynamicTree, kFixedTree, kTreeKinds };

struct BodyTree {
    Bounds* nodes;
    int* bodies;  // by leaf
    int* moves;   // how many boxes have moved since the leaves were put in order
};

/// What a step learns about the bodies of one tree.
struct TreeSurvey {
    int moved;
    std::array<GreatestFloat, 3> highest, lowest_negated;
    Bits64 size_exponents;  // their sum
};

/// A searcher's box overlaps that of a leaf.
struct alignas(8) Overlap {
    int searcher;
    unsigned leaf : 31;
    unsigned tree : 1;
};

struct BroadPhase {
    std::array<BodyTree, kTreeKinds> trees;
    // For each body.
    SortSpace<Bits64> sort_space;
    int* searchers;
    int* found_before;  // at first how many pairs were found with it as a, and then how many with an earlier a
    // For each side of each pair.
    Overlap* overlaps;
    // For each pair.
    PairKey* found;    // in order of a
    int* kept_before;  // of last step's pairs
};

}  // namespace cairn
