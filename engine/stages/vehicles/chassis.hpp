#pragma once

#include "stages/vehicles/vehicles.hpp"

namespace cairn {

/// A vehicle as the step begins. Points are from the centre of mass, along the world's axes.
template <class Real>
struct Chassis {
    const VehicleView<Real>& view;
    int joint;
    int body = view.joints.header[joint].a;
    const Placement<Real>& place = view.bodies.placement[body];
    const VehicleSpec<Real>& spec = view.joints.vehicles[joint];
    const VehicleMotion<Real>& last = view.joints.vehicle_motion[joint];
    PackedControls controls = view.joints.controls[joint];
    Transform<Real> frame{place.rotation * view.joints.axes[joint].a,
                          rotate(place.rotation, view.joints.anchors[joint].a)};
    Vector3<Real> up = rotate(frame.rotation, unit_axis<Real>(1));

    [[nodiscard]] CAIRN_KERNEL bool is_asleep() const { return view.motion.is(body, kStill); }

    [[nodiscard]] CAIRN_KERNEL Real spin_of(int wheel) const {
        if (last.has_started > 0) return last.wheels[wheel].spin;
        return unrotate(frame.rotation, view.motion.velocity[body].linear.xyz()).x / spec.wheels[wheel].radius;
    }

    /// With Ackermann's correction: each axle points at one centre, which is abeam of the pivot.
    [[nodiscard]] CAIRN_KERNEL Real steer_of(int wheel) const {
        const WheelSpec<Real>& w = spec.wheels[wheel];
        const Real angle = w.max_steer * Real(controls.steering);
        const Real base = w.position.x - spec.pivot;
        if (angle == 0 || abs(base) < abs(w.position.z)) return angle;
        const SineCosine<Real> of_middle = sine_cosine(angle);
        return arctangent(of_middle.sine, fma(w.position.z / base, of_middle.sine, of_middle.cosine));
    }

    /// As the vehicle's axes, but steered.
    [[nodiscard]] CAIRN_KERNEL Quaternion<Real> axes_of(int wheel) const {
        return frame.rotation * rotation_by(unit_axis<Real>(1) * steer_of(wheel));
    }

    [[nodiscard]] CAIRN_KERNEL Vector3<Real> centre_of(int wheel, Real compression) const {
        return add_scaled(frame * spec.wheels[wheel].position, up, compression - spec.wheels[wheel].travel);
    }

    /// From a wheel's centre to where its middle touches a plane.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> spoke_of(int wheel, const Vector3<Real>& normal) const {
        const Vector3<Real> axle = rotate(axes_of(wheel), unit_axis<Real>(2));
        return normalised(add_scaled(normal, axle, -dot(normal, axle))) * -spec.wheels[wheel].radius;
    }

    /// From another body's centre to this one's.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> offset_from(int other) const {
        return vector_cast<Real>(place.position - view.bodies.placement[other].position);
    }
};

}  // namespace cairn
