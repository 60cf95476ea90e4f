#pragma once

#include "narrow_phase/moving_pair.hpp"

namespace cairn {

/// A manifold along the world's axes, at the time of its first touch. Points are fixed to body a and the normal to b,
/// so a kept manifold follows what little they have moved.
template <class Real>
struct PlacedManifold {
    Real lead;
    Vector3<Real> normal;
    Vector3<Real> offset;                            // from b's centre to a's
    std::array<Vector4<Real>, kMaxPoints> points{};  // from a's centre; w is the gap

    CAIRN_KERNEL PlacedManifold(const MovingPair<Real>& pair, int manifold) {
        const ManifoldHeader& header = pair.view.manifolds.header[manifold];
        const ManifoldPoints<Real> made = pair.view.manifolds.points[manifold];
        const Vector3<Real> axis = pair.view.pairs.axis[header.pair];
        const typename MovingPair<Real>::Moment now = pair.at(made.lead);
        const Quaternion<Real> turn = now.a_in_b.rotation * inverse(made.rotation);
        lead = made.lead;
        normal = rotate(now.rotation_b, axis);
        offset = add_scaled(pair.offset, pair.velocity, lead);
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k >= header.count) continue;
            const Vector3<Real> point = rotate(turn, made.points[k].xyz());
            const Vector3<Real> shift = (now.a_in_b.position - made.position) + (point - made.points[k].xyz());
            points[k] = pack(rotate(now.rotation_b, point) + now.arm_a, made.points[k].w + dot(axis, shift));
        }
    }
};

}  // namespace cairn
