// Whatever would store energy in a soft joint that no motion gave it is slack instead, and does not pull. That is the
// error of a joint that was added open or teleported, and the stretch that a shorter substep would make pull harder.
// The joint then takes it up gently.
#pragma once

#include "state/views.hpp"

namespace cairn {

template <class Real>
struct Slack {
    SoftState<Real>& state;
    unsigned locked;  // a bit for each coordinate
    Real size;        // against which a length is measured
    Real h;
    /// Of the frame in which the first three are kept. If they are along the world's axes, they must turn with a body.
    Quaternion<Real> rotation = Quaternion<Real>::identity();

    /// Returns the slack along each coordinate, after taking a little of it up. As a step begins, it first finds any
    /// new slack, for which it needs the `speeds`.
    [[nodiscard]] CAIRN_KERNEL JointVector<Real> operator()(bool step_begins, const JointVector<Real>& errors,
                                                            const JointVector<Real>& speeds) const {
        const bool has_slack = state.has_slack != 0;
        if (!has_slack && (!step_begins || is_explained(errors, speeds))) return {};
        const Spatial<Real> kept = state.slack.spatial();
        JointVector<Real> slack = JointVector<Real>::of({rotate(rotation, kept.linear), kept.angular});
        if (step_begins) find(slack, errors, speeds);
        take_up(slack);
        const bool is_left = dot(slack.spatial(), slack.spatial()) > square(kLeast);
        if (!is_left) slack = {};
        state.has_slack = Real(is_left);
        state.slack = JointVector<Real>::of({unrotate(rotation, slack.spatial().linear), slack.spatial().angular});
        return slack;
    }

private:
    // Slack is taken up over this many seconds, and forgotten under this many metres or radians.
    static constexpr Real kTime = Real(0.1);
    static constexpr Real kLeast = Real(1e-6);
    // Past this strain it is taken up ever more slowly, since the joints of a loop may be pulling against each other.
    static constexpr Real kEasyStrain = Real(0.003);
    // The speed of an error that its bodies' velocities may fail to account for, since they turn.
    static constexpr Real kUnexplainedSpeed = 1;

    [[nodiscard]] CAIRN_KERNEL Real most_change(Real speed) const {
        return (2 * abs(speed) + kUnexplainedSpeed) * state.substep;
    }

    [[nodiscard]] CAIRN_KERNEL bool is_explained(const JointVector<Real>& errors,
                                                 const JointVector<Real>& speeds) const {
        bool is = state.substep == h;
        CAIRN_UNROLL
        for (int i = 0; i < kCoordinates; ++i)
            is &= (locked >> i & 1) == 0 || abs(errors[i] - state.stretch[i]) <= most_change(speeds[i]);
        return is;
    }

    CAIRN_KERNEL void find(JointVector<Real>& slack, const JointVector<Real>& errors,
                           const JointVector<Real>& speeds) const {
        const Real kept = state.substep > h ? square(h / state.substep) : 1;
        CAIRN_UNROLL
        for (int i = 0; i < kCoordinates; ++i) {
            const Real change =
                clamp(errors[i] - slack[i] - state.stretch[i], -most_change(speeds[i]), most_change(speeds[i]));
            if (locked >> i & 1) slack[i] = errors[i] - kept * (state.stretch[i] + change);
            state.stretch[i] *= kept;
        }
        state.substep = h;
    }

    CAIRN_KERNEL void take_up(JointVector<Real>& slack) const {
        const Spatial<Real> stretch = state.stretch.spatial();
        const Real strain_squared = length_squared(stretch.linear) / square(size) + length_squared(stretch.angular);
        const Real time = kTime * (1 + strain_squared / square(kEasyStrain));
        const Real share = h / (h + greater(time, length(slack.spatial().linear) / Real(kMaxSeparationSpeed)));
        CAIRN_UNROLL
        for (Real& part : slack) part = fma(-share, part, part);
    }
};

}  // namespace cairn
