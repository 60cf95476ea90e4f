#pragma once

#include "stages/articulations/link_block.hpp"
#include "stages/solve/solve.hpp"

namespace cairn {

/// Takes a solved block's impulses back to its manifold, at the end of an interval.
template <class Real>
struct KeepForces {
    const StoreForcesView<Real>& view;
    int index;
    Block block = view.problem.graph.blocks[index];
    int manifold = view.problem.graph.item_of[index];

    /// `so_far` is what the step's earlier intervals added to the means.
    CAIRN_KERNEL void operator()(const Substep<Real>& substep, const MeanForces<Real>& so_far) const {
        const Rows<Real>& rows = view.problem.rows;
        const Real per_second = 1 / substep.h;
        const auto force = [&](int k) { return k < block.rows ? rows.lambda[block.row(k)] * per_second : Real(0); };
        const int points = block.points();
        ContactForces<Real> forces{};
        Real total = 0;
        Real weighted = 0;  // Σ f²/Ad
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k >= points) continue;
            forces.normal[k] = force(k);
            total += forces.normal[k];
            const Real per_ad = block.has(kOnLink)
                                    ? forces.normal[k] * mobility_on_links(k) / (1 - rows.adcfm(block.row(0)))
                                    : forces.normal[k] / rows.ad(block.row(k));
            weighted = fma(forces.normal[k], per_ad, weighted);
        }
        const Vector3<Real> normal = rows.linear[block.row(0)].xyz();
        const Vector3<Real> u = perpendicular(normal);
        const Vector3<Real> v = cross(normal, u);
        forces.sliding = add_scaled(u * force(points), v, force(points + 1));
        forces.torsion = force(points + 2);
        forces.rolling = pack(add_scaled(u * force(points + 3), v, force(points + 4)));

        // K = (1 − Adcfm)/Ad, so this is the mean of f·K over the points, weighted by their forces.
        const Real acceleration =
            total > 0 ? weighted * (1 - rows.adcfm(block.row(0))) / total * Real(block.softening()) : Real(0);
        const Real for_hub = block.has(kSplitA | kSplitB) ? kHubStrain : 1;
        view.written.forces[manifold] = forces;
        view.written.header[manifold].tag = view.problem.graph.tags[manifold];
        view.written.header[manifold].load = {float(total), float(for_hub * acceleration)};
        view.written.means[manifold] = with_impulse_sum(so_far);
    }

    /// Adds the block's sum of impulses to means over the step.
    [[nodiscard]] CAIRN_KERNEL MeanForces<Real> with_impulse_sum(const MeanForces<Real>& means) const {
        const Vector3<Real> sum = view.problem.impulse_sums[index].xyz() * (1 / view.time_step());
        const auto direction = [&](int k) { return view.problem.rows.linear[block.row(k)].xyz(); };
        const Vector3<Real> friction = add_scaled(means.friction.xyz(), direction(block.points()), sum.y);
        return MeanForces<Real>::of(add_scaled(means.normal.xyz(), direction(0), sum.x),
                                    add_scaled(friction, direction(block.points() + 1), sum.z));
    }

private:
    // The K that a sweep solves a normal row with. As it is stored, K = (1 − Adcfm)/Ad.
    [[nodiscard]] CAIRN_KERNEL Real mobility_on_links(int k) const {
        const Row<Real> row = view.problem.rows.load(block.row(k));
        Real mobility = (1 - row.adcfm) / row.ad;
        const auto correct = [&](int body, const Spatial<Real>& side) {
            const ContactMass<Real>* mass =
                shared_mass_of(view.figures, view.awake_figures, view.joint_work.links, body);
            if (mass == nullptr) return;
            const Spatial<Real> whitened = whitened_by(*mass, side);
            mobility += dot(whitened, whitened) - view.bodies.inverse_mass[body].mass - length_squared(side.angular);
        };
        correct(block.a, row.a);
        correct(block.b, row.b);
        return greater(mobility, Real(0));
    }
};

}  // namespace cairn
