#pragma once

#include "broad_phase/tree.hpp"
#include "world/step_view.hpp"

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
                    view.broad_phase.searchers[claim(view.counts->searchers, 1)] = body;
                }
                return view.bodies.box_now(body);
            };
            Tree(tree.nodes, leaves).refit(box_of, [&](int count, const auto& kernel) {
                team.for_each(count, kernel);
            });
            team.once([&] { *tree.moves = reorder ? 0 : *tree.moves + moved; });
        }
    }

private:
    static constexpr int kMovesPerOrdering = 4;

    CAIRN_KERNEL static int biased_exponent(float size) { return int(same_bits<unsigned>(size) >> 23 & 0xFF); }

    [[nodiscard]] CAIRN_KERNEL bool belongs(int body, int kind) const {
        return view.bodies.placement[body].is_dynamic() == (kind == kDynamicTree);
    }

    // Cells are about half the size of a usual body, however far one has strayed from the rest.
    CAIRN_KERNEL CurveGrid survey_grid(Team& team, int kind, int most_bits) const {
        TreeSurvey& survey = view.counts->trees[kind];
        team.for_each(view.setting->bodies, [&](int body) {
            if (!belongs(body, kind)) return;
            const Bounds box = view.bodies.box_now(body);
            CAIRN_UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                survey.highest[axis].offer(box.centre()[axis]);
                survey.lowest_negated[axis].offer(-box.centre()[axis]);
            }
            accumulate(survey.size_exponents, biased_exponent(greatest_of(box.size())));
        });
        const auto vector_of = [](const std::array<GreatestFloat, 3>& v) {
            return Vector3<float>{v[0].value(), v[1].value(), v[2].value()};
        };
        const Vector3<float> low = -vector_of(survey.lowest_negated);
        const float side = greater(greatest_of(vector_of(survey.highest) - low), kTiny<float>);
        const int usual_size = int(survey.size_exponents / view.setting->leaves[kind]);
        return {low, side, clamp(biased_exponent(side) - usual_size + 2, 1, most_bits)};
    }

    CAIRN_KERNEL void put_in_order(Team& team, int kind) const {
        const int world_bits = bits_for(view.setting->worlds);
        const CurveGrid grid = survey_grid(team, kind, kMaxCurveBits - divide_up(world_bits, 3));
        const SortSpace<Bits64>& space = view.broad_phase.sort_space;
        team.for_each(view.setting->bodies, [&](int body) {
            const Bits64 world = view.bodies.identity[body].world;
            const Bits64 key = world << 3 * grid.bits | grid.index_of(view.bodies.box_now(body).centre());
            space.first[body] = {key, belongs(body, kind) ? body : -1};
        });
        const Sorted<Bits64> sorted = sort(team, space, view.setting->bodies, world_bits + 3 * grid.bits);
        team.for_each(sorted.count, [&](int i) { view.broad_phase.trees[kind].bodies[i] = sorted.items[i].value; });
    }
};

}  // namespace cairn
