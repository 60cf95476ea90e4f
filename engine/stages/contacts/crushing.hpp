// Two walls that press on a body from opposite sides, and leave it no room, would jam it or fire it away. So one of
// them lets go:
//   - the less firm, once it is deep in the body, as a press is;
//   - or, if they are as firm, the one that presses with its rim, or has the body's centre behind it. That is the far
//     side of a corner, on which a body that has pierced a thin wall can hook.
// For walls that press through several bodies, see islands/presses.hpp.
#pragma once

#include "geometry/collision/collide.hpp"
#include "stages/contacts/world_manifold.hpp"
#include "state/firmness.hpp"

namespace cairn {

template <class Real>
struct CrushingContacts {
    const ManifoldInputs<Real>& view;

    /// For a contact with a wall.
    [[nodiscard]] CAIRN_KERNEL Jam jam_of(int manifold, const ManifoldHeader& header, const PairKey& key,
                                          const Shape<Real>& part_a) const {
        const Real gap = view.manifolds.points[manifold].least_gap(header.count);
        const bool is_suspect =
            gap < -kDeep * part_a.collider.inner_radius || (gap < 0 && header.load.acceleration > kJammingLoad);
        return header.jam == Jam::None && is_suspect ? search(manifold, key) : header.jam;
    }

    /// Whether a contact bears so much that it is deep in part a.
    CAIRN_KERNEL static bool is_squashed(const Shape<Real>& part_a, const ManifoldHeader& header,
                                         const ManifoldPoints<Real>& made) {
        return header.load.acceleration > kJammingLoad &&
               made.least_gap(header.count) <
                   -greater(kDeep * part_a.collider.inner_radius, Real(kSlopPerMargin) * part_a.margin());
    }

private:
    static constexpr Real kDeep = Real(0.5);       // of part a's inner radius
    static constexpr Real kJammingLoad = 1000;     // m/s², as in ContactLoad
    static constexpr Real kOpposite = Real(-0.5);  // a cosine

    struct Side {
        bool presses, is_deep, on_face;
        Firmness<Real> firmness;
        Vector3<Real> normal;
        Vector3<Real> point;  // on the wall, from body a's centre
        Real height;          // of part a's centre over the wall
    };

    CAIRN_KERNEL static bool is_hook(const Side& own, const Side& other) {
        const bool leaves_no_room = dot(own.normal, other.point - own.point) < 0;
        return own.height < lesser(other.height, Real(0)) ||
               (leaves_no_room && !own.on_face && (other.on_face || own.height < other.height));
    }

    [[nodiscard]] CAIRN_OUTLINED Jam search(int manifold, const PairKey key) const {
        const Side own = side(manifold, key);
        Jam jam = Jam::None;
        for (int i = view.pairs.first_of[key.a]; own.presses && i < view.pairs.first_of[key.a + 1]; ++i) {
            const int opposite = view.pairs.manifold[i];
            if (opposite == kNoManifold || view.manifolds.header[opposite].count == 0) continue;
            const Side other = side(opposite, view.pairs.keys[i]);
            if (!other.presses || dot(own.normal, other.normal) > kOpposite) continue;
            if (other.firmness < own.firmness) {
                if (other.is_deep) jam = Jam::Eased;
            } else if (own.firmness < other.firmness) {
                if (own.is_deep) return Jam::LetGo;
            } else if (is_hook(own, other)) {
                return Jam::Hooked;
            }
        }
        return jam;
    }

    [[nodiscard]] CAIRN_OUTLINED Side side(int manifold, const PairKey key) const {
        const MovingPair<Real> pair{view, key};
        const ManifoldHeader header = view.manifolds.header[manifold];
        const WorldManifold<Real> contact(view, pair, manifold);
        ContactPoint<Real> deepest = contact.points[0];
        for (int k = 1; k < header.count; ++k)
            deepest = contact.points[k].gap < deepest.gap ? contact.points[k] : deepest;
        MeshTriangle<Real> triangle;
        return {pair.b_is_wall() && !pair.has_sensor() && !pair.has_one_way() && deepest.gap < pair.margin(),
                deepest.gap < -greater(kDeep * pair.shape_a().collider.inner_radius, pair.slop()),
                header.on_face_of_b != 0,
                Firmness<Real>::of(view, key.b),
                contact.normal,
                add_scaled(deepest.position, contact.normal, -deepest.gap),
                height_above(view.shapes.colliders, pair.convex_b(triangle), view.manifolds.points[manifold].position,
                             view.pairs.axis[header.pair])};
    }
};

}  // namespace cairn
