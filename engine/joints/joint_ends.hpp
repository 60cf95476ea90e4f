// Where a joint's bodies are, at a moment within the step.
#pragma once

#include "joints/joint_frames.hpp"
#include "world/step_view.hpp"

namespace cairn {

template <class T>
struct JointEnd {
    BodyMass<T> mass;  // with no inverse, if the solver can't move the body
    Vector4<T> travel;

    CAIRN_KERNEL static JointEnd solved(const StepView<T>& view, int body) {
        if (body == kFixed) return {};
        return {view.problem.bodies.mass[body], view.problem.bodies.travel[body].linear};
    }

    /// Of the world, of a body that is not dynamic, or of any at the start of the step.
    CAIRN_KERNEL static JointEnd unsolved(const StepView<T>& view, int body, T time) {
        if (body == kFixed) return {{Quaternion<T>::identity(), {}}, {}};
        const Placement<T>& place = view.bodies.placement[body];
        if (place.motion != Motion::Kinematic) return {{place.rotation, {}}, {}};
        const Spatial<T> velocity = unpack(view.bodies.velocity[body]);
        return {{spun(place.rotation, velocity.angular, time), {}}, pack(velocity.linear * time)};
    }
};

template <class T>
struct JointEnds {
    JointEnd<T> a, b;

    CAIRN_KERNEL static JointEnds of(const StepView<T>& view, int index, const Block& block, T time) {
        JointEnds ends{JointEnd<T>::solved(view, block.a), JointEnd<T>::solved(view, block.b)};
        if (block.a != kFixed && block.b != kFixed) return ends;
        const JointHeader& header = view.joints.blocks.header[index];
        const JointEnd<T> fixed = JointEnd<T>::unsolved(view, block.a == kFixed ? header.a : header.b, time);
        if (block.a == kFixed) ends.a = fixed;
        if (block.b == kFixed) ends.b = fixed;
        return ends;
    }

    /// `apart` is from a's centre to b's, at the start of the step.
    [[nodiscard]] CAIRN_KERNEL JointFrames<T> frames(const JointHeader& header, const JointAnchors<T>& anchors,
                                                     const Vector3<T>& apart) const {
        return {header, anchors, a.mass.frame, b.mass.frame, apart + (b.travel.xyz() - a.travel.xyz())};
    }
};

/// A body's centre, or the anchor of the side that is the world.
template <class Real>
CAIRN_KERNEL Vector3<double> centre_of(const StepView<Real>& view, int joint, int body) {
    return body == kFixed ? view.joints.world_anchor[joint] : view.bodies.placement[body].position;
}

template <class Real>
CAIRN_KERNEL Vector3<Real> between_centres(const StepView<Real>& view, int joint, const JointHeader& header) {
    return vector_cast<Real>(centre_of(view, joint, header.b) - centre_of(view, joint, header.a));
}

/// The side that is the world has no arm.
template <class Real>
CAIRN_KERNEL JointAnchors<Real> anchors_of(const StepView<Real>& view, int joint, const JointHeader& header) {
    JointAnchors<Real> anchors = view.joints.anchors[joint];
    if (header.a == kFixed) anchors.a = {0, 0, 0, anchors.a.w};
    if (header.b == kFixed) anchors.b = {0, 0, 0, anchors.b.w};
    return anchors;
}

/// Of any joint, whether or not it has a block. Outside a step, the time is 0.
template <class Real>
CAIRN_KERNEL JointFrames<Real> frames_of(const StepView<Real>& view, int joint, const JointHeader& header, Real time) {
    const auto end_of = [&](int body) {
        const bool solved = time > 0 && body != kFixed && view.bodies.placement[body].is_dynamic();
        return solved ? JointEnd<Real>::solved(view, body) : JointEnd<Real>::unsolved(view, body, time);
    };
    return JointEnds<Real>{end_of(header.a), end_of(header.b)}.frames(header, anchors_of(view, joint, header),
                                                                      between_centres(view, joint, header));
}

}  // namespace cairn
