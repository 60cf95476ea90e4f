// A ramp or a loop may be built of fixed boxes or hulls. A body's straight path runs under the planks ahead, so it
// first meets their ends, which it could never reach: the plank before covers each. Such a contact would stop it dead.
// It is replaced by one with the plane of the surface there, as at an inactive edge of a mesh. So is one at the seam of
// two tiles, or at the buried side of a crest.
#pragma once

#include "stages/contacts/plane_patch.hpp"
#include "state/moving_pair.hpp"

namespace cairn {

/// Calls visit(plane) for each face of a box or a hull, and for nothing else.
template <class Real, class Visit>
CAIRN_KERNEL void for_each_plane(const ColliderView<Real>& table, const Collider<Real>& collider, const Visit& visit) {
    if (collider.kind == ShapeKind::Box) {
        for (int face = 0; face < 6; ++face) {
            const Vector3<Real> axis = unit_axis<Real>(face / 2);
            visit(pack(face % 2 == 0 ? axis : -axis, dot(axis, collider.half_extents)));
        }
    } else if (collider.kind == ShapeKind::Hull) {
        const HullRecord hull = table.hulls[collider.data_index];
        for (int face = 0; face < hull.face_count; ++face) visit(table.planes[hull.first_face + face]);
    }
}

/// A point in the middle of a face, which is numbered as for_each_plane visits them.
template <class Real>
CAIRN_KERNEL Vector3<Real> middle_of_face(const ColliderView<Real>& table, const Collider<Real>& collider, int face) {
    if (collider.kind == ShapeKind::Box)
        return unit_axis<Real>(face / 2) * (collider.half_extents[face / 2] * (face % 2 == 0 ? 1 : -1));
    const Outline outline = table.outlines[table.hulls[collider.data_index].first_face + face];
    Vector3<Real> sum{};
    for (int k = 0; k < outline.corner_count; ++k) sum = sum + table.corners[outline.first_corner + k].xyz();
    return sum * (1 / Real(outline.corner_count));
}

/// Vectors are in part b's frame.
template <class Real>
struct CoveredEdge {
    const MovingPair<Real> pair;
    ConstPairs<Real> pairs;
    Transform<Real> start = pair.at(0).a_in_b;
    Vector3<Real> travel = pair.at(pair.duration).a_in_b.position - start.position;

    /// A quick test, which a body that is at rest fails, and so does one that is over the middle of a box.
    CAIRN_KERNEL static bool is_possible(const MovingPair<Real>& pair) {
        const Collider<Real>& b = pair.shape_b().collider;
        if (pair.b().is_dynamic() || pair.has_sensor() || pair.has_one_way() ||
            length_squared(pair.velocity) <= square(Real(kSleepSpeed)))
            return false;
        if (b.kind != ShapeKind::Box) return b.kind == ShapeKind::Hull;
        const Vector3<Real> past =
            abs_each(pair.at(0).a_in_b.position) - b.half_extents + splat(pair.shape_a().collider.outer_radius);
        return int(past.x > 0) + int(past.y > 0) + int(past.z > 0) > 1;
    }

    /// For a contact at `touch` with this normal. If it is at a covered edge, returns the contact of part a with the
    /// surface there, in the poses of the start. That may have no points. Otherwise the patch has no normal.
    [[nodiscard]] CAIRN_OUTLINED static ContactPatch<Real> face_beyond(const MovingPair<Real> pair,
                                                                       const ConstPairs<Real> pairs,
                                                                       const Vector3<Real> touch,
                                                                       const Vector3<Real> normal) {
        ContactPatch<Real> patch{};
        if (pairs.first_of[pair.key.a + 1] - pairs.first_of[pair.key.a] < 2) return patch;
        const CoveredEdge self{pair, pairs};
        int number = 0;
        for_each_plane(self.table(), pair.shape_b().collider, [&](const Vector4<Real>& face) {
            if (patch.count == 0) self.replace_at_edge_of(face, number, touch, normal, patch);
            ++number;
        });
        if (patch.count == 0 && self.is_at_joined_corner(touch, normal)) patch.normal = normal;
        return patch;
    }

private:
    static constexpr Real kLeastTilt = Real(1e-3);  // radians
    static constexpr Real kSteepest = Real(0.5);    // the cosine past which a face is a side, and no top

    // What a point is inside. A floor is a part that the body is above, and `top` is the normal of its face.
    struct Cover {
        enum Kind { None, Floor, Wall } kind;
        Vector3<Real> top;
    };

    // The point of an edge that is beside the landing, one just before it on the edge, and the way out of the face.
    struct Abreast {
        Vector3<Real> point, short_of_it, outward;
    };

    [[nodiscard]] CAIRN_KERNEL const ColliderView<Real>& table() const { return pair.view.shapes.colliders; }

