// What the host sends to the device between steps.
#pragma once

#include <span>

#include "compute/device.hpp"
#include "world/step_view.hpp"

namespace cairn {

template <class Real>
struct NewBody {
    Placement<Real> placement;
    PackedTwist<Real> velocity;
    Vector4<Real> inverse_mass;
    Vector4<Real> surface_velocity;
    Damping<Real> damping;
    Identity identity;
};

template <class Real>
struct NewJoint {
    JointHeader header;
    JointAnchors<Real> anchors;
    JointAxes<Real> axes;
    Vector3<double> world_anchor;
};

template <class Real>
Vector4<Real> rounded(const Vector4<double>& v) {
    return {Real(v.x), Real(v.y), Real(v.z), Real(v.w)};
}

template <class Real>
NewBody<Real> rounded(const NewBody<double>& body) {
    const Placement<double>& place = body.placement;
    return {{place.position, place.shape, place.motion, quaternion_cast<Real>(place.rotation)},
            {rounded<Real>(body.velocity.linear), rounded<Real>(body.velocity.angular)},
            rounded<Real>(body.inverse_mass),
            rounded<Real>(body.surface_velocity),
            {Real(body.damping.linear), Real(body.damping.angular)},
            body.identity};
}

template <class Real>
NewJoint<Real> rounded(const NewJoint<double>& joint) {
    const JointAxes<double>& axes = joint.axes;
    return {joint.header,
            {rounded<Real>(joint.anchors.a), rounded<Real>(joint.anchors.b)},
            {quaternion_cast<Real>(axes.a), quaternion_cast<Real>(axes.b), Real(axes.lower), Real(axes.upper),
             Real(axes.goal), Real(axes.max_force)},
            joint.world_anchor};
}

/// Puts items that are in device memory into the state, from index `first` on.
template <class Real>
void apply_edits(Device& device, const StepView<Real>& view, std::span<const NewBody<Real>> bodies, int first);
template <class Real>
void apply_edits(Device& device, const StepView<Real>& view, std::span<const NewJoint<Real>> joints, int first);

/// Fills the set of joined pairs from the first `count` joints.
template <class Real>
void list_joined_pairs(Device& device, const StepView<Real>& view, int count);

}  // namespace cairn
