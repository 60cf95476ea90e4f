// A joint's block through a step.
#pragma once

#include "joints/wide_rows.hpp"

namespace cairn {

template <class Real>
CAIRN_KERNEL JointForces<Real> scaled(JointForces<Real> forces, Real scale) {
    CAIRN_UNROLL
    for (Real& force : forces) force *= scale;
    return forces;
}

/// Lays out what the sweeps make a joint's rows from, and returns Jᵀλ.
template <class Real>
CAIRN_KERNEL BlockImpulse<Real> lay_out_joint(const JointSite<Real>& site, const JointForces<Real>& impulses) {
    const Joints<Real>& joints = site.view.joints;
    const JointHeader& header = site.header;
    const bool turns = header.kind != JointKind::Point;
    const JointAnchors<Real> anchors = anchors_of(site.view, site.joint, header);
    const JointAxes<Real> axes = turns ? joints.axes[site.joint] : JointAxes<Real>{};
    const JointMemory memory = turns ? joints.memory[site.joint] : JointMemory{};
    const Vector3<Real> apart = between_centres(site.view, site.joint, header);
    const auto ends = JointEnds<Real>::of(site.view, site.index, site.block, 0);
    joints.blocks.anchors[site.index] = anchors;
    joints.blocks.apart[site.index] = pack(apart);
    if (turns) joints.blocks.axes[site.index] = axes;
    if (turns) joints.blocks.progress[site.index] = {Real(memory.twist), Real(memory.turns), 0, 0};

    std::array<Row<Real>, kCoordinates> rows = ends.frames(header, anchors, apart).rows(axes);
    BlockImpulse<Real> sum;
    CAIRN_UNROLL
    for (int k = 0; k < kCoordinates; ++k) {
        rows[k].lambda = impulses[k];
        if (header.uses(k)) sum.add(rows[k]);
    }
    sum.a.angular = ends.a.mass.whitening() * sum.a.angular;
    sum.b.angular = ends.b.mass.whitening() * sum.b.angular;
    return sum;
}

template <class Real>
CAIRN_KERNEL void assemble_joint(const StepView<Real>& view, int index, Substep<Real> substep) {
    const Block block = view.problem.graph.blocks[index];
    const int joint = view.problem.graph.source[index];
    const JointSite<Real> site{
        view, index, substep, view.joints.header[joint], block, joint, view.problem.mobility_of(block)};
    JointForces<Real> impulses = scaled(view.joints.forces[joint], substep.h);
    view.problem.mobility[index] = site.mobility;
    view.joints.blocks.header[index] = site.header;
    if (site.header.breakable) view.joints.summed[site.joint] = {};
    site.for_each_drive_row([&](int coordinate, int kind, int k) {
        site.lambda(k) = view.joints.drive_forces[site.joint][coordinate][kind] * substep.h;
    });
    CAIRN_UNROLL
    for (int k = 0; k < kCoordinates; ++k) {
        if (site.has_own_row(k)) site.lambda(site.own_row(k)) = impulses[k];
        if (!site.has_own_row(k)) impulses[k] = site.net_impulse(k);
    }
    const BlockSlots slots = view.problem.graph.slots_of[index];
    if (!site.header.is_wide()) return lay_out_joint(site, impulses).write_slots(view.problem, slots, site.mobility);
    WideRows<Real>::make(view, index, substep, 0);
    WriteSlots<Real>{view.problem}(index);
}

/// Follows each substep, for the few joints that need it: those whose rows are stored, and those that may break.
template <Blocks kBlocks, class Real>
CAIRN_KERNEL void tend_joint(const StepView<Real>& view, int index, Substep<Real> substep, Real time) {
    const JointSite<Real> site{view, index, substep};
    if (site.header.breakable) {
        const JointForces<Real> impulses = site.impulses();
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) view.joints.summed[site.joint][k] += impulses[k];
    }
    if (kBlocks == Blocks::Any && site.header.is_wide()) WideRows<Real>::make(view, index, substep, time);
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
    const ColourTag tag = view.problem.graph.tags[site.joint];
    const JointProgress<Real> progress =
        site.header.is_wide() ? JointProgress<Real>{} : view.joints.blocks.progress[index];
    view.joints.forces[site.joint] = scaled(site.impulses(), per_second);
    site.for_each_drive_row([&](int coordinate, int kind, int k) {
        view.joints.drive_forces[site.joint][coordinate][kind] = site.lambda(k) * per_second;
    });
    JointMemory& memory = view.joints.memory[site.joint];
    const auto strain = float(progress.strain * Real(square(substep.count)));
    if (site.header.is_wide()) {
        memory.tag = tag;
    } else if (site.header.kind == JointKind::Point) {
        memory.tag = tag;
        memory.strain = strain;
    } else {
        memory = {tag, strain, int(progress.turns), progress.driven > 0, float(progress.twist)};
    }
    if (site.header.breakable && is_overloaded(site))
        view.reports.broken[atomic_add(view.counts->reports.broken, 1)] = site.joint;
}

}  // namespace cairn
