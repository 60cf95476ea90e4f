// The stages that solve the awake islands, in order.
#pragma once

#include "state/events.hpp"
#include "state/views.hpp"

namespace cairn {

/// What acts on a body apart from its constraints.
template <class Real>
struct alignas(16) ExternalAcceleration {
    Vector3<Real> linear;  // from gravity and the applied force
    Real linear_damping;
    Vector3<Real> angular;  // from the applied torque, whitened
    Real angular_damping;
};

template <class Real>
struct PrepareBodiesView : StepInputs<Real> {
    ConstIslands islands;

    // Written, for each awake body.
    SolverBodies<Real> solver;
    ExternalAcceleration<Real>* external_acceleration;
};

/// Gives the solver the awake bodies, with their velocities whitened.
template <class Real>
void prepare_bodies(Device& device, const PrepareBodiesView<Real>& view);

/// Makes the rows of each contact, lays out what each joint's are made from, and gives both their warm start.
template <class Real>
void assemble_rows(Device& device, const SolveView<Real>& view);

template <class Real>
struct SubstepView : SolveView<Real> {
    const ExternalAcceleration<Real>* external_acceleration;

    // Scratch, for each body: its velocity without the present substep's impulses.
    PackedSpatial<Real>* unconstrained_velocity;
};

/// The constraints that a kernel may meet. The fewer kinds, the fewer registers it needs.
enum class ConstraintSet { Contacts, ContactsAndBallJoints, Any };

/// Takes every island through its substeps. Each ConstraintSet is compiled in a file of its own.
template <ConstraintSet kSet, class Real>
void take_substeps(Device& device, const SubstepView<Real>& view);

template <class Real>
struct RestitutionView : SolveView<Real> {
    // Written: an island's kBounces flag, and a group's `bounces`.
    Island* island_at_root;
    GroupPlan* plans;
};

/// Changes the solved velocities, so that what was hit in this step rebounds.
template <class Real>
void apply_restitution(Device& device, const RestitutionView<Real>& view);

template <class Real>
struct StoreForcesView : SolvedInputs<Real> {
    JointBlocks<Real, Access::Read> joint_blocks;
    const JointForces<Real>* summed_impulses;
    const Strength<Real>* strength;

    // Written, for each manifold.
    ManifoldHeader* headers;  // their `tag` and `load`
    ContactForces<Real>* contact_forces;

    // Written, for each joint.
    JointForces<Real>* joint_forces;
    DriveForces<Real>* drive_forces;
    JointHistory* joint_history;

    // Written.
    int* broken_joints;
    int* broken_count;
};

/// Keeps each block's forces and colour for the next step, and lists the joints that have broken.
template <class Real>
void store_forces(Device& device, const StoreForcesView<Real>& view);

}  // namespace cairn
