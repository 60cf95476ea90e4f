#pragma once

#include "math/rotation.hpp"
#include "shapes/collider.hpp"

namespace cairn {

/// A box along the axes. Its fourth dimension is the number of the world, so bodies of different worlds never meet.
struct Bounds {
    Vector4<float> low, high;

    CAIRN_KERNEL static Bounds empty() {
        constexpr float kFar = kInfinity<float>;
        return {{kFar, kFar, kFar, kFar}, {-kFar, -kFar, -kFar, -kFar}};
    }

    /// Rounded outward, so that it holds the exact box however far that is from the origin.
    template <class T>
    CAIRN_KERNEL static Bounds around(const Vector3<T>& centre, const Vector3<float>& half, int world = 0) {
        const Vector3<float> middle = vector_cast<float>(centre);
        const Vector3<float> reach = add_scaled(half, abs_each(middle) + half, 2 * kEpsilon<float>);
        return {pack(middle - reach, float(world)), pack(middle + reach, float(world))};
    }

    [[nodiscard]] CAIRN_KERNEL bool is_empty() const { return low.w > high.w; }
    [[nodiscard]] CAIRN_KERNEL Vector3<float> centre() const { return (low.xyz() + high.xyz()) * 0.5F; }
    [[nodiscard]] CAIRN_KERNEL Vector3<float> size() const { return high.xyz() - low.xyz(); }

    // These use & since branches would cost more than the comparisons that they save.
    [[nodiscard]] CAIRN_KERNEL bool overlaps(const Bounds& b) const {
        return within(low, b.high) & within(b.low, high);
    }
    [[nodiscard]] CAIRN_KERNEL bool holds(const Bounds& b) const { return within(low, b.low) & within(b.high, high); }

    [[nodiscard]] CAIRN_KERNEL Bounds clipped_to(const Bounds& b) const {
        return {pack(greater_each(low.xyz(), b.low.xyz()), low.w), pack(lesser_each(high.xyz(), b.high.xyz()), high.w)};
    }

    CAIRN_KERNEL void include(const Bounds& b) {
        low = pack(lesser_each(low.xyz(), b.low.xyz()), lesser(low.w, b.low.w));
        high = pack(greater_each(high.xyz(), b.high.xyz()), greater(high.w, b.high.w));
    }

private:
    CAIRN_KERNEL static int within(const Vector4<float>& a, const Vector4<float>& b) {
        return int(a.x <= b.x) & int(a.y <= b.y) & int(a.z <= b.z) & int(a.w <= b.w);
    }
};

/// Half of the size of a box along the axes that holds a turned collider, once its surface has advanced by `reach`.
template <class Real>
CAIRN_KERNEL Vector3<Real> half_extents(const Collider<Real>& collider, const Quaternion<Real>& rotation,
                                        Real reach = 0) {
    const Real rounding = collider.kind == ShapeKind::Capsule ? collider.inner_radius : 0;
    const Vector3<Real> half =
        turned_extents(collider.half_extents - splat(rounding), rotation) + splat(rounding + reach);
    return lesser_each(half, splat(collider.outer_radius));
}

}  // namespace cairn
