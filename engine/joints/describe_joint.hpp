#pragma once

#include "dynamics/substep.hpp"

namespace cairn {

/// Enters a joint in the graph of constraints.
template <class Real>
struct DescribeJoint {
    const StepView<Real>& view;

    CAIRN_KERNEL void operator()(int joint) const {
        const JointHeader header = view.joints.header[joint];
        const JointMemory memory = view.joints.memory[joint];
        const int a = solver_body(header.a);
        const int b = solver_body(header.b);
        const auto locked = unsigned(header.locked());
        const unsigned rows = a == kFixed && b == kFixed ? 0 : locked + count_bits(header.axial_rows);
        const std::uint32_t hash =
            mix(gather(view.bodies.identity, header.a).local, gather(view.bodies.identity, header.b).local);
        const Constraint c{a, b, hash, rows, locked, kFirstForm + unsigned(header.kind), 0};
        view.problem.graph.constraints[joint] = c;
        view.problem.graph.tags[joint] = memory.tag;
        if (rows == 0) return;
        view.islands.links[joint] = {{0, memory.strain},
                                     expected_strain(joint, c),
                                     0,
                                     is_carried(header.a) || is_carried(header.b) || is_driven(joint, header)};
    }

private:
    static constexpr unsigned kFirstForm = kMaxPoints;  // those below are contacts'
    static constexpr Real kOnTarget = Real(1e-3);

    [[nodiscard]] CAIRN_KERNEL int solver_body(int body) const {
        return body != kFixed && view.bodies.placement[body].is_dynamic() ? body : kFixed;
    }

    [[nodiscard]] CAIRN_KERNEL bool is_carried(int body) const {
        return body != kFixed && solver_body(body) == kFixed && !view.bodies.is(body, kStill);
    }

    // However slowly a motor turns, its island must not sleep.
    [[nodiscard]] CAIRN_KERNEL bool is_driven(int joint, const JointHeader& header) const {
        if (!header.has(kMotorRow)) return false;
        const JointAxes<Real>& axes = view.joints.axes[joint];
        if (!header.is_servo) return axes.goal != 0;
        const JointMemory memory = view.joints.memory[joint];
        const Real position = fma(Real(memory.turns), 2 * kPi<Real>, Real(memory.angle));
        return abs(clamp(axes.goal, axes.lower, axes.upper) - position) > kOnTarget;
    }

    // A joint may have to carry the heavier body.
    [[nodiscard]] CAIRN_KERNEL float expected_strain(int joint, const Constraint& c) const {
        const Real inverse_a = gather(view.bodies.inverse_mass, c.a).w;
        const Real inverse_b = gather(view.bodies.inverse_mass, c.b).w;
        const Real heavier = c.a == kFixed ? inverse_b : c.b == kFixed ? inverse_a : lesser(inverse_a, inverse_b);
        const Real acceleration = view.gravity_on(c.some_body()).w * (inverse_a + inverse_b) / heavier;
        return strain_of(acceleration, true, view.joints.anchors[joint].a.w, view.time_step());
    }
};

}  // namespace cairn
