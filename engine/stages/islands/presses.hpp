// A kinematic body can't be resisted, so it squashes whatever is between it and the ground, which then squirts out.
// Once that has begun, the press lets go of what it bears on, and passes through it.
#pragma once

#include "stages/islands/islands.hpp"

namespace cairn {

/// A press is a fixed body that moves, and an anvil is one that does not.
template <class Real>
struct Presses {
    const IslandView<Real>& view;

    /// For a contact of an island with kSquashed.
    CAIRN_KERNEL void gather(const Constraint& c, const IslandEdge& edge, Island& island) const {
        island.heaviest.offer(float(1 / view.bodies.inverse_mass[c.a].mass));
        if (c.b != kFixed) island.heaviest.offer(float(1 / view.bodies.inverse_mass[c.b].mass));
        if (c.b == kFixed) ((edge.flags & kAwake) != 0 ? island.press_force : island.anvil_force).offer(edge.force);
    }

    /// It takes effect in the next step.
    CAIRN_KERNEL void let_go_if_crushing(int i) const {
        const Constraint c = view.graph.constraints[i];
        const IslandEdge edge = view.edges[i];
        if (c.rows == 0) return;
        const Island& island = view.islands.of_body(c.a);
        const float most = kMostAcceleration * float(lesser(island.bodies, kMostBodies)) * island.heaviest.value();
        if (!(lesser(island.press_force.value(), island.anvil_force.value()) > most)) return;
        const bool presses = c.b == kFixed && (edge.flags & kAwake) != 0 && edge.force > most / kMostBodies;
        view.headers[i].jam = presses ? Jam::LetGo : Jam::Eased;
    }

private:
    // A force that would give this many of the island's heaviest bodies this many m/s² is no weight.
    static constexpr int kMostBodies = 32;
    static constexpr float kMostAcceleration = 100;
};

}  // namespace cairn
