// The result of colliding two convex parts: a normal and up to four points, from which the narrow phase makes a
// manifold.
#pragma once

#include <array>

#include "math/vector.hpp"

namespace cairn {

inline constexpr int kMaxPoints = 4;

template <class T>
struct alignas(Vector4<T>) ContactPoint {
    Vector3<T> position;  // on a's surface
    T gap;                // from there to b's surface, along the normal; negative for an overlap
};

/// Where two convex parts, a and b, touch or come closest. Vectors are along b's axes, measured from a's centre, which
/// keeps them precise when b is much the larger.
template <class Real>
struct ContactPatch {
    Vector3<Real> normal;  // unit, from b towards a; set even when there are no points
    Real gap;              // along the normal; never more than the true distance, and negative for an overlap
    int count;             // 0 when the parts are further apart than the margin
    bool on_face_of_b;     // the normal is that of a flat face of b
    std::array<ContactPoint<Real>, kMaxPoints> points;
};

}  // namespace cairn
