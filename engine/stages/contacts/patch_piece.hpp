// One manifold between two bodies, as a candidate for a patch; see narrow_phase/merge_patches.hpp.
#pragma once

#include "stages/contacts/kept_points.hpp"

namespace cairn {

/// A lone sphere needs no patch, since it touches a smooth mesh at one point.
template <class Real>
CAIRN_KERNEL bool may_join_patch(const MovingPair<Real>& pair) {
    const bool b_has_parts = pair.part_b.child != nullptr || pair.shape_b().collider.kind == ShapeKind::Mesh;
    return !pair.has_sensor() &&
           (pair.part_a.child != nullptr || (b_has_parts && pair.shape_a().collider.kind != ShapeKind::Sphere));
}

/// From the frame in which one manifold keeps its points to that of another between the same bodies.
template <class Real>
struct PieceFrame {
    Quaternion<Real> turn;  // of part b's axes
    Vector3<Real> shift;    // the first's part a, from the second's

    [[nodiscard]] CAIRN_KERNEL Vector3<Real> operator()(const Vector3<Real>& point) const {
        return shift + rotate(turn, point);
    }
};

template <class Real>
struct PatchPiece {
    ShapePart<Real> part_a, part_b;
    const ManifoldPoints<Real>& points;
    ManifoldHeader header;
    Vector3<Real> axis;
    const Shapes<Real>& shapes;

    CAIRN_KERNEL static PatchPiece of(const Shapes<Real>& shapes, const ConstBodies<Real>& bodies, const PairKey& key,
                                      const ConstManifolds<Real>& manifolds, int manifold, const Vector3<Real>& axis) {
        return {shapes.part(bodies.placement[key.a].shape, key.child_a),
                shapes.part(bodies.placement[key.b].shape, key.child_b),
                manifolds.points[manifold],
                manifolds.header[manifold],
                axis,
                shapes};
    }

    /// Along body b's axes.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> normal() const {
        return part_b.child != nullptr ? rotate(part_b.child->pose.rotation, axis) : axis;
    }

    [[nodiscard]] CAIRN_KERNEL Real gap() const { return points.least_gap(header.count); }

    [[nodiscard]] CAIRN_KERNEL Real slop() const { return slop_between(*part_a.shape, *part_b.shape); }
    [[nodiscard]] CAIRN_KERNEL PairMaterial<Real> material() const { return shapes.pair_material(part_a, part_b); }

    /// The two are then one convex part on the triangles of one mesh.
    [[nodiscard]] CAIRN_KERNEL bool has_shapes_of(const PatchPiece& other) const {
        return part_a.shape == other.part_a.shape && part_b.shape == other.part_b.shape;
    }

    /// Whether its points stay fixed in body a, and its normal in body b. On a round part they do only if the body
    /// `stands` on other points too.
    [[nodiscard]] CAIRN_KERNEL bool is_fixed(bool stands) const {
        return (stands || is_faceted(*part_a.shape, abs(unrotate(points.rotation, axis).y) > Real(kUpright))) &&
               is_faceted(*part_b.shape, header.on_face_of_b);
    }

    [[nodiscard]] CAIRN_KERNEL PieceFrame<Real> frame_in(const PatchPiece& other) const {
        const Quaternion<Real> body_a = other.points.rotation * inverse(other.pose_a().rotation);
        return {inverse(other.pose_b().rotation) * pose_b().rotation,
                rotate(body_a, pose_a().position - other.pose_a().position)};
    }

    /// Its points as another manifold would hold them: in that one's frame, and in the poses in which that was found.
    [[nodiscard]] CAIRN_KERNEL std::array<ContactPoint<Real>, kMaxPoints> points_in(const PatchPiece& other) const {
        const Collider<Real>& collider = part_a.shape->collider;
        if (has_shapes_of(other)) {
            const bool has_same_pose = length_squared(points.position - other.points.position) +
                                           length_squared(points.rotation.xyz() - other.points.rotation.xyz()) ==
                                       0;
            return has_same_pose
                       ? points.points
                       : followed(collider, points, header.patch, axis, {other.points.rotation, other.points.position})
                             .points;
        }
        const PieceFrame<Real> frame = frame_in(other);
        const Vector3<Real> between_b = unrotate(other.pose_b().rotation, other.pose_b().position - pose_b().position);
        const Transform<Real> pose{
            inverse(frame.turn) * other.points.rotation * inverse(other.pose_a().rotation) * pose_a().rotation,
            unrotate(frame.turn, other.points.position + frame.shift + between_b)};
        std::array<ContactPoint<Real>, kMaxPoints> moved = followed(collider, points, header.patch, axis, pose).points;
        for (ContactPoint<Real>& point : moved) point.position = frame(point.position);
        return moved;
    }

private:
    // In their bodies' frames.
    [[nodiscard]] CAIRN_KERNEL Transform<Real> pose_a() const { return part_a.on(Quaternion<Real>::identity()); }
    [[nodiscard]] CAIRN_KERNEL Transform<Real> pose_b() const { return part_b.on(Quaternion<Real>::identity()); }
};

}  // namespace cairn
