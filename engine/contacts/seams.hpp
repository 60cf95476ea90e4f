#pragma once

#include "geometry/collision/collide.hpp"
#include "narrow_phase/moving_pair.hpp"

namespace cairn {

/// A floor made of separate fixed bodies, or of a compound's children, has edges at its seams, on which a sliding body
/// would trip. A contact is at a seam if the body already touches a face of another, and the edge lies in that face's
/// plane with nothing above it.
template <class Real>
struct Seams {
    const StepView<Real>& view;

    /// For a manifold whose body b is fixed.
    [[nodiscard]] CAIRN_KERNEL bool is_at_seam(int manifold, const PairKey& key) const {
        constexpr int kAtOnce = 8;  // pairs whose loads wait together
        const int end = view.pairs.first_of[key.a + 1];
        for (int first = view.pairs.first_of[key.a]; first < end; first += kAtOnce) {
            unsigned on_faces = 0;
            CAIRN_UNROLL
            for (int k = 0; k < kAtOnce; ++k) {
                const int other = view.pairs.manifold[lesser(first + k, end - 1)];
                const bool on_face = view.manifolds.header[other == kNoManifold ? manifold : other].on_face_of_b != 0;
                on_faces |= unsigned(on_face && first + k < end && other != kNoManifold && other != manifold) << k;
            }
            for (; on_faces != 0; on_faces &= on_faces - 1) {
                if (is_seam_with(manifold, key, first + lowest_bit(on_faces))) return true;
            }
        }
        return false;
    }

private:
    static constexpr Real kSameNormal = 1 - Real(1e-6);

    [[nodiscard]] CAIRN_KERNEL bool is_seam_with(int manifold, const PairKey& key, int i) const {
        const Placement<Real>& floor = view.bodies.placement[view.pairs.keys[i].b];
        const bool own_mesh =
            view.pairs.keys[i].b == key.b && view.shapes[floor.shape].collider.kind == ShapeKind::Mesh;
        return !own_mesh && !floor.searches() && lies_in_face(manifold, view.pairs.manifold[i]);
    }

    // A manifold in the world's axes, measured from its part b's centre.
    struct Contact {
        MovingPair<Real> pair;
        const ManifoldPoints<Real>& made;
        int count;
        Vector3<Real> axis;
        Transform<Real> b = pair.piece_b.on(pair.b.rotation);

        [[nodiscard]] CAIRN_KERNEL Vector3<Real> normal() const { return rotate(b.rotation, axis); }
        [[nodiscard]] CAIRN_KERNEL Vector3<Real> point_on_b(int k) const {
            return rotate(b.rotation, add_scaled(made.position + made.points[k].position, axis, -made.points[k].gap));
        }
    };

    [[nodiscard]] CAIRN_KERNEL Contact contact(int manifold) const {
        const ManifoldHeader header = view.manifolds.header[manifold];
        return {{view, view.pairs.keys[header.pair]},
                view.manifolds.points[manifold],
                header.count,
                view.pairs.axis[header.pair]};
    }

    [[nodiscard]] CAIRN_OUTLINED bool lies_in_face(int manifold, int face_manifold) const {
        const Contact edge = contact(manifold);
        const Contact face = contact(face_manifold);
        const Vector3<Real> up = face.normal();
        if (dot(up, edge.normal()) > kSameNormal || face.made.lead > edge.made.lead) return false;

        Real sunk = 0;
        for (int k = 0; k < face.count; ++k) sunk = greater(sunk, -face.made.points[k].gap);
        const Real slop = edge.pair.slop();
        const Real level = dot(up, vector_cast<Real>(face.pair.b.position - edge.pair.b.position) +
                                       (face.b.position - edge.b.position) + face.point_on_b(0));
        const Vector3<Real> local_up = unrotate(edge.b.rotation, up);
        if (dot(local_up, support_point(view.shapes.colliders, edge.pair.part_b(), local_up)) > level + slop)
            return false;
        for (int k = 0; k < edge.count; ++k) {
            if (dot(up, edge.point_on_b(k)) < level - sunk - slop) return false;
        }
        return true;
    }
};

}  // namespace cairn
