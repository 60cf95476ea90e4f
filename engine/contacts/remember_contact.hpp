#pragma once

#include "contacts/contact.hpp"
#include "dynamics/substep.hpp"
#include "islands/substep_choice.hpp"

namespace cairn {

/// Keeps a solved block's forces, load and colour for the next step.
template <class Real>
CAIRN_KERNEL void remember_contact(const StepView<Real>& view, int index, Substep<Real> substep) {
    const Rows<Real>& rows = view.problem.rows;
    const Block block = view.problem.graph.blocks[index];
    const int constraint = view.problem.graph.source[index];
    const Real per_second = 1 / substep.h;
    const auto force = [&](int k) { return k < block.rows ? rows.lambda[block.row(k)] * per_second : Real(0); };

    const ColourTag tag = view.problem.graph.tags[constraint];

    ContactForces<Real> forces{};
    Real total = 0;
    Real work = 0;
    CAIRN_UNROLL
    for (int k = 0; k < kMaxPoints; ++k) {
        if (k >= block.leading) continue;
        forces.normal[k] = force(k);
        total += forces.normal[k];
        work = fma(forces.normal[k], forces.normal[k] / rows.angular_a[block.row(k)].w, work);
    }
    const Vector4<Real> normal = rows.linear[block.row(0)];
    const Vector3<Real> u = perpendicular(normal.xyz());
    const Vector3<Real> v = cross(normal.xyz(), u);
    forces.sliding = pack(add_scaled(u * force(block.leading), v, force(block.leading + 1)), force(block.leading + 2));
    forces.rolling = pack(add_scaled(u * force(block.leading + 3), v, force(block.leading + 4)));

    // K = (1 − Adcfm)/Ad, so this is the mean of f·K over the points, weighted by their forces.
    const Real acceleration = total > 0 ? work * (1 - normal.w) / total * Real(block.softening()) : Real(0);
    const Real lag = block.has(kSplitA | kSplitB) ? substep_choice::kHubStrain : 1;
    const int manifold = constraint - view.setting->joints;
    view.manifolds.forces[manifold] = forces;
    view.manifolds.header[manifold].tag = tag;
    view.manifolds.header[manifold].burden = {float(total), float(lag * acceleration)};
}

}  // namespace cairn
