#pragma once

#include "geometry/collision/candidates.hpp"
#include "stages/narrow_phase/choose_action.hpp"

namespace cairn {

/// Keeps the old points of a manifold that have not slid. A hull with shallow facets, such as a scanned crate, rests on
/// several facets at once, but clipping finds the points of only one. On those alone it would rock for ever.
template <class Real>
struct KeepSupports {
    const ManifoldPoints<Real>& old;
    int old_count;
    Vector3<Real> old_normal;
    Real slop;

    CAIRN_OUTLINED void operator()(ContactPatch<Real>& patch, const ManifoldPoints<Real>& made) const {
        constexpr Real kShallow = Real(0.99);  // a cosine
        if (old.time_of_impact > 0 || made.time_of_impact > 0 || dot(old_normal, patch.normal) < kShallow) return;
        geometry::CandidateArray<Real> points;
        geometry::Candidates<Real> candidates{points, patch.normal, kHuge<Real>, slop};
        for (int k = 0; k < patch.count; ++k) candidates.offer(patch.points[k].position, patch.points[k].gap);
        const Quaternion<Real> rotation = made.rotation * inverse(old.rotation);
        for (int k = 0; k < old_count; ++k) {
            const Vector3<Real> point = rotate(rotation, old.points[k].position);
            const Vector3<Real> shift = (made.position - old.position) + (point - old.points[k].position);
            if (length_squared(cross(shift, old_normal)) < square(slop / 2))
                candidates.offer(point, greater(old.points[k].gap + dot(shift, old_normal), patch.gap));
        }
        if (candidates.count == patch.count) return;
        candidates.reduce();
        patch.count = candidates.count;
        for (int k = 0; k < patch.count; ++k) patch.points[k] = points[k];
    }
};

/// Finds a near pair's points, and carries its last forces over to them.
///
/// A fast pair gets continuous collision, by conservative advancement (Mirtich 1996): it is moved through the step,
/// each time as far as it surely can go, and gets the points of its time of impact. So it neither tunnels, nor hits
/// what it would have missed.
template <class Real>
struct MakeManifold {
    NarrowPhaseView<Real> view;

    [[nodiscard]] CAIRN_KERNEL int costly_items() const { return *view.costly_manifolds; }

    CAIRN_KERNEL void operator()(int i) const {
        const NearPair near = view.scratch.near[i];
        const ConstManifolds<Real>& old = view.old_manifolds;
        ManifoldHeader header = near.old_manifold == kNoManifold ? ManifoldHeader{} : old.header[near.old_manifold];
        header.pair = near.pair;
        if (view.scratch.action[near.pair] == kKeepManifold) {
            view.manifolds.header[i] = header;
            view.manifolds.points[i] = old.points[near.old_manifold];
            view.manifolds.forces[i] = old.forces[near.old_manifold];
            return;
        }
        ManifoldPoints<Real> made{};
        const MovingPair<Real> pair{view, view.pair_keys[near.pair]};
        ContactPatch<Real> patch = patch_at_impact(pair, header.was_pressed(), view.pair_axis[near.pair], made);
        const bool continues = header.count > 0 && patch.count > 0;
        if (continues && has_facets(view.scratch.action[near.pair] % kPairKinds)) {
            KeepSupports<Real>{old.points[near.old_manifold], header.count, view.pair_axis[near.pair], pair.slop()}(
                patch, made);
        }
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) made.points[k] = k < patch.count ? patch.points[k] : ContactPoint<Real>{};
        view.manifolds.forces[i] =
            continues ? carry_forces(near.old_manifold, header.count, patch) : ContactForces<Real>{};
        view.manifolds.points[i] = made;
        header.count = std::int16_t(patch.count);
        header.on_face_of_b = patch.count > 0 && patch.on_face_of_b;
        view.manifolds.header[i] = header;
        view.pair_axis[near.pair] = patch.normal;
    }

private:
    CAIRN_KERNEL static bool has_facets(int kind) {
        return kind == int(PairKind::HullPolyhedron) || kind == int(PairKind::PolyhedronTriangle);
    }

