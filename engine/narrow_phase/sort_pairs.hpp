// Decides what each pair needs, and brings those that need the same together, so that a warp's threads agree.
#pragma once

#include "geometry/collision/collide.hpp"
#include "geometry/gap_bound.hpp"
#include "narrow_phase/moving_pair.hpp"

namespace cairn {

/// A pair's treatment is its PairKind, plus kSlow unless it may well need a sweep, or one of the others. The costly
/// come first.
inline constexpr int kSlow = kPairKinds;
inline constexpr int kKeepManifold = 2 * kPairKinds;
inline constexpr int kFarApart = -1;

/// Bounds the gap along a normal in the world's frame, from a time at which it is known to the end of the step.
template <class Real>
CAIRN_KERNEL GapBound<Real> bound_gap(const MovingPair<Real>& pair, const Vector3<Real>& normal, Real time, Real gap) {
    const typename MovingPair<Real>::Moment end = pair.at(pair.view.time_step());
    return {gap,
            gap_along(pair.view.shapes.colliders, pair.part_a(), pair.part_b(), end.a_in_b,
                      unrotate(end.rotation_b, normal)),
            pair.spin_acceleration() * square(pair.view.time_step() - time) / 2};
}

template <class Real>
struct ChooseTreatment {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 8 : 4;

    StepView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const int treatment = choose(i);
        view.narrow_phase.treatment[i] = std::int8_t(treatment);
        if (treatment == kFarApart) view.pairs.manifold[i] = kNoManifold;
        accumulate(view.counts->costly_manifolds,
                   int(treatment >= 0 && treatment <= kSlow + int(PairKind::PolyhedronTriangle)));
    }

private:
    [[nodiscard]] CAIRN_KERNEL int choose(int i) const {
        const PairKey key = view.pairs.keys[i];
        const int old = view.pairs.manifold[i];
        const Vector3<Real> axis = view.pairs.axis[i];
        load_together();
        const int points = old != kNoManifold ? view.old_manifolds.header[old].count : 0;
        const bool touched = points > 0;
        if ((view.bodies.activity[key.a] & view.bodies.activity[key.b] & kStill) != 0)
            return touched ? kKeepManifold : kFarApart;
        const MovingPair<Real> pair{view, key};
        if (touched ? can_keep(pair, view.old_manifolds.points[old], points) : stays_apart(pair, axis)) {
            return touched ? kKeepManifold : kFarApart;
        }
        const bool sweeps = pair.is_fast() && !(touched && view.old_manifolds.header[old].was_pressed());
        return int(pair_kind(pair.shape_a().collider.kind, pair.shape_b().collider.kind)) + (sweeps ? 0 : kSlow);
    }

    // Points stay put on flat faces and straight edges. On a curved surface they move with the least turn. Only the
    // end of a cylinder has three.
    CAIRN_KERNEL static bool is_faceted(const Shape<Real>& shape, int points) {
        const ShapeKind kind = shape.collider.kind;
        return kind == ShapeKind::Cylinder ? points >= 3 : kind != ShapeKind::Sphere && kind != ShapeKind::Capsule;
    }

    CAIRN_KERNEL static bool can_keep(const MovingPair<Real>& pair, const ManifoldPoints<Real>& old, int points) {
        if (!is_faceted(pair.shape_a(), points) || !is_faceted(pair.shape_b(), points) || old.lead > 0) return false;
        const Transform<Real> now = pair.at(0).a_in_b;
        const Real turn = 2 * length((inverse(old.rotation) * now.rotation).xyz());
        const Real shift = fma(turn, pair.shape_a().collider.outer_radius, length(now.position - old.position));
        return shift < pair.slop() && pair.travel() < pair.margin() / 2;
    }

    [[nodiscard]] CAIRN_KERNEL bool stays_apart(const MovingPair<Real>& pair, const Vector3<Real>& axis) const {
        const Real radii = pair.shape_a().collider.outer_radius + pair.shape_b().collider.outer_radius;
        const Real margin = pair.margin();
        const typename MovingPair<Real>::Moment now = pair.at(0);
        if (length_squared(now.a_in_b.position) > square(radii + margin + pair.travel())) return true;
        if (length_squared(axis) == 0) return false;
        const Real gap = gap_along(view.shapes.colliders, pair.part_a(), pair.part_b(), now.a_in_b, axis);
        const Vector3<Real> normal = rotate(now.rotation_b, axis);
        if (gap > fma(pair.closing_speed(normal), view.time_step(), margin)) return true;
        return gap > margin && pair.is_fast() && bound_gap(pair, normal, Real(0), gap).least() > margin;
    }
};

template <class Real>
struct SortPairs {
    StepView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        if (view.counts->overflowed) return;
        const int count = team.partition(
            view.counts->lists.pairs, [&](int i) { return int(view.narrow_phase.treatment[i]); },
            [&](int i, int manifold) {
                if (manifold < view.room.manifolds) view.narrow_phase.near[manifold] = {i, view.pairs.manifold[i]};
                view.pairs.manifold[i] = manifold;
            });
        if (!view.fits(team, &Room::manifolds, count)) return;
        team.start(0, 1, [&](int) {
            view.counts->lists.manifolds = count;
            view.counts->graph.constraints = view.setting->joints + count;
        });
    }
};

}  // namespace cairn
