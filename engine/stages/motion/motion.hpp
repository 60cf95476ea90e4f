#pragma once

#include "state/sleeping_pairs.hpp"
#include "state/views.hpp"

namespace cairn {

template <class Real>
struct MotionView {
    const StepSettings<Real>* settings;
    Capacities capacities;
    Shapes<Real> shapes;
    ConstBodies<Real> bodies;
    ConstJoints<Real> joints;
    const Gravity<Real>* gravity;  // for each world
    SetAsideBodies<Access::Read> set_aside;

    // Written.
    BodySet<Access::Write> active;          // its list
    JointSet<Access::Write> active_joints;  // its list
    PredictedMotion<Real> motion;
    Retry* retry;
};

/// Lists the active bodies and joints. Works out how each body would move through the step if nothing touched it: its
/// gravity, the velocity that takes a kinematic body to its target, and whether it is still.
template <class Real>
void predict_motion(Device& device, const MotionView<Real>& view);

}  // namespace cairn
