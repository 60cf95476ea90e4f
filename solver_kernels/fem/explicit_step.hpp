// Steps a soft solid by explicit central differences, with lumped masses. Each substep is as long as the stiffest cell
// then allows, so a solid has the stiffness that it was given, and there is no count of iterations.
#pragma once

#include "compute/team.hpp"
#include "fem/operator.hpp"

namespace cairn::fem {

/// What a solid keeps from step to step. It starts as zeros.
template <class Real>
struct Pace {
    Real last_substep;
    int substeps;     ///< In the last step
    bool unfinished;  ///< It stopped short of the end of the last step: it needed too many substeps, or is not finite
    GreatestFloat stiffness;
};

/// A program for a Team.
template <class Real>
struct ExplicitStep {
    static constexpr int kThreads = 128;
    static constexpr int kMaxSubsteps = 1 << 14;

    Solid<Real> solid;
    Vector3<Real> gravity;
    Real duration;
    Pace<Real>* pace;

    CAIRN_KERNEL void operator()(Team& team) const {
        Real left = duration, last_substep = pace->last_substep;
        int substeps = 0;
        for (; left > 0; ++substeps) {
            team.for_each(solid.cell_count, CellForces<Real>{solid, last_substep, &pace->stiffness});
            const Real wanted = left * frequency_of(pace->stiffness.value()) / kLongestPhase;
            team.wait();
            if (!(wanted < Real(kMaxSubsteps - substeps))) break;
            const Real substep = left / Real(int(wanted) + 1);
            team.for_each(solid.node_count, [&](int node) {
                move(node, (last_substep + substep) / 2, substep);
                if (node == 0) pace->stiffness = {};
            });
            left -= substep;
            last_substep = substep;
        }
        team.once([&] { *pace = {last_substep, substeps, left > 0, {}}; });
    }

private:
    // Of the highest mode, in radians a substep. The limit is 2 without viscosity, and 1.83 with it.
    static constexpr Real kLongestPhase = Real(1.7);

    // A mode's kinetic energy density is ½ρ(Δx/2)² times the square of its rate.
    [[nodiscard]] CAIRN_KERNEL Real frequency_of(Real stiffness) const {
        return 2 * sqrt(stiffness / solid.density) / solid.cell_size;
    }

    // Forces act from the middle of the last substep to the middle of this one.
    CAIRN_KERNEL void move(int node, Real forced_time, Real substep) const {
        const Real inverse_mass = solid.inverse_mass(node);
        Vector3<Real> velocity = solid.velocities[node].xyz();
        if (inverse_mass > 0)
            velocity = add_scaled(velocity, add_scaled(gravity, solid.force_on(node), inverse_mass), forced_time);
        solid.velocities[node] = pack(velocity);
        solid.positions[node] = pack(add_scaled(solid.positions[node].xyz(), velocity, substep), inverse_mass);
    }
};

}  // namespace cairn::fem
