// Brings a manifold from the frame that it is kept in to the world's axes.
#pragma once

#include "state/moving_pair.hpp"

namespace cairn {

/// A manifold, and where its bodies are at its time of impact. `T` is a scalar, or a SIMD lane type.
template <class T>
struct PosedManifold {
    Quaternion<T> rotation_b;
    Quaternion<T> rotation_since;  // of a in b's frame, since the points were found
    Vector4<T> translation_since;  // likewise
    Vector4<T> arm_a;              // from a's centre to its part's
    Vector4<T> axis;               // the normal, in b's frame
    Vector3<T> offset;             // from b's centre to a's
    T time_of_impact;
    std::array<ContactPoint<T>, kMaxPoints> points;

    CAIRN_KERNEL static PosedManifold of(const MovingPair<T>& pair, const ManifoldPoints<T>& made,
                                         const Vector3<T>& axis) {
        const typename MovingPair<T>::Poses now = pair.at(made.time_of_impact);
        return {now.rotation_b,
                now.a_in_b.rotation * inverse(made.rotation),
                pack(now.a_in_b.position - made.position),
                pack(now.arm_a),
                pack(axis),
                add_scaled(pair.offset, pair.velocity, made.time_of_impact),
                made.time_of_impact,
                made.points};
    }
};

/// The same along the world's axes. The points are fixed to body a and the normal to b, so a manifold that has been
/// kept from an earlier step follows what little they have moved since.
template <class T>
struct PlacedManifold {
    T time_of_impact;
    Vector3<T> normal;
    Vector3<T> offset;                                 // from b's centre to a's
    std::array<ContactPoint<T>, kMaxPoints> points{};  // from a's centre

    CAIRN_KERNEL PlacedManifold(const ManifoldInputs<T>& view, const MovingPair<T>& pair, int manifold)
        : PlacedManifold(PosedManifold<T>::of(pair, view.manifolds.points[manifold],
                                              view.pairs.axis[view.manifolds.header[manifold].pair]),
                         view.manifolds.header[manifold].count) {}

    CAIRN_KERNEL PlacedManifold(const PosedManifold<T>& posed, int count)
        : time_of_impact(posed.time_of_impact),
          normal(rotate(posed.rotation_b, posed.axis.xyz())),
          offset(posed.offset) {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k >= count) continue;
            const Vector3<T> point = rotate(posed.rotation_since, posed.points[k].position);
            const Vector3<T> shift = posed.translation_since.xyz() + (point - posed.points[k].position);
            points[k] = {rotate(posed.rotation_b, point) + posed.arm_a.xyz(),
                         posed.points[k].gap + dot(posed.axis.xyz(), shift)};
        }
    }
};

}  // namespace cairn
