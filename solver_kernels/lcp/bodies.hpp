// Bodies as the solver sees them.
//
// A body's inverse inertia is S², where S = R·D^-½·Rᵀ comes from its rotation R and its principal moments D. The solver
// keeps angular velocity as S⁻¹ω and angular Jacobians as S·J, and calls these whitened. Whitened inertia is the
// identity, so one stored vector serves as both J and M⁻¹Jᵀ.
//
// S follows the body as it rotates, so |S⁻¹ω|² is always twice its rotational energy, and a row that was made for an
// earlier rotation still can't add energy. S is the symmetric root: it does not change as a wheel spins on its axle, so
// the wheel's rows need not change either.
#pragma once

#include <cstdint>

#include "compute/access.hpp"
#include "math/rotation.hpp"

namespace cairn {

/// In place of a body's index: something that the solver can't move.
inline constexpr int kFixed = -1;

/// A spatial vector: the linear and the angular part of a velocity, a force, a Jacobian or a small change of pose.
template <class T>
struct Spatial {
    Vector3<T> linear, angular;

    CAIRN_KERNEL Spatial operator+(const Spatial& t) const { return {linear + t.linear, angular + t.angular}; }
    CAIRN_KERNEL Spatial operator-(const Spatial& t) const { return {linear - t.linear, angular - t.angular}; }
    CAIRN_KERNEL Spatial operator*(T s) const { return {linear * s, angular * s}; }

    /// A copy that stays in registers. GCC copies the whole struct through memory, in wider pieces than it wrote, and
    /// that stalls the CPU.
    [[nodiscard]] CAIRN_KERNEL Spatial copy() const {
        return {{linear.x, linear.y, linear.z}, {angular.x, angular.y, angular.z}};
    }
};

/// The power of a force at a velocity, or the like.
template <class T>
CAIRN_KERNEL T dot(const Spatial<T>& a, const Spatial<T>& b) {
    return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}

template <class T>
CAIRN_KERNEL Spatial<T> add_scaled(const Spatial<T>& base, const Spatial<T>& direction, std::type_identity_t<T> scale) {
    return {add_scaled(base.linear, direction.linear, scale), add_scaled(base.angular, direction.angular, scale)};
}

/// A Spatial as it is stored, in two 16-byte-aligned halves.
template <class T>
struct PackedSpatial {
    Vector4<T> linear, angular;

    CAIRN_KERNEL PackedSpatial operator+(const PackedSpatial& t) const { return pack(unpack(*this) + unpack(t)); }
};

template <class T>
CAIRN_KERNEL PackedSpatial<T> pack(const Spatial<T>& spatial) {
    return {pack(spatial.linear), pack(spatial.angular)};
}

template <class T>
CAIRN_KERNEL Spatial<T> unpack(PackedSpatial<T> spatial) {
    return {spatial.linear.xyz(), spatial.angular.xyz()};
}

/// Clears the parts whose bits are set in `axes`: 1 for x, 2 for y and 4 for z.
template <class T>
CAIRN_KERNEL Vector3<T> without_axes(const Vector3<T>& v, unsigned axes) {
    return {(axes & 1) != 0 ? T(0) : v.x, (axes & 2) != 0 ? T(0) : v.y, (axes & 4) != 0 ? T(0) : v.z};
}

template <class T>
struct alignas(Vector4<T>) InverseMass {
    Vector3<T> inertia_root;  // D^-½
    T mass;                   // 1/m
};

/// All zeros for a fixed body. If a body can't rotate about some of the world's axes, `inertia_root` is along the
/// world's axes instead of the principal ones, and is zero for the locked ones.
template <class Real>
struct BodyMass {
    Quaternion<Real> frame;  // R
    InverseMass<Real> inverse;

    /// S, which whitens a torque or an angular Jacobian.
    CAIRN_KERNEL Matrix3<Real> whitening() const {
        const auto part = [locked = is_locked()](Real own, Real of_identity) {
            return select(locked, of_identity, own);
        };
        const Matrix3<Real> r =
            to_matrix(Quaternion<Real>{part(frame.x, 0), part(frame.y, 0), part(frame.z, 0), part(frame.w, 1)});
        const Vector3<Real>& root = inverse.inertia_root;
        const Matrix3<Real> scaled{r.x * root.x, r.y * root.y, r.z * root.z};
        const Vector3<Real> x = scaled * Vector3<Real>{r.x.x, r.y.x, r.z.x};
        const Vector3<Real> y = scaled * Vector3<Real>{r.x.y, r.y.y, r.z.y};
        const Vector3<Real> z = scaled * Vector3<Real>{r.x.z, r.y.z, r.z.z};
        return {x, {x.y, y.y, y.z}, {x.z, y.z, z.z}};
    }

    CAIRN_KERNEL Spatial<Real> whiten(const Spatial<Real>& velocity) const {
        if (is_locked()) {
            const auto part = [&](int k) {
                return inverse.inertia_root[k] > 0 ? velocity.angular[k] / inverse.inertia_root[k] : Real(0);
            };
            return {velocity.linear, {part(0), part(1), part(2)}};
        }
        if (is_isotropic()) return {velocity.linear, divide_each(velocity.angular, inverse.inertia_root)};
        return {velocity.linear, rotate(frame, divide_each(unrotate(frame, velocity.angular), inverse.inertia_root))};
    }

    CAIRN_KERNEL Spatial<Real> unwhiten(const Spatial<Real>& velocity) const {
        if (is_isotropic() || is_locked())
            return {velocity.linear, multiply_each(velocity.angular, inverse.inertia_root)};
        return {velocity.linear, rotate(frame, multiply_each(unrotate(frame, velocity.angular), inverse.inertia_root))};
    }

    /// Whether rotation about at least one axis is locked. It is true of a fixed body.
    CAIRN_KERNEL auto is_locked() const { return least_of(inverse.inertia_root) == Real(0); }
    CAIRN_KERNEL bool is_isotropic() const {
        return inverse.inertia_root.x == inverse.inertia_root.y && inverse.inertia_root.y == inverse.inertia_root.z;
    }
};

/// For each body.
template <class Real, Access kAccess = Access::Write>
struct SolverBodies {
    Column<BodyMass<Real>, kAccess> mass;
    Column<PackedSpatial<Real>, kAccess> velocity;    // whitened; what the sweeps read and change
    Column<PackedSpatial<Real>, kAccess> delta_pose;  // the integral of that velocity since the step began
    Column<PackedSpatial<Real>, kAccess> split_sum;   // for a hub, the sum of its split blocks' partials
    const std::uint8_t* locked_translation;           // as for without_axes; null if no body has any

    /// A velocity or a displacement, less its parts along the axes that the body is locked on.
    [[nodiscard]] CAIRN_KERNEL Spatial<Real> with_locks(int body, const Spatial<Real>& motion) const {
        if (locked_translation == nullptr || body == kFixed || locked_translation[body] == 0) return motion.copy();
        return {without_axes(motion.linear, locked_translation[body]), motion.angular};
    }
};

template <class Real>
using ConstSolverBodies = SolverBodies<Real, Access::Read>;

/// array[body], or zeros for a fixed body.
template <class T>
CAIRN_KERNEL T gather(const T* array, int body) {
    return body == kFixed ? T{} : array[body];
}

}  // namespace cairn
