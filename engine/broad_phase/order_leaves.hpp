#pragma once

#include "geometry/tree.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// Lists some of the bodies along a Hilbert curve, world by world. box_of(body) is empty for one that is left out.
template <class Real, class BoxOf>
struct OrderLeaves {
    const StepView<Real>& view;
    BoxOf box_of;
    int leaves;
    TreeSurvey& survey;  // starts as zeros
    int* bodies;

    CAIRN_KERNEL void operator()(Team& team) const {
        const int world_bits = bits_for(view.setting->worlds);
        const CurveGrid grid = survey_grid(team, kMaxCurveBits - divide_up(world_bits + 1, 3));
        const int usual_size = int(survey.size_exponents / leaves);
        const SortSpace<Bits64>& space = view.broad_phase.sort_space;
        team.for_each(view.setting->bodies, [&](int body) {
            const Bounds box = box_of(body);
            Keyed<Bits64> item{0, -1};
            if (!box.is_empty()) {
                // A floor among pebbles would swell every node above it, so large bodies keep together.
                const bool large = biased_exponent(greatest_of(box.size())) > usual_size + 3;
                item = {(2 * Bits64(box.low.w) + large) << 3 * grid.bits | grid.index_of(box.centre()), body};
            }
            space.first[body] = item;
        });
        const Sorted<Bits64> sorted = sort(team, space, view.setting->bodies, world_bits + 1 + 3 * grid.bits);
        team.for_each(sorted.count, [&](int i) { bodies[i] = int(sorted.items[i].value); });
    }

private:
    CAIRN_KERNEL static int biased_exponent(float size) { return int(same_bits<unsigned>(size) >> 23 & 0xFF); }

    // Cells are about half the size of a usual body, however far one has strayed from the rest.
    CAIRN_KERNEL CurveGrid survey_grid(Team& team, int most_bits) const {
        team.for_each(view.setting->bodies, [&](int body) {
            const Bounds box = box_of(body);
            if (box.is_empty()) return;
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
        const int usual_size = int(survey.size_exponents / leaves);
        return {low, side, clamp(biased_exponent(side) - usual_size + 2, 1, most_bits)};
    }
};

}  // namespace cairn
