// The algebra of Featherstone's articulated bodies. Everything is along the world's axes, and about a reference point
// that the caller keeps track of: a velocity is that of the material at the point, and a torque is about it.
#pragma once

#include "lcp/bodies.hpp"

namespace cairn {

/// The same motion, about a point that is `offset` from its reference point.
template <class T>
CAIRN_KERNEL Spatial<T> motion_at(const Spatial<T>& motion, const Vector3<T>& offset) {
    return {motion.linear + cross(motion.angular, offset), motion.angular};
}

/// The same force, about a point from which its reference point is `offset`.
template <class T>
CAIRN_KERNEL Spatial<T> force_from(const Spatial<T>& force, const Vector3<T>& offset) {
    return {force.linear, force.angular + cross(offset, force.linear)};
}

template <class T>
struct Symmetric3 {
    Vector3<T> diagonal;
    Vector3<T> off;  // the elements yz, zx and xy

    /// The matrix with these eigenvalues along these axes.
    CAIRN_KERNEL static Symmetric3 along(const Matrix3<T>& axes, const Vector3<T>& values) {
        return Symmetric3{}.plus_outer(axes.x, values.x).plus_outer(axes.y, values.y).plus_outer(axes.z, values.z);
    }

    [[nodiscard]] CAIRN_KERNEL Matrix3<T> whole() const {
        return {{diagonal.x, off.z, off.y}, {off.z, diagonal.y, off.x}, {off.y, off.x, diagonal.z}};
    }

    [[nodiscard]] CAIRN_KERNEL T trace() const { return diagonal.x + diagonal.y + diagonal.z; }
    CAIRN_KERNEL Vector3<T> operator*(const Vector3<T>& v) const { return whole() * v; }
    CAIRN_KERNEL Symmetric3 operator*(T s) const { return {diagonal * s, off * s}; }
    CAIRN_KERNEL Symmetric3 operator+(const Symmetric3& m) const { return {diagonal + m.diagonal, off + m.off}; }

    /// This, plus scale·v·vᵀ.
    [[nodiscard]] CAIRN_KERNEL Symmetric3 plus_outer(const Vector3<T>& v, T scale) const {
        const Vector3<T> w = v * scale;
        return {{fma(w.x, v.x, diagonal.x), fma(w.y, v.y, diagonal.y), fma(w.z, v.z, diagonal.z)},
                {fma(w.y, v.z, off.x), fma(w.z, v.x, off.y), fma(w.x, v.y, off.z)}};
    }
};

/// The symmetric 6 × 6 matrix [A B; Bᵀ C], which takes a change of velocity to the impulse that it needs.
template <class T>
struct alignas(16) SpatialInertia {
    Symmetric3<T> linear;   // A
    Matrix3<T> coupling;    // B
    Symmetric3<T> angular;  // C

    CAIRN_KERNEL Spatial<T> operator*(const Spatial<T>& v) const {
        return {linear * v.linear + coupling * v.angular, transposed_times(coupling, v.linear) + angular * v.angular};
    }

    CAIRN_KERNEL SpatialInertia operator*(T s) const {
        return {linear * s, {coupling.x * s, coupling.y * s, coupling.z * s}, angular * s};
    }

    CAIRN_KERNEL SpatialInertia operator+(const SpatialInertia& m) const {
        return {linear + m.linear,
                {coupling.x + m.coupling.x, coupling.y + m.coupling.y, coupling.z + m.coupling.z},
                angular + m.angular};
    }

    /// This, plus scale·u·uᵀ.
    [[nodiscard]] CAIRN_KERNEL SpatialInertia plus_outer(const Spatial<T>& u, T scale) const {
        const Vector3<T> w = u.angular * scale;
        return {linear.plus_outer(u.linear, scale),
                {add_scaled(coupling.x, u.linear, w.x), add_scaled(coupling.y, u.linear, w.y),
                 add_scaled(coupling.z, u.linear, w.z)},
                angular.plus_outer(u.angular, scale)};
    }

    /// The same inertia, about a point from which its reference point is e. With E the matrix of e×,
    ///     B′ = B − A·E        C′ = C + E·B′ + (E·B)ᵀ
    [[nodiscard]] CAIRN_KERNEL SpatialInertia from(const Vector3<T>& e) const {
        const Matrix3<T> a = linear.whole();
        const Matrix3<T> b{add_scaled(add_scaled(coupling.x, a.y, -e.z), a.z, e.y),
                           add_scaled(add_scaled(coupling.y, a.z, -e.x), a.x, e.z),
                           add_scaled(add_scaled(coupling.z, a.x, -e.y), a.y, e.x)};
        const Matrix3<T> p{cross(e, b.x), cross(e, b.y), cross(e, b.z)};
        const Matrix3<T> q{cross(e, coupling.x), cross(e, coupling.y), cross(e, coupling.z)};
        return {linear, b,
                angular + Symmetric3<T>{{p.x.x + q.x.x, p.y.y + q.y.y, p.z.z + q.z.z},
                                        {p.z.y + q.y.z, p.x.z + q.z.x, p.y.x + q.x.y}}};
    }

    [[nodiscard]] CAIRN_KERNEL Spatial<T> diagonal() const { return {linear.diagonal, angular.diagonal}; }

    CAIRN_KERNEL void add_to_diagonal(const Spatial<T>& more) {
        linear.diagonal += more.linear;
        angular.diagonal += more.angular;
    }
};

}  // namespace cairn
