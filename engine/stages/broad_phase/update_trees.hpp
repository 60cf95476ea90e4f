// Brings the boxes and the trees up to date with the bodies' motion.
#pragma once

#include "stages/broad_phase/broad_phase.hpp"

namespace cairn {

/// Gives a body a new box if it may leave its old one in this step.
template <class Real>
struct UpdateBox {
    BroadPhaseView<Real> view;

    CAIRN_KERNEL void operator()(int body) const {
        view.scratch.found_before[body] = 0;
        view.lost_contact[body] = view.near_wall[body] = false;
        if (view.motion.is(body, kStill)) {
            // Only a removed body is both still and replaced.
            view.box_moved[body] = view.motion.is(body, kReplaced);
            if (view.box_moved[body]) view.new_box[body] = Bounds::empty();
            return;
        }
        const Placement<Real>& place = view.bodies.placement[body];
        const Bounds box = view.bodies.box[body];
        const Shape<Real> shape = view.shapes[place.shape];
        const ClosingSpeed<Real> speed = view.motion.speed[body];

        const Real dt = view.time_step();
        const Real margin = greater(shape.margin() / 2, view.fall_in_step(body));
        const Vector3<Real> half = half_extents(shape.collider, place.rotation, speed.of_spin * dt) + splat(margin);
        const auto swept = [&](Real steps, Real padding) {
            const Vector3<Real> midway = speed.linear * (steps * dt / 2);
            const Vector3<float> reach = vector_cast<float>(half + abs_each(midway) + splat(padding));
            return Bounds::around(place.position + vector_cast<double>(midway), reach,
                                  view.bodies.identity[body].world);
        };
        const Real padding = place.motion == Motion::Static ? 0 : Real(kPaddingPerRadius) * shape.collider.outer_radius;
        const Bounds padded = swept(Real(1 + kPaddingSteps), padding);
        const bool too_large = dot(box.size(), splat(1.0F)) > dot(padded.size(), splat(kMostExcess));
        // Triangles and children have pairs of their own, and can move inside a box that does not.
        const bool parts_move =
            shape.parts > 0 && (place.is_dynamic() || is_moving(unpack(view.motion.velocity[body])));
        const bool moved = !box.holds(swept(1, 0)) || too_large || parts_move;
        view.box_moved[body] = moved;
        if (!moved) return;
        view.new_box[body] = padded;
        accumulate(view.counts->moved_boxes[place.searches() ? kDynamicTree : kFixedTree], 1);
    }

private:
    // A body that has slowed down gets a smaller box once its old one is this many times the size that it needs.
    static constexpr float kMostExcess = 1.12F;
};

/// Fits the trees to the boxes, and lists the bodies that must search them. A tree's order affects only speed.
template <class Real>
struct UpdateTrees {
    BroadPhaseView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        // A fixed body does not search, so if one has moved, every dynamic body must look for it.
        const bool fixed_moved = view.counts->moved_boxes[kFixedTree] > 0;
        for (int kind = 0; kind < kTreeKinds; ++kind) {
            const int leaves = view.settings->leaves[kind];
            const int moved = view.counts->moved_boxes[kind];
            int& moves = view.scratch.moves_since_ordering[kind];
            const bool reorder = view.settings->leaves_changed[kind] != 0 || moves > kMovesPerOrdering * leaves;
            if (leaves == 0 || (moved == 0 && !reorder && !fixed_moved)) continue;
            if (reorder) put_in_order(team, kind);
            // Searchers are listed in the order of the leaves, so that neighbouring threads take the same branches.
            const auto box_of = [&](int leaf) {
                const int body = view.trees.bodies[kind][leaf];
                if (kind == kDynamicTree && (fixed_moved || view.box_moved[body]))
                    append(view.counts->searchers, 1, [this, body](int i) { view.scratch.searchers[i] = body; });
                return view.box_of(body);
            };
            Tree::refit(team, view.trees.nodes[kind], leaves, box_of);
            team.start(0, 1, [&](int) { moves = reorder ? 0 : moves + moved; });
        }
    }

private:
    static constexpr int kMovesPerOrdering = 4;  // for each leaf

    CAIRN_KERNEL void put_in_order(Team& team, int kind) const {
        const auto box_of = [&](int body) {
            return view.bodies.placement[body].searches() == (kind == kDynamicTree) ? view.box_of(body)
                                                                                    : Bounds::empty();
        };
        OrderLeaves<decltype(box_of)>{box_of,
                                      view.settings->bodies,
                                      view.settings->worlds,
                                      view.settings->leaves[kind],
                                      view.counts->surveys[kind],
                                      view.scratch.sort_space,
                                      view.trees.bodies[kind]}(team);
    }
};

}  // namespace cairn
