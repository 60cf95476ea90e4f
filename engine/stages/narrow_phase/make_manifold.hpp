#pragma once

#include "stages/narrow_phase/merge_lines.hpp"

namespace cairn {

/// Copies a near pair's manifold from the last step, or finds its points afresh.
template <class Real>
struct MakeManifold {
    NarrowPhaseView<Real> view;

    [[nodiscard]] CAIRN_KERNEL int costly_items() const { return *view.costly_manifolds; }

    CAIRN_KERNEL void operator()(int i) const {
        const NearPair near = view.scratch.near[i];
        const ConstManifolds<Real>& old = view.old.manifolds;
        const bool is_new = near.old_manifold == kNoManifold;
        ManifoldHeader header = is_new ? ManifoldHeader{} : old.header[near.old_manifold];
        header.pair = near.pair;
        // The solve writes new means for all but sleepers.
        if (view.settings->allows_sleep)
            view.manifolds.means[i] = is_new ? MeanForces<Real>{} : old.means[near.old_manifold];
        if (const std::int8_t action = view.scratch.action[near.pair]; action >= kKeepManifold) {
            ManifoldPoints<Real> points = old.points[near.old_manifold];
            if (points.time <= 0) points.time = action == kKeepForMidStep ? -view.time_step() / 2 : 0;
            view.manifolds.header[i] = header;
            view.manifolds.points[i] = points;
            view.manifolds.forces[i] = old.forces[near.old_manifold];
            return;
        }
        const MovingPair<Real> pair{view, view.pair_keys[near.pair]};
        const FoundPoints<Real> found =
            FindPoints<Real>{pair, old, near.old_manifold, true}(header, view.pair_axis[near.pair]);
        view.manifolds.header[i] = header;
        view.manifolds.points[i] = found.points;
        view.manifolds.forces[i] = found.forces;
        if (lies_on_mesh(pair, header, view.pair_axis[near.pair])) {
            view.scratch.action[near.pair] = kMergeLine;
            view.scratch.lines[claim(*view.line_count, 1)] = near.pair;
        }
    }
};

}  // namespace cairn
