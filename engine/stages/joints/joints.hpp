#pragma once

#include "state/new_constraints.hpp"
#include "state/views.hpp"

namespace cairn {

template <class Real>
struct JointView : StepInputs<Real> {
    ConstJoints<Real> joints;

    // Written.
    NewConstraints graph;
    JointHistory* history;      // the `tag` of a joint that has become idle is cleared
    JointForces<Real>* forces;  // and so are its forces
};

/// Enters each joint in the graph of constraints, unless it is idle: it has no rows, or no body that the solver can
/// move.
template <class Real>
void add_joints(Device& device, const JointView<Real>& view);

}  // namespace cairn
