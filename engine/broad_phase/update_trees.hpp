#pragma once

#include "broad_phase/order_leaves.hpp"

namespace cairn {

/// Fits the trees to the bodies' boxes, and lists the bodies that must search them. A tree's order affects only speed.
template <class Real>
struct UpdateTrees {
    StepView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        const bool fixed_moved = view.counts->trees[kFixedTree].moved > 0;
        for (int kind = 0; kind < kTreeKinds; ++kind) {
            const BodyTree& tree = view.broad_phase.trees[kind];
            const int leaves = view.setting->leaves[kind];
            const int moved = view.counts->trees[kind].moved;
            const bool reorder = view.setting->new_leaves[kind] != 0 || *tree.moves > kMovesPerOrdering * leaves;
            if (leaves == 0 || (moved == 0 && !reorder && !fixed_moved)) continue;
            if (reorder) put_in_order(team, kind);
            // Searchers are listed in the order of the leaves, so that neighbouring threads take the same branches.
            const auto box_of = [&](int leaf) {
                const int body = tree.bodies[leaf];
                if (kind == kDynamicTree && (fixed_moved || view.bodies.is(body, kBoxMoved))) {
                    append(view.counts->searchers, 1, [this, body](int i) { view.broad_phase.searchers[i] = body; });
                }
                return view.bodies.box_now(body);
            };
            Tree::refit(team, tree.nodes, leaves, box_of);
            team.start(0, 1, [&](int) { *tree.moves = reorder ? 0 : *tree.moves + moved; });
        }
    }

private:
    static constexpr int kMovesPerOrdering = 4;

    CAIRN_KERNEL void put_in_order(Team& team, int kind) const {
        const auto box_of = [&](int body) {
            const Placement<Real>& place = view.bodies.placement[body];
            return place.searches() == (kind == kDynamicTree) ? view.bodies.box_now(body) : Bounds::empty();
        };
        OrderLeaves<Real, decltype(box_of)>{view, box_of, view.setting->leaves[kind], view.counts->trees[kind],
                                            view.broad_phase.trees[kind].bodies}(team);
    }
};

}  // namespace cairn