    CAIRN_KERNEL ContactPatch<Real> patch_at_impact(const MovingPair<Real>& pair, bool was_pressed, Vector3<Real> hint,
                                                    ManifoldPoints<Real>& made) const {
        const Real margin = pair.margin();
        const Real most_closing = pair.most_closing();
        // Parts that were pressed together and are still close have not missed each other.
        const Real near_enough = !pair.is_fast() ? kInfinity<Real>
                                 : was_pressed   ? pair.slop() / Real(kSlopPerMargin)
                                                 : pair.slop();
        if (length_squared(hint) == 0 && length_squared(pair.offset) < square(pair.slop()))
            hint = parting_direction(pair.key);
        Approach<Real> nearest;
        Real closing = 0;  // the most that the gap can close in the rest of the step
        bool meets = false;
        for (int advances = 0;; ++advances) {
            const typename MovingPair<Real>::Poses now = pair.at(made.time_of_impact);
            made.rotation = now.a_in_b.rotation;
            made.position = now.a_in_b.position;
            nearest = approach(view.shapes.colliders, pair.convex_a(), pair.convex_b(), now.a_in_b,
                               margin + most_closing, hint);
            const Vector3<Real> normal = rotate(now.rotation_b, nearest.normal);
            const Real left = view.time_step() - made.time_of_impact;
            closing = pair.closing_speed(normal) * left;
            Real least_gap = nearest.gap - closing;
            GapBound<Real> bound{};
            if (nearest.gap > near_enough && least_gap <= margin) {
                bound = bound_gap(pair, normal, made.time_of_impact, nearest.gap);
                least_gap = greater(least_gap, bound.least());
            }
            meets = least_gap <= margin;
            if (nearest.gap <= near_enough || !(least_gap < 0) || advances == kMaxAdvances) break;
            made.time_of_impact +=
                left * greater((nearest.gap - near_enough / 2) / closing, bound.share_above(near_enough / 2));
            hint = nearest.normal;
        }
        // Clipping is costly, so it is done once, after the loop, when a warp's threads have come together again.
        return nearest.patch(meets && nearest.separation.gap - closing <= margin ? margin + most_closing
                                                                                 : -kInfinity<Real>);
    }

    // A random direction, for bodies that were made at the same point and would otherwise all separate along one line.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> parting_direction(const PairKey& key) const {
        const std::uint32_t hash = hash_of(view.bodies, key);
        const auto coordinate = [&](int shift) { return Real(hash >> shift & 1023) - Real(511.5); };
        return normalised(Vector3<Real>{coordinate(0), coordinate(10), coordinate(20)});
    }

    // Each old point's force goes to the nearest new point, so that the pair's load is the same however they changed.
    [[nodiscard]] CAIRN_KERNEL ContactForces<Real> carry_forces(int old, int old_count,
                                                                const ContactPatch<Real>& patch) const {
        const ContactForces<Real>& before = view.old_manifolds.forces[old];
        ContactForces<Real> forces{{}, before.sliding, before.torsion, before.rolling};
        for (int j = 0; j < old_count; ++j) {
            const Vector3<Real> point = view.old_manifolds.points[old].points[j].position;
            int nearest = 0;
            Real least = kInfinity<Real>;
            CAIRN_UNROLL
            for (int k = 0; k < kMaxPoints; ++k) {
                const Real distance =
                    k < patch.count ? length_squared(patch.points[k].position - point) : kInfinity<Real>;
                if (distance < least) nearest = k;
                least = lesser(least, distance);
            }
            CAIRN_UNROLL
            for (int k = 0; k < kMaxPoints; ++k) forces.normal[k] += k == nearest ? before.normal[j] : Real(0);
        }
        return forces;
    }
};

}  // namespace cairn
