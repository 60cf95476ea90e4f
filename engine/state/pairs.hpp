// What the broad phase keeps: its trees, and the list of pairs of parts whose boxes overlap.
#pragma once

#include <array>

#include "compute/access.hpp"
#include "compute/range.hpp"
#include "geometry/tree.hpp"
#include "state/manifolds.hpp"
#include "state/step.hpp"

namespace cairn {

/// Body a is dynamic or a sensor. If b is too, a has the smaller bounding radius, or the lower index if those are
/// equal.
struct alignas(16) PairKey {
    int a, b;
    int child_a, child_b;  // which triangle of a mesh or child of a compound; otherwise 0

    [[nodiscard]] CAIRN_KERNEL bool has_bodies_of(const PairKey& other) const { return a == other.a && b == other.b; }

    /// For keys with the same a.
    [[nodiscard]] CAIRN_KERNEL bool precedes(const PairKey& other) const {
        const bool by_children = select(child_a != other.child_a, child_a < other.child_a, child_b < other.child_b);
        return select(b != other.b, b < other.b, by_children);
    }
};

inline constexpr int kNoManifold = -1;

/// In order of their keys.
template <class Real, Access kAccess = Access::Write>
struct Pairs {
    Column<PairKey, kAccess> keys;
    Column<Vector3<Real>, kAccess> axis;  // the last normal or separating axis, along b's axes; at first zero
    Column<int, kAccess> manifold;        // or kNoManifold
    /// For each body, and one more: where the pairs that have it as a begin. A step writes only the entries that begin
    /// and end the runs of active bodies.
    Column<int, kAccess> first_of;

    /// The same for any body, even one that was idle or has been added since. It takes `first_of` as a hint.
    [[nodiscard]] CAIRN_KERNEL int find_first_of(int body, const ListCounts& counts) const {
        const int hint = lesser(first_of[lesser(body, counts.bodies)], counts.pairs);
        const bool is_late = hint > 0 && keys[hint - 1].a >= body;
        const bool is_early = hint < counts.pairs && keys[hint].a < body;
        Range run{is_late ? 0 : hint, is_early ? counts.pairs : hint};
        return first_failing(run, [&](int i) { return keys[i].a < body; });
    }

    /// Binary search: the index of `key` in a run of pairs with the same body a, or the index at which it would go.
    [[nodiscard]] CAIRN_KERNEL int place_of(const PairKey& key, Range run) const {
        return first_failing(run, [&](int i) { return keys[i].precedes(key); });
    }
};

template <class Real>
using ConstPairs = Pairs<Real, Access::Read>;

/// Pairs with their manifolds: a step's, or those that have been set aside.
template <class Real, Access kAccess = Access::Write>
struct PairList {
    Pairs<Real, kAccess> pairs;
    Manifolds<Real, kAccess> manifolds;
    Column<ListCounts, kAccess> counts;  // a single value

    /// Where the pairs that have this body as a begin.
    [[nodiscard]] CAIRN_KERNEL int first_of(int body) const { return pairs.find_first_of(body, *counts); }
};

template <class Real>
using ConstPairList = PairList<Real, Access::Read>;

/// A tree's leaves: first those that were last sorted, then *strays* for the bodies that have come since, and then
/// spare ones. A spare leaf has an empty box, and so does that of a body that has gone.
struct TreeLeaves {
    int sorted, used, room;  // where each of the three ends

    // What has worn the order since.
    int moves;              // of boxes
    long long stray_tests;  // about how many the searches have made
};

/// The leaves of a tree that is sorted with this many bodies.
CAIRN_KERNEL int room_for_leaves(int bodies) {
    return bodies == 0 ? 0 : bodies + bodies / 16 + 2 * kBranches;
}

/// For each TreeKind.
template <Access kAccess>
struct BodyTrees {
    Column<TreeLeaves, kAccess> leaves;
    std::array<Column<Bounds, kAccess>, kTreeKinds> nodes;  // of a Tree
    std::array<Column<int, kAccess>, kTreeKinds> bodies;    // by leaf, or −1 if it has gone
    std::array<Column<int, kAccess>, kTreeKinds> leaf_of;   // for each body that the tree has

    [[nodiscard]] CAIRN_KERNEL Tree tree(int kind) const { return {nodes[kind], leaves[kind].room}; }
};

/// A heap has about ten pairs a body, and n bodies at one point have n² / 2. The broad phase gives up past this many,
/// so that such a world is refused in seconds.
CAIRN_KERNEL int most_pairs(int bodies) {
    return int(lesser((1LL << 23) + 256LL * bodies, 1LL << 30));
}

}  // namespace cairn
