// The device's side of LcpSolver.
#pragma once

#include "lcp/problem.hpp"

namespace cairn {

/// A row as it was given. The rows of one pair of bodies lie together, and make one block.
template <class Real>
struct GivenRow {
    Spatial<Real> a, b;
    Real rhs, cfm, lambda;
    RowBounds<Real> bounds;
};

/// Sums over rows.
template <class Real>
struct Squares {
    Real residual, change;

    CAIRN_KERNEL Squares operator+(const Squares& s) const { return {residual + s.residual, change + s.change}; }
};

template <class Real>
struct Outcome {
    Real residual;
    int sweeps;
};

template <class Real>
struct GivenProblem {
    Problem<Real> problem;  // its velocities are the changes, which start from zero
    GivenRow<Real>* given;
    int* first_given;        // for each constraint
    Real* lambda;            // for each given row: before the last sweep, and at the end the result
    Real* direction;         // for each given row: of the conjugate gradients
    Squares<Real>* squares;  // for each block
    Outcome<Real>* outcome;
    int sweeps;
    Real tolerance, relaxation;
};

template <class Real>
struct MovingBody {
    BodyMass<Real> mass;
    Vector3<double> position;
    Spatial<Real> velocity, force, change;
};

/// Colours the constraints and lays out their blocks. `size` is about the count of bodies or constraints.
void lay_out(Device& device, const Graph& graph, int size);

/// Leaves each body's change of velocity, no longer whitened, in `problem.bodies.velocity`.
template <class Real>
void solve_given(Device& device, const GivenProblem<Real>& given, int size);

template <class Real>
void integrate_bodies(Device& device, MovingBody<Real>* bodies, int count, Real time_step);

}  // namespace cairn