    CAIRN_KERNEL void replace_at_edge_of(const Vector4<Real>& face, int number, const Vector3<Real>& touch,
                                         const Vector3<Real>& normal, ContactPatch<Real>& patch) const {
        const Vector3<Real> up = face.xyz();
        const Vector3<Real> tilt = geometry::perpendicular_part(normal, up);
        const Real reach = pair.shape_a().collider.outer_radius + length(travel);
        if (length_squared(tilt) < square(kLeastTilt) || dot(up, start.position) + reach < plane_offset(face)) return;
        const Vector3<Real> outward = normalised(tilt);
        const Vector3<Real> up_the_side = geometry::perpendicular_part(up, normal);
        const Vector3<Real> on_edge =
            add_scaled(touch, up_the_side, (plane_offset(face) - dot(up, touch)) / length_squared(tilt));
        const Cover cover = floor_beyond(on_edge, up, outward);
        if (cover.kind != Cover::Floor) return;

        // A crest has every normal between its two faces'. One past those belongs to the other part.
        const bool is_crest = dot(cover.top, outward) > kLeastTilt;
        if (is_crest ? dot(normal, up) > dot(cover.top, up) - square(kLeastTilt) : !is_above(face, start.position))
            return;
        const Vector4<Real> plane = is_crest ? pack(cover.top, dot(cover.top, on_edge)) : face;
        if (!lies_open(face, number)) return;
        const bool is_flush = length_squared(cover.top - plane.xyz()) < square(kLeastTilt);
        // The edge must be covered abreast of the landing too, and round the corner if it ends on the way there.
        const Abreast abreast = abreast_of_landing(plane, on_edge, up, outward);
        if (floor_beyond(abreast.point, up, abreast.outward).kind != Cover::Floor) {
            // The front of a ledge is carried on sideways, but not above its top. The contact is the other part's.
            if (is_flush && floor_beyond(abreast.short_of_it, up, outward).kind == Cover::Floor) patch.normal = normal;
            return;
        }

        patch = patch_on_plane(table(), pair.convex_a(), start, travel, plane, pair.slop());
        // A body that slides over a level seam must not feel the next part early, so this contact only stands by.
        const bool lands = dot(plane.xyz(), travel) < -greater(kLeastTilt * length(travel), pair.slop());
        if (is_flush && !lands) {
            for (ContactPoint<Real>& point : patch.points) point.gap += 2 * pair.slop();
        }
    }

    // Where a seam comes out on an open edge, each part has a corner that the whole has not. A contact there whose
    // normal leans into the other part is that part's.
    [[nodiscard]] CAIRN_KERNEL bool is_at_joined_corner(const Vector3<Real>& touch, const Vector3<Real>& normal) const {
        const auto is_at = [&](const Vector4<Real>& face) {
            return plane_offset(face) - dot(face.xyz(), touch) < pair.slop() / 4;
        };
        int faces = 0;
        Vector3<Real> inside = touch;
        for_each_plane(table(), pair.shape_b().collider, [&](const Vector4<Real>& face) {
            if (!is_at(face)) return;
            ++faces;
            inside = add_scaled(inside, face.xyz(), -pair.slop() / 2);
        });
        if (faces < 3) return false;
        bool is_joined = false;
        for_each_plane(table(), pair.shape_b().collider, [&](const Vector4<Real>& face) {
            if (!is_joined && is_at(face) && dot(face.xyz(), normal) > 16 * kLeastTilt)
                is_joined = cover_of(add_scaled(inside, face.xyz(), pair.slop()), normal).kind != Cover::None;
        });
        return is_joined;
    }

    // Within a step it may have sunk past its centre, where the guard has yet to act. But it is not past part b's
    // middle.
    [[nodiscard]] CAIRN_KERNEL bool is_above(const Vector4<Real>& face, const Vector3<Real>& centre_of_a) const {
        const Real sunk = lesser(pair.shape_a().collider.outer_radius, least_of(pair.shape_b().collider.half_extents));
        return dot(face.xyz(), centre_of_a) + sunk > plane_offset(face);
    }

    // Whether no other part lies on the face, as one does on the top of a brick in a wall.
    [[nodiscard]] CAIRN_KERNEL bool lies_open(const Vector4<Real>& face, int number) const {
        const Vector3<Real> middle = middle_of_face(table(), pair.shape_b().collider, number);
        return cover_of(add_scaled(middle, face.xyz(), pair.slop()), face.xyz()).kind == Cover::None;
    }

    // Where part a's centre is as that part meets the plane.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> landing_on(const Vector4<Real>& plane) const {
        const Vector3<Real> up = plane.xyz();
        const Vector3<Real> lowest = support_point(table(), pair.convex_a(), unrotate(start.rotation, -up));
        const Real gap = dot(up, start.position + rotate(start.rotation, lowest)) - plane_offset(plane);
        return add_scaled(start.position, travel, gap > 0 ? gap / greater(gap, -dot(up, travel)) : 0);
    }

