#pragma once

#include "geometry/collision/candidates.hpp"
#include "narrow_phase/manifolds.hpp"

namespace cairn {

/// A hull with shallow facets, such as a scanned crate, rests on points of several, and a patch has those of only one.
/// With no more, it would rock from facet to facet for ever. So a point that has not slid stays in the manifold.
template <class Real>
struct KeepSupports {
    const ManifoldPoints<Real>& old;
    int old_count;
    Vector3<Real> old_normal;
    Real slop;

    CAIRN_OUTLINED void operator()(ContactPatch<Real>& patch, const ManifoldPoints<Real>& made) const {
        constexpr Real kShallow = Real(0.99);  // a cosine
        if (old.lead > 0 || made.lead > 0 || dot(old_normal, patch.normal) < kShallow) return;
        geometry::CandidateArray<Real> points;
        geometry::Candidates<Real> candidates{points, patch.normal, kHuge<Real>, slop};
        for (int k = 0; k < patch.count; ++k) candidates.offer(patch.points[k].position, patch.points[k].gap);
        const Quaternion<Real> turn = made.rotation * inverse(old.rotation);
        for (int k = 0; k < old_count; ++k) {
            const Vector3<Real> point = rotate(turn, old.points[k].position);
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

}  // namespace cairn
