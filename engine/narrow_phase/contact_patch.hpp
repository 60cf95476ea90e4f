#pragma once

#include <array>

#include "math/vector.hpp"

namespace cairn {

inline constexpr int kMaxPoints = 4;

/// Where two convex parts, a and b, touch or come closest. Vectors are along b's axes, measured from a's centre, which
/// keeps them precise when b is much the larger.
template <class Real>
struct ContactPatch {
    Vector3<Real> normal;  // unit, from b towards a; set even when there are no points
    Real gap;              // along the normal; never more than the true distance, and negative for an overlap
    int count;             // 0 when the parts are further apart than the margin
    bool on_face_of_b;     // the normal is that of a flat face of b
    std::array<Vector4<Real>, kMaxPoints> points;  // on a's surface; w is the gap there, along the normal
};

}  // namespace cairn
