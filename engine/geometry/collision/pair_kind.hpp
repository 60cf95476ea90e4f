// Sorts pairs of shapes by the collision method that they take, so that a warp can be given pairs that do not diverge.
#pragma once

#include "shapes/collider.hpp"

namespace cairn {

/// Pairs of one kind take much the same path through `collide`. From the most costly to the least.
enum class PairKind : int {
    Cylinder,            // with anything but a sphere
    HullPolyhedron,      // a hull with a hull or a box
    PolyhedronTriangle,  // a hull or a box with a triangle
    RoundHull,           // a sphere or a capsule with a hull
    BoxBox,
    CapsuleTriangle,
    CapsuleBox,
    Round,  // two capsules, or a sphere with anything but a hull
};

inline constexpr int kPairKinds = 8;

CAIRN_KERNEL constexpr PairKind pair_kind(ShapeKind a, ShapeKind b) {
    const int kinds = 1 << int(a) | 1 << int(b);
    const bool hull = kinds >> int(ShapeKind::Hull) & 1;
    const bool mesh = b == ShapeKind::Mesh;
    if (kinds >> int(ShapeKind::Sphere) & 1) return hull ? PairKind::RoundHull : PairKind::Round;
    if (kinds >> int(ShapeKind::Cylinder) & 1) return PairKind::Cylinder;
    if (kinds >> int(ShapeKind::Capsule) & 1) {
        if (hull) return PairKind::RoundHull;
        if (mesh) return PairKind::CapsuleTriangle;
        return a == b ? PairKind::Round : PairKind::CapsuleBox;
    }
    if (mesh) return PairKind::PolyhedronTriangle;
    return hull ? PairKind::HullPolyhedron : PairKind::BoxBox;
}

}  // namespace cairn
