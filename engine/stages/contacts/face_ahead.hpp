// A part that first meets a triangle at an inactive edge gets no contact there, since the mesh goes on. But in a
// hollow, as on a ramp that curves up, it runs on to that triangle within the step, and the one that it came from can't
// stop it.
#pragma once

#include "stages/contacts/plane_patch.hpp"
#include "state/moving_pair.hpp"

namespace cairn {

/// Gives part a a speculative contact with the plane of triangle b, if its lowest point would pass over that triangle
/// and sink into it. Otherwise the patch is empty. Its centre goes from `start` to `end`, in b's frame.
template <class Real>
CAIRN_OUTLINED ContactPatch<Real> face_ahead(const ColliderView<Real>& table, const Part<Real> a, const Part<Real> b,
                                             const Transform<Real> start, const Vector3<Real> end, Real slop) {
    const MeshTriangle<Real>& triangle = *b.triangle;
    const Vector3<Real> normal = triangle.normal.xyz();
    const Vector3<Real> lowest = rotate(start.rotation, support_point(table, a, unrotate(start.rotation, -normal)));
    const auto corner = [&](int i) { return triangle.corners[i % 3].xyz() - start.position; };
    // A part that a hollow turns by an angle φ gets as far as a straight path tan φ / φ times as long would.
    const Vector3<Real> straight = end - start.position;
    const Real sine_squared = square(dot(normal, straight)) / (length_squared(straight) + kTiny<Real>);
    const Vector3<Real> travel = straight * (sine_squared < Real(0.5) ? 1 + sine_squared : 1);
    const Real gap = dot(normal, lowest - corner(0));
    geometry::ClippedSegment<Real> path{lowest, lowest + travel};
    for (int i = 0; i < 3; ++i) path.clip(geometry::ClipPlane<Real>::between(corner(i), corner(i + 1), normal, 0));
    const bool sinks = path.entry <= path.exit && gap > -slop / Real(kSlopPerMargin) && dot(normal, corner(0)) < 0 &&
                       fma(path.exit, dot(normal, travel), greater(gap, Real(0))) < -slop / 64;
    if (!sinks) return {};
    return patch_on_plane(table, a, start, straight, pack(normal, dot(normal, triangle.corners[0].xyz())), slop);
}

}  // namespace cairn
