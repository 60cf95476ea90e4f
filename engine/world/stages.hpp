// The stages of a step, in order. Each only launches kernels, so a step can be recorded as one graph.
#pragma once

#include "compute/device.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// Lists the pairs of parts whose boxes overlap.
template <class Real>
void find_pairs(Device& device, const StepView<Real>& view);

/// Finds where those pairs touch, or will within the step.
template <class Real>
void make_manifolds(Device& device, const StepView<Real>& view);

/// Joins bodies into islands, which sleep or pick their substeps.
template <class Real>
void update_islands(Device& device, const StepView<Real>& view);

/// Colours the contacts and joints, and lays them out as blocks. The last stage that can run out of room.
template <class Real>
void colour_constraints(Device& device, const StepView<Real>& view);

/// Gives the solver the awake bodies.
template <class Real>
void load_bodies(Device& device, const StepView<Real>& view);

template <class Real>
void assemble_rows(Device& device, const StepView<Real>& view);

/// Takes every island through its substeps.
template <class Real>
void solve(Device& device, const StepView<Real>& view);

/// The same, faster, for a world that has no joints.
template <class Real>
void solve_contacts(Device& device, const StepView<Real>& view);

/// The same, for one whose joints only hold points together.
template <class Real>
void solve_points(Device& device, const StepView<Real>& view);

/// Keeps the blocks' forces and colours for the next step.
template <class Real>
void remember_forces(Device& device, const StepView<Real>& view);

/// Lists the hits, and the contacts and visits that began or ended.
template <class Real>
void report_touches(Device& device, const StepView<Real>& view);

/// Restitution.
template <class Real>
void bounce(Device& device, const StepView<Real>& view);

/// Stops a body that a hit in this step would send through a wall.
template <class Real>
void sweep_deflected_bodies(Device& device, const StepView<Real>& view);

/// Writes the bodies' new state.
template <class Real>
void commit(Device& device, const StepView<Real>& view);

/// After a try that overflowed, undoes its one change to the state: the velocities of kinematic bodies with targets.
template <class Real>
void take_back_errands(Device& device, const StepView<Real>& view);

/// Moves the counts to memory from Backend::allocate_host, and leaves zeros. A kernel starts sooner than a copy does.
void hand_over_counts(Device& device, StepCounts* counts, StepCounts* on_host);

}  // namespace cairn

#define CAIRN_INSTANTIATE_STAGE(stage)                    \
    template void stage(Device&, const StepView<float>&); \
    template void stage(Device&, const StepView<double>&)
