#pragma once

#include "narrow_phase/moving_pair.hpp"

namespace cairn {

/// A manifold, and where its bodies are at the time of its first touch.
template <class T>
struct ManifoldMoment {
    Quaternion<T> rotation_b;
    Quaternion<T> turn;  // of a in b's frame, since the points were found
    Vector4<T> shift;    // likewise
    Vector4<T> arm_a;    // from a's centre to its part's
    Vector4<T> axis;
    Vector4<T> offset;  // from b's centre to a's; w is the time
    std::array<ContactPoint<T>, kMaxPoints> points;

    CAIRN_KERNEL static ManifoldMoment of(const MovingPair<T>& pair, const ManifoldPoints<T>& made,
                                          const Vector3<T>& axis) {
        const typename MovingPair<T>::Moment now = pair.at(made.lead);
        return {now.rotation_b,
                now.a_in_b.rotation * inverse(made.rotation),
                pack(now.a_in_b.position - made.position),
                pack(now.arm_a),
                pack(axis),
                pack(add_scaled(pair.offset, pair.velocity, made.lead), made.lead),
                made.points};
    }
};

/// The same along the world's axes. Points are fixed to body a and the normal to b, so a kept manifold follows what
/// little they have moved.
template <class T>
struct PlacedManifold {
    T lead;
    Vector3<T> normal;
    Vector3<T> offset;                                 // from b's centre to a's
    std::array<ContactPoint<T>, kMaxPoints> points{};  // from a's centre; w is the gap

    CAIRN_KERNEL PlacedManifold(const MovingPair<T>& pair, int manifold)
        : PlacedManifold(ManifoldMoment<T>::of(pair, pair.view.manifolds.points[manifold],
                                               pair.view.pairs.axis[pair.view.manifolds.header[manifold].pair]),
                         pair.view.manifolds.header[manifold].count) {}

    CAIRN_KERNEL PlacedManifold(const ManifoldMoment<T>& moment, int count)
        : lead(moment.offset.w), normal(rotate(moment.rotation_b, moment.axis.xyz())), offset(moment.offset.xyz()) {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k >= count) continue;
            const Vector3<T> point = rotate(moment.turn, moment.points[k].position);
            const Vector3<T> shift = moment.shift.xyz() + (point - moment.points[k].position);
            points[k] = {rotate(moment.rotation_b, point) + moment.arm_a.xyz(),
                         moment.points[k].gap + dot(moment.axis.xyz(), shift)};
        }
    }
};

}  // namespace cairn
