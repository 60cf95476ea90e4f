#pragma once

#include "broad_phase/part_search.hpp"

namespace cairn {

/// Finds every pair in which a box has moved, each once. They are left in the new list in no order, each with its
/// place among those of its body a where its manifold will be.
template <class Real>
struct SearchTrees {
    static constexpr int kBlocksAtOnce = sizeof(Real) == 4 ? 4 : 3;

    StepView<Real> view;

    CAIRN_KERNEL void operator()(int searcher) const {
        const int body = view.broad_phase.searchers[searcher];
        const bool moved = view.bodies.is(body, kBoxMoved);
        const Bounds box = view.bodies.box_now(body);
        const int parts = shape_of(body).parts;
        Finds finds;
        for (int kind = moved ? kDynamicTree : kFixedTree; kind < kTreeKinds; ++kind) {
            const BodyTree& tree = view.broad_phase.trees[kind];
            Tree(tree.nodes, view.setting->leaves[kind]).for_each_overlap(box, [&](int leaf) {
                const int other = tree.bodies[leaf];
                const bool other_moved = view.bodies.is(other, kBoxMoved);
                if (kind == kDynamicTree ? other_moved && other <= body : !moved && !other_moved) return;
                if (!view.may_pair(body, other)) return;
                if (parts > 0 || shape_of(other).parts > 0) return search_parts(body, box, other, finds);
                add(body, {other, 0, 0}, finds);
            });
        }
        hand_in(body, finds);
    }

private:
    struct Find {
        int body, child, own_child;
    };

    // Finds are handed in together, since every searcher takes its places from one counter.
    struct Finds {
        static constexpr int kRoom = 24;
        std::array<Find, kRoom> items;
        int count = 0;
    };

    [[nodiscard]] CAIRN_KERNEL const Shape<Real>& shape_of(int body) const {
        return view.shapes[view.bodies.placement[body].shape];
    }

    CAIRN_KERNEL void add(int body, Find find, Finds& finds) const {
        finds.items[finds.count++] = find;
        if (finds.count == Finds::kRoom) hand_in(body, finds);
    }

    CAIRN_OUTLINED void hand_in(int body, Finds& finds) const {
        const int first = claim(view.counts->found, finds.count);
        const Real radius = shape_of(body).collider.outer_radius;
        for (int k = 0; k < finds.count && first >= 0 && first + k < view.room.pairs; ++k) {
            const Find find = finds.items[k];
            const Real other_radius = shape_of(find.body).collider.outer_radius;
            const bool other_first = view.bodies.placement[find.body].searches() &&
                                     (other_radius < radius || (other_radius == radius && find.body < body));
            const PairKey key = other_first ? PairKey{find.body, body, find.child, find.own_child}
                                            : PairKey{body, find.body, find.own_child, find.child};
            view.pairs.keys[first + k] = key;
            view.pairs.manifold[first + k] = atomic_add(view.broad_phase.found_before[key.a], 1);
        }
        finds.count = 0;
    }

    CAIRN_OUTLINED void search_parts(int body, const Bounds& box, int other, Finds& finds) const {
        const bool whole = shape_of(body).parts == 0;
        for_each_part(view, body, view.bodies.box_now(other).clipped_to(box), [&](int own) {
            for_each_part(view, other, whole ? box : box_of_child(view, body, own), [&](int child) {
                add(body, {other, child, own}, finds);
            });
        });
    }
};

}  // namespace cairn
