// The passes over the active joints, before and after the solve.
#pragma once

#include "state/views.hpp"

namespace cairn {

template <class Real>
struct JointView : StepInputs<Real> {
    ConstJoints<Real> joints;
    ConstFigures figures;

    // Written.
    JointEdge* edges;
    JointProgress<Real>* progress;
};

/// Tells the islands what each joint needs, and starts its progress through the step.
template <class Real>
void begin_joints(Device& device, const JointView<Real>& view);

template <class Real>
struct AimView : StepInputs<Real> {
    const JointEdge* edges;
    const int* group_of;  // for each body

    // Written, for JointKind::Swing: the aims' `turn`, and the anchors, drives and forces that go with it.
    Joints<Real> joints;
};

/// Turns the coordinates of each awake joint that has an Aim, and sets their drives. It comes after the colouring.
template <class Real>
void aim_joints(Device& device, const AimView<Real>& view);

template <class Real>
struct JointResultView : SolveView<Real> {
    const JointEdge* edges;

    // Written.
    JointVector<Real>* forces;
    EachCoordinate<DriveForce<Real>>* drive_forces;
    JointHistory* history;
    int* broken_joints;
    int* broken_count;
};

/// Keeps each solved joint's mean forces, and lists the joints that have broken. It comes after the commit.
template <class Real>
void end_joints(Device& device, const JointResultView<Real>& view);

}  // namespace cairn
