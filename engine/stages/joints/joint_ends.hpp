// Where a joint's bodies are: between steps, or at some time within one.
#pragma once

#include "stages/joints/joint_frames.hpp"
#include "state/views.hpp"

namespace cairn {

/// A joint as the state has it, at the start of a step. Either of its bodies may be kFixed, for the world.
template <class Real>
struct JointAtStart {
    const ConstBodies<Real>& bodies;
    const ConstJoints<Real>& joints;
    int joint;
    const JointHeader& header;

    /// The world's side has its centre at its anchor, so that its arm is zero however far that is from the origin.
    [[nodiscard]] CAIRN_KERNEL Vector3<double> centre_of(int body) const {
        return body == kFixed ? joints.world_anchor[joint] : bodies.placement[body].position;
    }

    [[nodiscard]] CAIRN_KERNEL JointAnchors<Real> anchors() const {
        JointAnchors<Real> anchors = joints.anchors[joint];
        if (header.a == kFixed) anchors.a = {};
        if (header.b == kFixed) anchors.b = {};
        return anchors;
    }

    [[nodiscard]] CAIRN_KERNEL Vector3<Real> between_centres() const {
        return vector_cast<Real>(centre_of(header.b) - centre_of(header.a));
    }

    [[nodiscard]] CAIRN_KERNEL JointFrames<Real> frames() const {
        const auto rotation_of = [&](int body) {
            return body == kFixed ? Quaternion<Real>::identity() : bodies.placement[body].rotation;
        };
        return {header, anchors(), rotation_of(header.a), rotation_of(header.b), between_centres()};
    }
};

/// One of a joint's bodies, within a step.
template <class T>
struct JointEnd {
    BodyMass<T> mass;         // with its present rotation; the inverse is zeros if the solver can't move it
    Vector4<T> displacement;  // since the step began

    CAIRN_KERNEL static JointEnd solved(const SolveView<T>& view, int body) {
        if (body == kFixed) return {};
        return {view.problem.bodies.mass[body], view.problem.bodies.delta_pose[body].linear};
    }

    /// Of the world, of a body that is not dynamic, or of any at the start of the step.
    CAIRN_KERNEL static JointEnd unsolved(const SolveView<T>& view, int body, T time) {
        if (body == kFixed) return {{Quaternion<T>::identity(), {}}, {}};
        const Placement<T>& place = view.bodies.placement[body];
        if (place.motion != Motion::Kinematic) return {{place.rotation, {}}, {}};
        const Spatial<T> velocity = unpack(view.motion.velocity[body]);
        return {{spun(place.rotation, velocity.angular, time), {}}, pack(velocity.linear * time)};
    }
};

template <class T>
struct JointEnds {
    JointEnd<T> a, b;

    CAIRN_KERNEL static JointEnds of_block(const SolveView<T>& view, int index, const Block& block, T time) {
        JointEnds ends{JointEnd<T>::solved(view, block.a), JointEnd<T>::solved(view, block.b)};
        if (block.a != kFixed && block.b != kFixed) return ends;
        const JointHeader& header = view.joint_blocks.header[index];
        const JointEnd<T> fixed = JointEnd<T>::unsolved(view, block.a == kFixed ? header.a : header.b, time);
        if (block.a == kFixed) ends.a = fixed;
        if (block.b == kFixed) ends.b = fixed;
        return ends;
    }

    /// Of any joint, whether or not it has a block.
    CAIRN_KERNEL static JointEnds of_joint(const SolveView<T>& view, const JointHeader& header, T time) {
        const auto end_of = [&](int body) {
            const bool solved = time > 0 && body != kFixed && view.bodies.placement[body].is_dynamic();
            return solved ? JointEnd<T>::solved(view, body) : JointEnd<T>::unsolved(view, body, time);
        };
        return {end_of(header.a), end_of(header.b)};
    }

    /// `between_centres` is as it was at the start of the step.
    [[nodiscard]] CAIRN_KERNEL JointFrames<T> frames(const JointHeader& header, const JointAnchors<T>& anchors,
                                                     const Vector3<T>& between_centres) const {
        return {header, anchors, a.mass.frame, b.mass.frame,
                between_centres + (b.displacement.xyz() - a.displacement.xyz())};
    }
};

}  // namespace cairn
