// The stages that solve the awake islands, in order.
#pragma once

#include "state/events.hpp"
#include "state/views.hpp"

namespace cairn {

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

/// Makes the rows of each contact, with their warm start.
template <class Real>
void assemble_rows(Device& device, const SolveView<Real>& view);

template <class Real>
struct SubstepView : SolveView<Real> {
    // Scratch, for each body: its velocity without the present substep's impulses.
    PackedSpatial<Real>* unconstrained_velocity;
};

/// The constraints that a kernel may meet. Without joints, it needs fewer registers and no barriers.
enum class ConstraintSet { Contacts, ContactsAndJoints };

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
template <ConstraintSet kSet, class Real>
void apply_restitution(Device& device, const RestitutionView<Real>& view);

template <class Real>
struct StoreForcesView : SolvedInputs<Real> {
    ConstFigures figures;
    AwakeFigures<Access::Read> awake_figures;
    const Link<Real>* links;

    // Written, for each manifold.
    ManifoldHeader* headers;  // their `tag` and `load`
    ContactForces<Real>* contact_forces;
};

/// Keeps each contact's forces and colour for the next step.
template <class Real>
void store_forces(Device& device, const StoreForcesView<Real>& view);

}  // namespace cairn
