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
        const bool idle = (a == kFixed && b == kFixed) || (header.kind == JointKind::Gear && !can_mesh(joint));
        const auto locked = unsigned(count_bits(header.locked));
        const unsigned rows = idle ? 0 : locked + count_bits(header.drive_rows);
        const std::uint32_t hash =
            mix(gather(view.bodies.identity, header.a).local, gather(view.bodies.identity, header.b).local);
        const Constraint c{
            a, b, hash, rows, header.kind == JointKind::Custom ? 0 : locked, form_of(header), 0, header.is_wide()};
        view.problem.graph.constraints[joint] = c;
        // Its last colour is its own only where it has gone on holding it: not after it has been idle, nor at a body
        // that may have just become dynamic.
        view.problem.graph.tags[joint] = is_replaced(header.a) || is_replaced(header.b) ? ColourTag{} : memory.tag;
        if (rows == 0 && memory.tag.rule != ColourRule::None) {
            view.joints.memory[joint].tag = {};
            view.joints.forces[joint] = {};
        }
        if (rows == 0) return;
        const bool is_driven = memory.is_driven && header.kind != JointKind::Point;
        // However slowly a motor turns, its island must not sleep.
        view.islands.links[joint] = {
            {0, memory.strain},
            header.drive_rows == 1U << kSpringRow && locked == 0 ? 0 : expected_strain(joint, c),
            0,
            std::uint16_t(flags_from(header.a) | flags_from(header.b) | (is_driven ? kAwake : 0))};
    }

private:
    [[nodiscard]] CAIRN_KERNEL int solver_body(int body) const {
        return body != kFixed && view.bodies.placement[body].is_dynamic() ? body : kFixed;
    }

    [[nodiscard]] CAIRN_KERNEL bool is_replaced(int body) const {
        return body != kFixed && view.bodies.is(body, kReplaced);
    }

    [[nodiscard]] CAIRN_KERNEL int flags_from(int body) const {
        if (body == kFixed) return kRooted;
        const Motion motion = view.bodies.placement[body].motion;
        if (motion == Motion::Dynamic) return 0;
        return (view.bodies.is(body, kStill) ? 0 : kAwake) | (motion == Motion::Static ? kRooted : 0);
    }

    CAIRN_KERNEL static unsigned form_of(const JointHeader& header) {
        if (header.kind == JointKind::Point) return kFirstJointForm;
        if (header.kind == JointKind::Frames && (header.locked & kSwings) == kSwings) return kFirstLargeJointForm;
        return kFirstLargeJointForm + (header.is_wide() ? 2 : 1);
    }

    // A gear reads its housings while they are being solved, so they must be in its island.
    [[nodiscard]] CAIRN_KERNEL bool can_mesh(int gear) const {
        bool sound = true;
        for (const int joint : view.joints.gearing[gear].joints) {
            const JointHeader header = view.joints.header[joint];
            sound = sound && (header.b == kFixed || solver_body(header.a) == kFixed || solver_body(header.b) != kFixed);
        }
        return sound;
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
