// Brings a manifold from the frame that it is kept in to the world's axes.
#pragma once

#include "state/moving_pair.hpp"

namespace cairn {

/// A manifold, and where its bodies are at its time. `T` is a scalar, or a SIMD lane type.
template <class T>
struct ManifoldPose {
    Quaternion<T> rotation_b;
    Quaternion<T> rotation_since;  // of a in b's frame, since the points were found
    Vector4<T> translation_since;  // likewise
    Vector4<T> arm_a;              // from a's centre to its part's
    Vector4<T> axis;               // the normal, in b's frame
    Vector3<T> offset;             // from b's centre to a's
    T time;                        // as in ManifoldPoints
    std::array<ContactPoint<T>, kMaxPoints> points;

    CAIRN_KERNEL static ManifoldPose of(const MovingPair<T>& pair, const ManifoldPoints<T>& made,
                                        const Vector3<T>& axis) {
        const typename MovingPair<T>::Poses now = pair.at(abs(made.time));
        return {now.rotation_b,
                now.a_in_b.rotation * inverse(made.rotation),
                pack(now.a_in_b.position - made.position),
                pack(now.arm_a),
                pack(axis),
                add_scaled(pair.offset, pair.velocity, abs(made.time)),
                made.time,
                made.points};
    }
};

/// The same along the world's axes. The points are fixed to body a and the normal to b, so a manifold that has been
/// kept from an earlier step follows what little they have moved since.
template <class T>
struct WorldManifold {
    T time;  // as in ManifoldPoints
    Vector3<T> normal;
    Vector3<T> offset;                                 // from b's centre to a's
    std::array<ContactPoint<T>, kMaxPoints> points{};  // from a's centre

    CAIRN_KERNEL WorldManifold(const ManifoldInputs<T>& view, const MovingPair<T>& pair, int manifold)
        : WorldManifold(ManifoldPose<T>::of(pair, view.manifolds.points[manifold],
                                            view.pairs.axis[view.manifolds.header[manifold].pair]),
                        view.manifolds.header[manifold].count) {}

    CAIRN_KERNEL WorldManifold(const ManifoldPose<T>& pose, int count)
        : time(pose.time), normal(rotate(pose.rotation_b, pose.axis.xyz())), offset(pose.offset) {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k >= count) continue;
            const Vector3<T> point = rotate(pose.rotation_since, pose.points[k].position);
            const Vector3<T> shift = pose.translation_since.xyz() + (point - pose.points[k].position);
            points[k] = {rotate(pose.rotation_b, point) + pose.arm_a.xyz(),
                         pose.points[k].gap + dot(pose.axis.xyz(), shift)};
        }
    }
};

}  // namespace cairn
