// Finds every pair in which a box has moved, each once. They are left in the new list in no order, each with its place
// among those of its body a where its manifold will be.
#pragma once

#include "broad_phase/pair_limit.hpp"
#include "broad_phase/part_search.hpp"

namespace cairn {

/// Makes the pairs of one overlap, if its searcher is the one to do so.
template <class Real>
struct MakePairs {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 8 : 4;

    StepView<Real> view;

    CAIRN_KERNEL void operator()(int i) const { make(view, view.broad_phase.overlaps[i]); }

    CAIRN_KERNEL static void make(const StepView<Real>& view, const Overlap overlap) {
        const int body = overlap.searcher;
        const int other = view.broad_phase.trees[overlap.tree].bodies[overlap.leaf];
        const bool other_moved = view.bodies.is(other, kBoxMoved);
        if (overlap.tree == kDynamicTree ? other_moved && other <= body
                                         : !other_moved && !view.bodies.is(body, kBoxMoved))
            return;
        if (!view.may_pair(body, other)) return;
        const Shape<Real>& shape = view.shapes[view.bodies.placement[body].shape];
        const Shape<Real>& other_shape = view.shapes[view.bodies.placement[other].shape];
        const Real excess = shape.collider.outer_radius - other_shape.collider.outer_radius;
        const bool other_first =
            view.bodies.placement[other].searches() && (excess > 0 || (excess == 0 && other < body));
        if (shape.parts > 0 || other_shape.parts > 0) return search_parts(view, body, other, other_first);
        add(view, {body, other, 0, 0}, other_first);
    }

private:
    CAIRN_KERNEL static void add(const StepView<Real>& view, PairKey key, bool reversed) {
        if (reversed) key = {key.b, key.a, key.child_b, key.child_a};
        append(view.counts->found, 1, [&view, key](int i) {
            if (i < 0 || i >= view.room.pairs) return;
            view.pairs.keys[i] = key;
            view.pairs.manifold[i] = atomic_add(view.broad_phase.found_before[key.a], 1);
        });
    }

    CAIRN_OUTLINED static void search_parts(const StepView<Real>& view, int body, int other, bool other_first) {
        const Bounds box = view.bodies.box_now(body);
        const bool whole = view.shapes[view.bodies.placement[body].shape].parts == 0;
        for_each_part(view, body, view.bodies.box_now(other).clipped_to(box), [&](int own) {
            for_each_part(view, other, whole ? box : box_of_child(view, body, own), [&](int child) {
                add(view, {body, other, own, child}, other_first);
            });
        });
    }
};

/// Lists the leaves that a searcher's box overlaps. What follows from each takes a long chain of loads, so it is left
/// to a thread of its own while the list has room.
template <class Real>
struct SearchTrees {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 10 : 6;
    static constexpr int kThreadsEach = kBranches;

    StepView<Real> view;

    CAIRN_KERNEL void operator()(int searcher) const {
        const int body = view.broad_phase.searchers[searcher];
        const bool moved = view.bodies.is(body, kBoxMoved);
        const Bounds own = view.bodies.box_now(body);
        const Octets octets(searcher, view.counts->searchers);
        Finds finds;
        for (int kind = 0; kind < kTreeKinds; ++kind) {
            Bounds box = moved || kind == kFixedTree ? own : Bounds::empty();
            const Tree tree(view.broad_phase.trees[kind].nodes, view.setting->leaves[kind]);
            tree.for_each_overlap(octets, box, [&](int leaf) {
                finds.items[finds.count++] = {body, unsigned(leaf), unsigned(kind)};
                // Threads that search together must leave together, so one that gives up looks for nothing.
                if (finds.count == Finds::kRoom && !hand_in(finds)) box = Bounds::empty();
            });
        }
        hand_in(finds);
    }

private:
    // Finds are handed in together, since every searcher takes its places from one counter.
    struct Finds {
        static constexpr int kRoom = 12;
        std::array<Overlap, kRoom> items;
        int count = 0;
    };

    // False once there are so many pairs that the step will be refused.
    CAIRN_OUTLINED bool hand_in(Finds& finds) const {
        const bool has_room = recent(view.counts->overlaps) < view.room.overlaps;
        append(view.counts->overlaps, has_room ? finds.count : 0, finds,
               [this, has_room](int first, const Finds& given) {
                   for (int k = 0; k < given.count; ++k) {
                       if (has_room && first + k < view.room.overlaps) {
                           view.broad_phase.overlaps[first + k] = given.items[k];
                       } else {
                           MakePairs<Real>::make(view, given.items[k]);
                       }
                   }
               });
        finds.count = 0;
        return has_room ||
               atomic_load(view.counts->found) <= greater(view.room.pairs, most_pairs(view.setting->bodies));
    }
};

}  // namespace cairn
