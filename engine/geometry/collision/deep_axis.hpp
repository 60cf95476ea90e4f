// The axis of least overlap, from every face of two parts and every pair of their edges.
//
// The difference of the cores reaches at least as far as any one of its points does. A point of each core that lies
// deep in the other therefore rules out all but the faces and edges near it, before any support point is sought.
#pragma once

#include "compute/intrinsics.hpp"
#include "geometry/collision/convex_pair.hpp"
#include "geometry/collision/faces_and_edges.hpp"

namespace cairn::geometry {

/// Faces and edges are sifted this many at a time into a mask, so that a warp's threads do the costly work together.
inline constexpr int kSieveWidth = 64;

/// Of the faces from `first` on, those that the part's probe is less than `depth` behind.
template <class Real>
CAIRN_KERNEL Bits64 sift_faces(const FacesAndEdges<Real>& part, int first, Real depth) {
    Bits64 mask = 0;
    for (int i = first; i < lesser(part.face_count, first + kSieveWidth); ++i) {
        const Vector4<Real> plane = part.plane(i);
        mask |= Bits64(plane.w - dot(plane.xyz(), part.probe) < depth) << (i - first);
    }
    return mask;
}

/// The same for edges. A probe that is `depth` behind both of an edge's faces is so behind every plane that touches it.
template <class Real>
CAIRN_KERNEL Bits64 sift_edges(const FacesAndEdges<Real>& part, int first, Real depth) {
    Bits64 mask = 0;
    for (int i = first; i < lesser(part.edge_count, first + kSieveWidth); ++i) {
        const Edge<Real> edge = part.edge(i);
        const Vector3<Real> to_edge = edge.point.xyz() - part.probe;
        const Real behind = lesser(dot(edge.left.xyz(), to_edge), dot(edge.right.xyz(), to_edge));
        mask |= Bits64(behind <= greater(depth, Real(0))) << (i - first);
    }
    return mask;
}

/// Whether one of the edge's normals is at right angles to `direction`.
template <class Real>
CAIRN_KERNEL bool can_cross(const Edge<Real>& edge, const Vector3<Real>& direction) {
    return dot(edge.left.xyz(), direction) * dot(edge.right.xyz(), direction) <= 0;
}

/// The axis, from b towards a, along which an edge of a and b's edge `j` can touch, or zero. Both are in b's frame.
template <class Real>
CAIRN_KERNEL Vector3<Real> crossing_axis(const Edge<Real>& a, const Edge<Real>& b, const FacesAndEdges<Real>& of_b,
                                         int j) {
    if (!can_cross(a, b.direction.xyz()) || !can_cross(b, a.direction.xyz())) return {};
    const Vector3<Real> crossed = cross(a.direction.xyz(), b.direction.xyz());
    const Real out_of_b = dot(crossed, b.left.xyz() + b.right.xyz());
    const Real into_a = -dot(crossed, a.left.xyz() + a.right.xyz());
    if (out_of_b * into_a < 0 || length_squared(crossed) < kTiny<Real>) return {};
    // Where neither edge has faces, the axis points out of b's triangle, or else from b's line to a's.
    Real side = out_of_b + into_a;
    if (side == 0 && of_b.core.kind == ShapeKind::Mesh) {
        side = -dot(crossed, edge_vector(of_b.table.triangles[of_b.core.record], (j + 1) % 3));
    }
    if (side == 0) side = dot(crossed, a.point.xyz() - b.point.xyz());
    return normalised(side < 0 ? -crossed : crossed);
}

/// An edge that lies across a cylinder's cap may touch its rim anywhere, so no one tangent can stand for the rim. The
/// cap is instead taken as a line in its plane, square to that edge. Any other `edge` is left as it is.
template <class Real>
CAIRN_KERNEL Edge<Real> facing(Edge<Real> edge, const Edge<Real>& other) {
    if (length_squared(edge.direction.xyz()) == 0) edge.direction = pack(cross(edge.left.xyz(), other.direction.xyz()));
    return edge;
}

/// Keeps the shallowest of the axes that it is offered.
template <class Real>
struct AxisContest {
    const ConvexPair<Real>& pair;
    Vector3<Real> hint;
    Vector3<Real> barred;  // axes close to this one take no part; may be zero
    Real depth;            // of the cores, with a little added for straying from the hint
    Vector3<Real> normal{};

