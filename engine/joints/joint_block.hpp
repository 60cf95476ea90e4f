// A joint's block through a step.
#pragma once

#include "joints/joint_rows.hpp"
#include "joints/wide_rows.hpp"

namespace cairn {

/// Calls work(rows) with the maker of rows that suits a joint.
template <class Real, class Work>
CAIRN_KERNEL void with_joint_rows(const JointSite<Real>& site, const Work& work) {
    if (site.header.kind == JointKind::Point) return work(JointRows<Real, 3>{site});
    if (site.header.is_wide()) return work(WideRows<Real>{site});
    work(JointRows<Real, kCoordinates>{site});
}

template <class Real>
CAIRN_KERNEL JointForces<Real> scaled(JointForces<Real> forces, Real scale) {
    CAIRN_UNROLL
    for (Real& force : forces) force *= scale;
    return forces;
}

template <class Real>
CAIRN_KERNEL void assemble_joint(const StepView<Real>& view, int index, Substep<Real> substep) {
    view.problem.mobility[index] = view.problem.mobility_of(view.problem.graph.blocks[index]);
    const JointSite<Real> site{view, index, substep};
    site.prefetch_all();
    JointForces<Real> impulses = scaled(view.joints.forces[site.joint], substep.h);
    CAIRN_UNROLL
    for (int c = 0; c < kCoordinates; ++c) {
        if (site.header.rows_of(c) == 0) continue;
        const DriveRows<Real> drive{site};
        drive.for_each(
            c, [&](int kind, int k) { site.lambda(k) = view.joints.drive_forces[site.joint][c][kind] * substep.h; });
        impulses[c] = drive.net_impulse(c);
    }
    if (site.header.breakable) view.joints.summed[site.joint] = {};
    with_joint_rows(site, [&](const auto& rows) { rows.make(0, impulses); });
}

/// Fits a joint's rows to the poses at `time`.
template <class Real>
CAIRN_KERNEL void refresh_joint(const StepView<Real>& view, int index, Substep<Real> substep, Real time) {
    const JointSite<Real> site{view, index, substep};
    site.prefetch_all();
    with_joint_rows(site, [&](const auto& rows) {
        const JointForces<Real> impulses = rows.impulses();
        if (site.header.breakable) {
            CAIRN_UNROLL
            for (int c = 0; c < kCoordinates; ++c) view.joints.summed[site.joint][c] += impulses[c];
        }
        rows.make(time, impulses);
    });
}

/// The rows of a gear or a custom joint may be forces or torques, and are held to the lower limit.
template <class Real>
CAIRN_KERNEL bool is_overloaded(const JointSite<Real>& site) {
    const JointForces<Real> mean = scaled(site.view.joints.summed[site.joint], 1 / site.view.time_step());
    const Real force = length_squared(Vector3<Real>{mean[0], mean[1], mean[2]});
    const Real torque = length_squared(Vector3<Real>{mean[3], mean[4], mean[5]});
    const Strength<Real> strength = site.view.joints.strength[site.joint];
    if (site.header.is_wide()) return force + torque > square(lesser(strength.force, strength.torque));
    return force > square(strength.force) || torque > square(strength.torque);
}

/// Keeps a solved block's forces and colour for the next step.
template <class Real>
CAIRN_KERNEL void remember_joint(const StepView<Real>& view, int index, Substep<Real> substep) {
    const JointSite<Real> site{view, index, substep};
    const Real per_second = 1 / substep.h;
    with_joint_rows(site,
                    [&](const auto& rows) { view.joints.forces[site.joint] = scaled(rows.impulses(), per_second); });
    for (int c = 0; c < kCoordinates && site.header.drive_rows != 0; ++c) {
        DriveRows<Real>{site}.for_each(
            c, [&](int kind, int k) { view.joints.drive_forces[site.joint][c][kind] = site.lambda(k) * per_second; });
    }
    view.joints.memory[site.joint].tag = view.problem.graph.tags[site.joint];
    if (site.header.breakable && is_overloaded(site))
        view.reports.broken[atomic_add(view.counts->reports.broken, 1)] = site.joint;
}

}  // namespace cairn
