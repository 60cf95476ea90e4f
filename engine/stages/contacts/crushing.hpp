// Two walls that press on a body from opposite sides, and leave it no room, would jam it or fire it away. So one of
// them lets go:
//   - the less firm, once it is deep in the body, as a press is;
//   - or, if they are as firm, the one that has the body's centre further behind it. That is the far side of a corner,
//     on which a body that has pierced a thin wall can hook.
#pragma once

#include "geometry/collision/collide.hpp"
#include "stages/contacts/world_manifold.hpp"
#include "state/firmness.hpp"

namespace cairn {

template <class Real>
struct CrushingContacts {
    const ManifoldInputs<Real>& view;

    /// A quick test, which nearly every contact fails. `load` is in m/s².
    CAIRN_KERNEL static bool is_suspect(const Shape<Real>& part_a, Real gap, Real load) {
        return gap < -kDeep * part_a.collider.inner_radius || (gap < 0 && load > kJammingLoad);
    }

    [[nodiscard]] CAIRN_OUTLINED bool yields(int manifold, const PairKey key) const {
        const Side own = side(manifold, key);
        for (int i = view.pairs.first_of[key.a]; own.presses && i < view.pairs.first_of[key.a + 1]; ++i) {
            const int opposite = view.pairs.manifold[i];
            if (opposite == kNoManifold || view.manifolds.header[opposite].count == 0) continue;
            const Side other = side(opposite, view.pairs.keys[i]);
            if (!other.presses || dot(own.normal, other.normal) > kOpposite || other.firmness < own.firmness) continue;
            const bool is_hook = own.height < 0 || (!own.on_face && dot(own.normal, other.point - own.point) < 0);
            if (own.firmness < other.firmness ? own.is_deep : is_hook && own.height < other.height) return true;
        }
        return false;
    }

private:
    static constexpr Real kDeep = Real(0.5);  // of part a's inner radius
    static constexpr Real kJammingLoad = 1000;
    static constexpr Real kOpposite = Real(-0.5);  // a cosine

    struct Side {
        bool presses, is_deep, on_face;
        Firmness<Real> firmness;
        Vector3<Real> normal;
        Vector3<Real> point;  // on the wall, from body a's centre
        Real height;          // of part a's centre over the wall
    };

    [[nodiscard]] CAIRN_OUTLINED Side side(int manifold, const PairKey key) const {
        const MovingPair<Real> pair{view, key};
        const ManifoldHeader header = view.manifolds.header[manifold];
        const WorldManifold<Real> contact(view, pair, manifold);
        ContactPoint<Real> deepest = contact.points[0];
        for (int k = 1; k < header.count; ++k)
            deepest = contact.points[k].gap < deepest.gap ? contact.points[k] : deepest;
        return {pair.b_is_wall() && !pair.has_sensor() && deepest.gap < pair.margin(),
                deepest.gap < -greater(kDeep * pair.shape_a().collider.inner_radius, pair.slop()),
                header.on_face_of_b != 0,
                Firmness<Real>::of(view, key.b),
                contact.normal,
                add_scaled(deepest.position, contact.normal, -deepest.gap),
                height_above(view.shapes.colliders, pair.convex_b(), view.manifolds.points[manifold].position,
                             view.pairs.axis[header.pair])};
    }
};

}  // namespace cairn
