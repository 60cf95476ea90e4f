// The face or the line with which a part touches another.
#pragma once

#include "geometry/collision/round_pairs.hpp"

namespace cairn::geometry {

/// Clipping costs the product of two faces' corners, so a face with more is taken at every second or third.
inline constexpr int kMaxCorners = 32;

/// In its part's axes.
template <class Real>
struct Feature {
    const Vector4<Real>* corners;  // anticlockwise seen from outside
    int count;                     // 2 for a line
    int stride;
    Vector3<Real> scale, offset;
    Vector3<Real> normal;  // outward

    CAIRN_KERNEL bool is_flat() const { return count > 2; }

    CAIRN_KERNEL Vector3<Real> corner(int i) const {
        const Vector4<Real> unit = corners[i * stride];
        return {fma(unit.x, scale.x, offset.x), fma(unit.y, scale.y, offset.y), fma(unit.z, scale.z, offset.z)};
    }
};

/// The face whose plane a point is furthest outside.
template <class Real>
CAIRN_KERNEL Feature<Real> hull_feature(const ColliderView<Real>& table, const HullRecord& hull,
                                        const Vector3<Real>& point) {
    Real highest = -kHuge<Real>;
    int best = hull.first_face;
    for (int face = hull.first_face; face < hull.first_face + hull.face_count; ++face) {
        const Vector4<Real> plane = table.planes[face];
        const Real height = dot(plane.xyz(), point) - plane.w;
        best = select(highest < height, face, best);
        highest = greater(highest, height);
    }
    const Outline outline = table.outlines[best];
    const int stride = divide_up(outline.corner_count, kMaxCorners);
    const int count = stride == 1 ? outline.corner_count : divide_up(outline.corner_count, stride);
    return {table.corners + outline.first_corner, count, stride, splat(Real(1)), {}, table.planes[best].xyz()};
}

/// The feature that holds `point`, a point of the core's surface, and that faces most nearly along `direction`.
/// `thickness` is that of the thinner part of the pair. The core is not a sphere's.
template <class Real>
CAIRN_KERNEL Feature<Real> feature_of(const ColliderView<Real>& table, const Core<Real>& core,
                                      const Vector3<Real>& direction, const Vector3<Real>& point, Real thickness) {
    constexpr Real kLift = Real(0.1);  // of the thickness: off the surface, so that the direction decides at an edge
    const Vector3<Real>& half = core.half_extents;

    if (core.kind == ShapeKind::Hull) {
        return hull_feature(table, table.hulls[core.record], add_scaled(point, direction, kLift * thickness));
    }
    if (core.kind == ShapeKind::Mesh) {
        const MeshTriangle<Real>& triangle = table.triangles[core.record];
        return {triangle.corners.data(), 3, 1, splat(Real(1)), {}, triangle.normal.xyz()};
    }
    if (core.kind == ShapeKind::Box) {
        const int axis = greatest_axis(abs_each(direction));
        const int face = 2 * axis + int(direction[axis] < 0);
        return {table.corners + kBoxCorners + 4 * face, 4, 1, half, {}, signed_like(unit_axis<Real>(axis), direction)};
    }
    if (core.kind == ShapeKind::Cylinder && square(direction.y) > Real(0.5)) {
        // Eight corners do for a cap, unless something small may stand between two of them.
        const int stride = half.x > 4 * thickness && thickness < half.y ? 1 : 4;
        const Real side = direction.y < 0 ? Real(-1) : Real(1);
        const Vector3<Real> scale{half.x, side * half.y, side * half.x};
        return {table.corners + kRimCorners, kRimCornerCount / stride, stride, scale, {}, {0, side, 0}};
    }
    const Vector3<Real> outward = radial(direction);
    return {table.corners + kSegmentCorners, 2, 1, half, outward * half.x, outward};
}

}  // namespace cairn::geometry
