// Where a joint's bodies are: between steps, or at some time within one.
#pragma once

#include "stages/joints/joint_frames.hpp"
#include "state/views.hpp"

namespace cairn {

/// A joint as the state has it, between steps. Either of its bodies may be kFixed, for the world.
template <class Real>
struct JointAtStart {
    const ConstBodies<Real>& bodies;
    const ConstJoints<Real>& joints;
    int joint;
    JointHeader header = joints.header[joint];

    /// The world's side has its centre at its anchor, so that its arm is zero however far that is from the origin.
    [[nodiscard]] CAIRN_KERNEL Vector3<double> centre_of(int body) const {
        return body == kFixed ? joints.world_anchor[joint] : bodies.placement[body].position;
    }

    [[nodiscard]] CAIRN_KERNEL JointGeometry<Real> geometry() const {
        JointAnchors<Real> anchors = joints.anchors[joint];
        if (header.a == kFixed) anchors.a = {};
        if (header.b == kFixed) anchors.b = {};
        return {header, anchors, pack(vector_cast<Real>(centre_of(header.b) - centre_of(header.a))),
                joints.axes[joint]};
    }

    [[nodiscard]] CAIRN_KERNEL JointFrames<Real> frames() const {
        const auto rotation_of = [&](int body) {
            return body == kFixed ? Quaternion<Real>::identity() : bodies.placement[body].rotation;
        };
        const JointGeometry<Real> g = geometry();
        return {header, g.anchors, rotation_of(header.a), rotation_of(header.b), g.between_centres.xyz()};
    }
};

template <class Real>
CAIRN_KERNEL JointFrames<Real> frames_of(const JointGeometry<Real>& joint, const BodyPose<Real>& a,
                                         const BodyPose<Real>& b) {
    return {joint.header, joint.anchors, a.rotation, b.rotation,
            joint.between_centres.xyz() + (b.displacement - a.displacement)};
}

/// Of the world, or of a body that is not dynamic, at a time since the step began.
template <class Real>
CAIRN_KERNEL BodyPose<Real> fixed_pose(const StepInputs<Real>& view, int body, Real time) {
    if (body == kFixed) return {Quaternion<Real>::identity(), {}};
    const Spatial<Real> velocity = unpack(view.motion.velocity[body]);
    return {spun(view.bodies.placement[body].rotation, velocity.angular, time), velocity.linear * time};
}

template <class Real>
CAIRN_KERNEL Spatial<Real> fixed_velocity(const StepInputs<Real>& view, int body) {
    return unpack(gather(view.motion.velocity, body));
}

template <class Real>
CAIRN_KERNEL BodyPose<Real> solved_pose(const SolveView<Real>& view, int body) {
    return {view.problem.bodies.mass[body].frame, view.problem.bodies.delta_pose[body].linear.xyz()};
}

/// A coordinate's position with a twist's whole revolutions.
template <class Real>
CAIRN_KERNEL Real whole_position(int k, Real position, const JointProgress<Real>& progress) {
    return k == kTwist ? fma(Real(progress.revolutions), 2 * kPi<Real>, position) : position;
}

/// Follows a joint's twist past ±π, and returns it with its whole revolutions.
template <class Real>
CAIRN_KERNEL Real follow_twist(JointProgress<Real>& progress, Real twist) {
    progress.revolutions = revolutions_at(twist, progress.twist, progress.revolutions);
    progress.twist = twist;
    return whole_position(kTwist, twist, progress);
}

}  // namespace cairn
