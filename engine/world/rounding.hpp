// From what the host works out in double to a world's precision.
#pragma once

#include "world/edits.hpp"

namespace cairn {

template <class Real>
Vector4<Real> rounded(const Vector4<double>& v) {
    return {Real(v.x), Real(v.y), Real(v.z), Real(v.w)};
}

template <class Real>
PackedSpatial<Real> rounded(const PackedSpatial<double>& twist) {
    return {rounded<Real>(twist.linear), rounded<Real>(twist.angular)};
}

template <class Real>
Placement<Real> rounded(const Placement<double>& p) {
    return {p.position, p.shape, p.motion, p.role, p.wishes, p.locked_turn, quaternion_cast<Real>(p.rotation)};
}

template <class Real>
MakeUp<Real> rounded(const MakeUp<double>& m) {
    const Traits<Real> traits{Real(m.traits.linear_damping), Real(m.traits.angular_damping),
                              Real(m.traits.gravity_scale), 0};
    return {rounded<Real>(m.inverse_mass), rounded<Real>(m.surface_velocity), traits, m.identity, m.locked_travel};
}

template <class Real>
JointEdit<Real> rounded(const JointEdit<double>& j) {
    return {j.key,
            j.change,
            j.header,
            {rounded<Real>(j.anchors.a), rounded<Real>(j.anchors.b)},
            {quaternion_cast<Real>(j.axes.a), quaternion_cast<Real>(j.axes.b)},
            j.world_anchor,
            {Real(j.strength.force), Real(j.strength.torque)}};
}

template <class Real>
Drive<Real> rounded(const Drive<double>& d) {
    return {Real(d.lower),     Real(d.upper),   Real(d.goal),   Real(d.motor_force), Real(d.is_servo),
            Real(d.stiffness), Real(d.damping), Real(d.target), Real(d.speed),       Real(d.spring_force)};
}

template <class Real>
CustomEquation<Real> rounded(const CustomEquation<double>& e) {
    return {unpack(rounded<Real>(pack(e.a))),
            unpack(rounded<Real>(pack(e.b))),
            Real(e.speed),
            Real(e.error),
            Real(e.lower),
            Real(e.upper),
            e.friction_row,
            e.has_error};
}

}  // namespace cairn
