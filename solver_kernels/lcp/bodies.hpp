// Bodies as the solver sees them.
//
// A body's inverse inertia is S², where S = R·D^-½·Rᵀ comes from its rotation R and its principal moments D. The solver
// keeps angular velocity as S⁻¹ω and angular Jacobians as S·J, and calls these whitened. Whitened inertia is the
// identity, so one stored vector serves as both J and M⁻¹Jᵀ.
//
// S follows the body as it turns, so the whitened velocity's square is always its true energy, and no row can add to
// that. This root is the symmetric one: it does not change as a wheel turns on its axle, so neither need its rows.
#pragma once

#include <cstdint>

#include "math/rotation.hpp"

namespace cairn {

/// In place of a body's index: something that the solver can't move.
inline constexpr int kFixed = -1;

/// A linear and an angular part: of a velocity, a change of velocity, or a small change of pose.
template <class T>
struct Spatial {
    Vector3<T> linear, angular;

    CAIRN_KERNEL Spatial operator+(const Spatial& t) const { return {linear + t.linear, angular + t.angular}; }
    CAIRN_KERNEL Spatial operator-(const Spatial& t) const { return {linear - t.linear, angular - t.angular}; }

    /// Stays in registers. GCC copies a whole twist through memory, in wider pieces than it wrote, and that stalls.
    [[nodiscard]] CAIRN_KERNEL Spatial copy() const {
        return {{linear.x, linear.y, linear.z}, {angular.x, angular.y, angular.z}};
    }
};

template <class T>
struct PackedSpatial {
    Vector4<T> linear, angular;

    CAIRN_KERNEL PackedSpatial operator+(const PackedSpatial& t) const { return pack(unpack(*this) + unpack(t)); }
};

template <class T>
CAIRN_KERNEL PackedSpatial<T> pack(const Spatial<T>& twist) {
    return {pack(twist.linear), pack(twist.angular)};
}

template <class T>
CAIRN_KERNEL Spatial<T> unpack(PackedSpatial<T> twist) {
    return {twist.linear.xyz(), twist.angular.xyz()};
}

/// Clears the parts whose bits are set in `axes`: 1 for x, 2 for y and 4 for z.
template <class T>
CAIRN_KERNEL Vector3<T> without_axes(const Vector3<T>& v, unsigned axes) {
    return {(axes & 1) != 0 ? T(0) : v.x, (axes & 2) != 0 ? T(0) : v.y, (axes & 4) != 0 ? T(0) : v.z};
}

/// All zeros for a fixed body. A body that can't turn about some of the world's axes has zeros for those, and its
/// moments are about the world's axes.
template <class Real>
struct BodyMass {
    Quaternion<Real> frame;  // R
    Vector4<Real> inverse;   // D^-½, and 1/mass in w

    /// S, which whitens a torque or an angular Jacobian.
    CAIRN_KERNEL Matrix3<Real> whitening() const {
        const auto part = [locked = is_locked()](Real own, Real of_identity) {
            return select(locked, of_identity, own);
        };
        const Matrix3<Real> r =
            to_matrix(Quaternion<Real>{part(frame.x, 0), part(frame.y, 0), part(frame.z, 0), part(frame.w, 1)});
        const Matrix3<Real> scaled{r.x * inverse.x, r.y * inverse.y, r.z * inverse.z};
        const Vector3<Real> x = scaled * Vector3<Real>{r.x.x, r.y.x, r.z.x};
        const Vector3<Real> y = scaled * Vector3<Real>{r.x.y, r.y.y, r.z.y};
        const Vector3<Real> z = scaled * Vector3<Real>{r.x.z, r.y.z, r.z.z};
        return {x, {x.y, y.y, y.z}, {x.z, y.z, z.z}};
    }

    CAIRN_KERNEL Spatial<Real> whiten(const Spatial<Real>& velocity) const {
        if (is_locked()) {
            const auto part = [&](int k) {
                return inverse.xyz()[k] > 0 ? velocity.angular[k] / inverse.xyz()[k] : Real(0);
            };
            return {velocity.linear, {part(0), part(1), part(2)}};
        }
        if (is_isotropic()) return {velocity.linear, divide_each(velocity.angular, inverse.xyz())};
        return {velocity.linear, rotate(frame, divide_each(unrotate(frame, velocity.angular), inverse.xyz()))};
    }

    CAIRN_KERNEL Spatial<Real> unwhiten(const Spatial<Real>& velocity) const {
        if (is_isotropic() || is_locked()) return {velocity.linear, multiply_each(velocity.angular, inverse.xyz())};
        return {velocity.linear, rotate(frame, multiply_each(unrotate(frame, velocity.angular), inverse.xyz()))};
    }

    CAIRN_KERNEL auto is_locked() const { return least_of(inverse.xyz()) == Real(0); }
    CAIRN_KERNEL bool is_isotropic() const { return inverse.x == inverse.y && inverse.y == inverse.z; }
};

template <class Real>
struct SolverBodies {
    BodyMass<Real>* mass;
    PackedSpatial<Real>* velocity;   // what the sweeps read and change
    PackedSpatial<Real>* travel;     // the integral of velocity since the step began
    PackedSpatial<Real>* split_sum;  // for a hub, the sum of its split slots
    const std::uint8_t* locks;       // the axes along which a body can't move; null if no body has any

    [[nodiscard]] CAIRN_KERNEL Spatial<Real> unlocked(int body, const Spatial<Real>& twist) const {
        if (locks == nullptr || body == kFixed || locks[body] == 0) return twist.copy();
        return {without_axes(twist.linear, locks[body]), twist.angular};
    }
};

/// array[body], or zeros for a fixed body.
template <class T>
CAIRN_KERNEL T gather(const T* array, int body) {
    return body == kFixed ? T{} : array[body];
}

}  // namespace cairn
