// The speculative contact of a part with the whole plane of a face that it has yet to reach.
#pragma once

#include "geometry/collision/collide.hpp"

namespace cairn {

/// Part a is at `start` and will go by `travel`, in the plane's frame. The patch has its lowest point and a low one on
/// each side, so that a flat part is turned whole, and is not set rocking.
template <class Real>
CAIRN_KERNEL ContactPatch<Real> patch_on_plane(const ColliderView<Real>& table, const Part<Real>& a,
                                               const Transform<Real>& start, const Vector3<Real>& travel,
                                               const Vector4<Real>& plane, Real slop) {
    const Vector3<Real> up = plane.xyz();
    const geometry::Core<Real> core = geometry::core_of(table, a);
    geometry::CandidateArray<Real> points;
    geometry::Candidates<Real> candidates{points, up, kHuge<Real>, slop};
    const auto offer_low_point = [&](const Vector3<Real>& lean) {
        const Vector3<Real> down = unrotate(start.rotation, normalised(lean - up));
        const Vector3<Real> point =
            add_scaled(rotate(start.rotation, geometry::support(table, core, down)), up, -core.radius);
        const Real gap = dot(up, start.position + point) - plane_offset(plane);
        candidates.offer(point, gap);
        return gap;
    };
    const Real lowest = offer_low_point({});
    // Each lean is a little askew, so that a box that slides along its own axis gives each of its corners.
    const Vector3<Real> ahead = geometry::normalised_or(geometry::perpendicular_part(travel, up), perpendicular(up));
    Vector3<Real> lean = add_scaled(ahead, cross(up, ahead), Real(0.125)) * Real(0.25);
    for (int side = 0; side < 4; ++side, lean = cross(up, lean)) offer_low_point(lean);
    candidates.reduce();
    // Over a crest, it starts under the plane. That must not lift it.
    const Real sunk = lesser(lowest, Real(0));
    ContactPatch<Real> patch{up, lowest, candidates.count, true, {}};
    for (int k = 0; k < candidates.count; ++k) patch.points[k] = {points[k].position, points[k].gap - sunk};
    return patch;
}

}  // namespace cairn