    CAIRN_KERNEL void offer(const Vector3<Real>& axis) {
        constexpr Real kClose = Real(0.98);
        if (dot(axis, barred) > kClose) return;
        const Real penalty = pair.tolerance * (1 - dot(axis, hint)) / 2;
        const Real its_depth = dot(axis, pair.highest_of_b(axis) - pair.lowest_of_a(axis)) + penalty;
        if (its_depth >= depth) return;
        normal = axis;
        depth = its_depth;
    }

    CAIRN_KERNEL void offer_faces(const FacesAndEdges<Real>& a, const FacesAndEdges<Real>& b) {
        for (int first = 0; first < greater(a.face_count, b.face_count); first += kSieveWidth) {
            Bits64 of_a = sift_faces(a, first, depth);
            Bits64 of_b = sift_faces(b, first, depth);
            while ((of_a | of_b) != 0) {
                const bool is_of_b = of_b != 0;
                const int face = first + lowest_bit(is_of_b ? of_b : of_a);
                of_a &= of_a - Bits64(!is_of_b);
                of_b &= of_b - 1;
                offer(is_of_b ? b.plane(face).xyz() : pair.a_axes * -a.plane(face).xyz());
            }
        }
    }

    CAIRN_KERNEL void offer_edges(const FacesAndEdges<Real>& a, const FacesAndEdges<Real>& b) {
        for (int a_first = 0; a_first < a.edge_count; a_first += kSieveWidth) {
            const Bits64 of_a = sift_edges(a, a_first, depth);
            for (int b_first = 0; b_first < b.edge_count && of_a != 0; b_first += kSieveWidth) {
                const Bits64 of_b = sift_edges(b, b_first, depth);
                for (Bits64 left = of_a; left != 0 && of_b != 0; left &= left - 1) {
                    offer_crossings(a.edge(a_first + lowest_bit(left)), b, b_first, of_b);
                }
            }
        }
    }

    CAIRN_KERNEL void offer_crossings(const Edge<Real>& of_a, const FacesAndEdges<Real>& b, int first, Bits64 mask) {
        const Matrix3<Real>& axes = pair.a_axes;
        const Edge<Real> edge{pack(axes * of_a.point.xyz() - pair.b_centre), pack(axes * of_a.direction.xyz()),
                              pack(axes * of_a.left.xyz()), pack(axes * of_a.right.xyz())};
        for (; mask != 0; mask &= mask - 1) {
            const int j = first + lowest_bit(mask);
            const Edge<Real> other = b.edge(j);
            const Vector3<Real> axis = crossing_axis(facing(edge, other), facing(other, edge), b, j);
            if (length_squared(axis) > 0 && dot(axis, other.point.xyz() - edge.point.xyz()) < depth) offer(axis);
        }
    }
};

/// An axis that beats the local minimum `known` by more than the tolerance, or zero. If `known` goes against the hint,
/// a tie is enough. A cylinder's faces and edges are only tangents, so with one an axis need only come near.
template <class Real>
CAIRN_KERNEL Vector3<Real> rival_axis(const ConvexPair<Real>& pair, const Separation<Real>& known,
                                      const Vector3<Real>& hint) {
    constexpr Real kNearEnough = Real(1.25);
    const Real depth = -known.gap - pair.radii();
    const Vector3<Real> on_b = add_scaled(known.point, known.normal, depth);
    const FacesAndEdges<Real> a(pair.table, pair.a, transposed_times(pair.a_axes, on_b));
    const FacesAndEdges<Real> b(pair.table, pair.b, known.point - pair.b_centre);
    const bool against_hint = dot(known.normal, hint) < 0;
    AxisContest<Real> contest{pair, hint, {}, fma(Real(against_hint ? 2 : -2), pair.tolerance, depth)};
    if (pair.has_cylinder()) {
        contest.barred = known.normal;
        contest.depth = fma(kNearEnough, depth, 2 * pair.tolerance);
    }
    if (against_hint) contest.offer(-known.normal);
    contest.offer_faces(a, b);
    contest.offer_edges(a, b);
    return contest.normal;
}

}  // namespace cairn::geometry
