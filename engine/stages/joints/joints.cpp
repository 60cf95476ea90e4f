#include "stages/joints/joints.hpp"

#include "compute/launch.hpp"
#include "state/substep.hpp"

namespace cairn {
namespace {

template <class Real>
struct AddJoint {
    JointView<Real> view;

    CAIRN_KERNEL void operator()(int joint) const {
        if (view.will_retry()) return;
        const JointHeader header = view.joints.header[joint];
        const JointHistory history = view.joints.history[joint];
        const int a = solver_body(header.a);
        const int b = solver_body(header.b);
        const int locked = count_bits(header.locked);
        const int rows = locked + count_bits(header.drive_rows);
        if (rows == 0 || (a == kFixed && b == kFixed) || (header.kind == JointKind::Gear && !can_mesh(joint))) {
            view.graph.skip(ConstraintKind::Joint, joint);
            if (history.tag.rule == ColourRule::None) return;
            view.history[joint].tag = {};
            view.forces[joint] = {};
            return;
        }

        const Constraint c{
            .a = a,
            .b = b,
            .hash = mix(gather(view.bodies.identity, header.a).local, gather(view.bodies.identity, header.b).local),
            .rows = std::uint16_t(rows),
            .kind = ConstraintKind::Joint,
            .leading_rows = std::uint8_t(header.kind == JointKind::Custom ? 0 : locked),
            .form = std::uint8_t(form_of(header)),
            .wide = header.is_wide()};
        // A body that has just become dynamic was no node of the last graph, so its joints' colours may clash.
        const ColourTag tag = is_replaced(header.a) || is_replaced(header.b) ? ColourTag{} : history.tag;
        // A joint that is only a spring is meant to stretch, so it has no expected strain.
        const bool is_spring = header.drive_rows == 1U << kSpringRow && locked == 0;
        // However slowly a motor runs, its island must not sleep.
        const bool is_driven = history.is_driven && header.kind != JointKind::Point;
        const int flags = flags_from(header.a) | flags_from(header.b) | (is_driven ? kAwake : 0);
        view.graph.add(joint, c, tag,
                       {0, history.strain, is_spring ? 0 : expected_strain(joint, c), 0, std::uint16_t(flags)});
    }

private:
    [[nodiscard]] CAIRN_KERNEL int solver_body(int body) const {
        return body != kFixed && view.bodies.placement[body].is_dynamic() ? body : kFixed;
    }

    [[nodiscard]] CAIRN_KERNEL bool is_replaced(int body) const {
        return body != kFixed && view.motion.is(body, kReplaced);
    }

    [[nodiscard]] CAIRN_KERNEL int flags_from(int body) const {
        if (body == kFixed) return kHeldByStatic;
        const Motion motion = view.bodies.placement[body].motion;
        if (motion == Motion::Dynamic) return 0;
        return (view.motion.is(body, kStill) ? 0 : kAwake) | (motion == Motion::Static ? kHeldByStatic : 0);
    }

    // Hinges, sliders and welds come before the joints that swing, and gears and custom joints last.
    CAIRN_KERNEL static unsigned form_of(const JointHeader& header) {
        if (header.kind == JointKind::Point) return kFirstJointForm;
        if (header.kind == JointKind::Frames && (header.locked & kSwings) == kSwings) return kFirstLargeJointForm;
        return kFirstLargeJointForm + (header.is_wide() ? 2 : 1);
    }

    // A gear acts on body b of each of its two joints, or on a where b is the world. It reads their housings, the
    // bodies a, while those are being solved. So a dynamic housing must be in the gear's island, which it is only if
    // its body b is dynamic too.
    [[nodiscard]] CAIRN_KERNEL bool can_mesh(int gear) const {
        bool can = true;
        for (const int joint : view.joints.gearing[gear].joints) {
            const JointHeader header = view.joints.header[joint];
            can = can && (header.b == kFixed || solver_body(header.a) == kFixed || solver_body(header.b) != kFixed);
        }
        return can;
    }

    // The strain if the joint carries the weight of its heavier body.
    [[nodiscard]] CAIRN_KERNEL float expected_strain(int joint, const Constraint& c) const {
        const Real inverse_a = gather(view.bodies.inverse_mass, c.a).mass;
        const Real inverse_b = gather(view.bodies.inverse_mass, c.b).mass;
        const Real least_inverse = c.a == kFixed ? inverse_b : c.b == kFixed ? inverse_a : lesser(inverse_a, inverse_b);
        const Real acceleration =
            view.motion.gravity[c.some_body()].magnitude * (inverse_a + inverse_b) / least_inverse;
        return strain_of(acceleration, true, view.joints.anchors[joint].strain_size, view.time_step());
    }
};

}  // namespace

template <class Real>
void add_joints(Device& device, const JointView<Real>& view) {
    for_each(device, {&view.settings->joints, view.capacities.joints}, AddJoint<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(add_joints, JointView);

}  // namespace cairn
