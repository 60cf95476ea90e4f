// Makes every pair in which a box has moved, each once. They are left in `pairs.keys` in no order. Until MergePairs
// runs, `pairs.manifold` holds each one's rank among the pairs found with the same body a.
#pragma once

#include "stages/broad_phase/broad_phase.hpp"
#include "state/part_search.hpp"

namespace cairn {

/// Makes the pairs of one overlap. Two searchers whose boxes have both moved find each other, so only the one with the
/// lower index makes their pairs. Without kHasParts, for a world with no meshes or compounds, it needs fewer registers.
template <class Real, bool kHasParts>
struct MakePairs {
    static constexpr int kResidentThreadBlocks = (sizeof(Real) == 4 ? 8 : 4) * (kHasParts ? 3 : 4) / 4;

    BroadPhaseView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        if (view.counts->unlisted == 0) make(view, view.scratch.overlaps[i]);
    }

    CAIRN_KERNEL static void make(const BroadPhaseView<Real>& view, const Overlap overlap) {
        int body = overlap.searcher;
        int other = view.trees.bodies[overlap.tree][overlap.leaf];
        const bool other_moved = view.box_moved[other];
        if (overlap.by_fixed) {
            if (!view.motion.is(other, kWasIdle)) return;
            exchange(body, other);
        } else if (overlap.tree == kDynamicTree ? other_moved && other <= body
                                                : !other_moved && !view.box_moved[body]) {
            return;
        }
        if (!view.may_pair(view.joined, body, other)) return;
        const Shape<Real>& shape = view.shapes[view.bodies.placement[body].shape];
        const Shape<Real>& other_shape = view.shapes[view.bodies.placement[other].shape];
        const Real excess = shape.collider.outer_radius - other_shape.collider.outer_radius;
        const bool other_first =
            view.bodies.placement[other].searches() && (excess > 0 || (excess == 0 && other < body));
        if (kHasParts && shape.parts + other_shape.parts > 0) return search_parts(view, body, other, other_first);
        add(view, {body, other, 0, 0}, other_first);
    }

private:
    CAIRN_KERNEL static void add(const BroadPhaseView<Real>& view, PairKey key, bool reversed) {
        if (!view.may_pair_parts(key.a, key.child_a, key.b, key.child_b)) return;
        if (reversed) key = {key.b, key.a, key.child_b, key.child_a};
        append(view.counts->found, 1, [&view, key](int i) {
            if (i < 0 || i >= view.capacities.pairs) return;
            view.pairs.keys[i] = key;
            view.pairs.manifold[i] = atomic_add(view.scratch.found_count[key.a], 1);
            view.activated.insert(key.a);
        });
    }

    CAIRN_KERNEL static void search_parts(const BroadPhaseView<Real>& view, int body, int other, bool other_first) {
        const Bounds box = view.box_of(body);
        const int smaller = other_first ? other : body;
        const Placement<Real>& larger = view.bodies.placement[other_first ? body : other];
        if (larger.is_dynamic() &&
            view.shapes[larger.shape].is_wall_to(view.shapes[view.bodies.placement[smaller].shape])) {
            atomic_store(view.near_wall[body], 1);
            atomic_store(view.near_wall[other], 1);
        }
        const bool whole = view.shapes[view.bodies.placement[body].shape].parts == 0;
        const Bounds shared = view.box_of(other).clipped_to(box);
        if (!whole && view.shapes[view.bodies.placement[other].shape].parts > 0) {
            const MeetingParts<Real> parts{view, body, other};
            if (!parts.bodies_meet()) return;
            return for_each_part(view, body, shared, [&](int own) {
                parts.for_each_near(own, [&](int part) { add(view, {body, other, own, part}, other_first); });
            });
        }
        for_each_part(view, body, shared, [&](int own) {
            for_each_part(view, other, whole ? box : box_of_child(view, body, own), [&](int child) {
                add(view, {body, other, own, child}, other_first);
            });
        });
    }
};

}  // namespace cairn