    // Follows the edge towards the landing, as far as it goes.
    [[nodiscard]] CAIRN_KERNEL Abreast abreast_of_landing(const Vector4<Real>& plane, const Vector3<Real>& on_edge,
                                                          const Vector3<Real>& up, const Vector3<Real>& outward) const {
        const Vector3<Real> along = cross(up, outward);
        const Vector3<Real> way = along * dot(along, landing_on(plane) - on_edge);
        Real share = 1;
        Vector3<Real> beyond = outward;
        for_each_plane(table(), pair.shape_b().collider, [&](const Vector4<Real>& side) {
            const Real room = greater(plane_offset(side) - dot(side.xyz(), on_edge), Real(0));
            if (dot(side.xyz(), way) * share <= room + pair.slop() / 8) return;
            share = room / dot(side.xyz(), way);
            beyond =
                normalised(outward + geometry::normalised_or(geometry::perpendicular_part(side.xyz(), up), outward));
        });
        const Vector3<Real> point = add_scaled(on_edge, way, share);
        return {point, add_scaled(point, geometry::normalised_or(way, along), -pair.slop() / 4), beyond};
    }

    // The floor by which another fixed part carries a face on, past this point of its edge.
    [[nodiscard]] CAIRN_KERNEL Cover floor_beyond(const Vector3<Real>& on_edge, const Vector3<Real>& up,
                                                  const Vector3<Real>& outward) const {
        // The probes' distances are in slops. One may find a crack between two planks, but no width of plank gives a
        // crack to both of the first two. The last is for a crest, where the other part falls away.
        for (int probe = 0; probe < 3; ++probe) {
            const Real beyond = probe == 0 ? 2 : probe == 1 ? Real(1.236) : Real(0.5);
            const Real under = probe < 2 ? Real(0.25) : 1;
            const Cover cover = cover_of(add_scaled(on_edge, outward * beyond - up * under, pair.slop()), up);
            if (cover.kind == Cover::Floor) return cover;
        }
        return {Cover::None, {}};
    }

    // What a point is inside, among the other fixed parts that body a is near. A wall counts before a floor.
    [[nodiscard]] CAIRN_KERNEL Cover cover_of(const Vector3<Real>& point, const Vector3<Real>& up) const {
        const Placement<Real>& own = pair.view.bodies.placement[pair.key.b];
        const Transform<Real> on_own = pair.part_b.on(own.rotation);
        const Vector3<Real> from_own = on_own.position + rotate(on_own.rotation, point);
        Cover cover{Cover::None, {}};
        for (int i = pairs.first_of[pair.key.a]; i < pairs.first_of[pair.key.a + 1]; ++i) {
            const PairKey key = pairs.keys[i];
            const Placement<Real>& place = pair.view.bodies.placement[key.b];
            const bool is_own = key.b == pair.key.b && key.child_b == pair.key.child_b;
            if (is_own || place.is_dynamic() || place.role != Role::Solid || (place.flags & kOneWay) != 0) continue;
            const ShapePart<Real> part = pair.view.shapes.part(place.shape, key.child_b);
            const Transform<Real> on = part.on(place.rotation);
            const Vector3<Real> local =
                unrotate(on.rotation, vector_cast<Real>(own.position - place.position) + (from_own - on.position));
            if (greatest_of(abs_each(local) - part.shape->collider.half_extents) > 0) continue;
            const Quaternion<Real> turn = inverse(on.rotation) * on_own.rotation;
            const Cover other =
                cover_by(part.shape->collider, local, rotate(turn, up), local + rotate(turn, start.position - point));
            if (other.kind > cover.kind) cover = {other.kind, unrotate(turn, other.top)};
        }
        return cover;
    }

    // The vectors are in that collider's frame. Its top is the face by which the point would leave it, going up.
    [[nodiscard]] CAIRN_KERNEL Cover cover_by(const Collider<Real>& collider, const Vector3<Real>& point,
                                              const Vector3<Real>& up, const Vector3<Real>& centre_of_a) const {
        bool is_outside = false;
        Real to_top = kHuge<Real>;
        Cover cover{Cover::Wall, {}};
        for_each_plane(table(), collider, [&](const Vector4<Real>& face) {
            const Real depth = plane_offset(face) - dot(face.xyz(), point);
            is_outside |= depth < 0;
            const Real cosine = dot(face.xyz(), up);
            if (cosine < kSteepest || depth >= to_top * cosine) return;
            to_top = depth / cosine;
            cover = {is_above(face, centre_of_a) ? Cover::Floor : Cover::Wall, face.xyz()};
        });
        return is_outside ? Cover{Cover::None, {}} : cover;
    }
};

}  // namespace cairn
