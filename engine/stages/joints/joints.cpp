#include "stages/joints/joints.hpp"

#include "compute/launch.hpp"
#include "stages/joints/drive.hpp"
#include "stages/joints/joint_ends.hpp"

namespace cairn {
namespace {

template <class Real>
struct BeginJoint {
    JointView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        if (view.will_retry()) return;
        const int joint = view.active_joints.list[i];
        const JointRole role = view.figures.role[joint];
        JointEdge edge{kFixed, 0, 0, 0, 0, 0, 0};
        if (role != JointRole::Idle) {
            const JointHeader header = view.joints.header[joint];
            const JointHistory history = view.joints.history[joint];
            // However slowly a motor runs, its island must not sleep.
            edge = {kFixed,         history.is_driven ? kAwake : 0, history.strain, 0, 0,
                    history.demand, drive_force(joint, header)};
            const Sides bodies = bodies_of(view.joints, joint, header);
            for (int side = 0; side < (header.kind == JointKind::Gear ? kMaxSides : 2); ++side)
                note(bodies[side], edge);
            if (is_slack(joint)) edge.flags &= ~kSupported;
            if (role == JointRole::Soft && header.locked != 0) expect_strain(joint, header, edge);
            if (role != JointRole::Soft) expect_springs(joint, header, edge);
            view.progress[joint] = {{}, 0, 0, Real(history.twist), history.revolutions, 0, 0};
        }
        view.edges[joint] = edge;
    }

private:
    // In m/s². A figure is expected to meet loads like this even with no gravity.
    static constexpr Real kLeastAcceleration = Real(9.8);

    [[nodiscard]] CAIRN_KERNEL bool is_slack(int joint) const {
        const Spatial<Real> forces = view.joints.forces[joint].spatial();
        return dot(forces, forces) == 0;
    }

    CAIRN_KERNEL void note(int body, JointEdge& edge) const {
        const Motion motion = body == kFixed ? Motion::Static : view.bodies.placement[body].motion;
        if (motion == Motion::Dynamic) {
            edge.body = body;
            return;
        }
        edge.flags |= kSupported | kAnchored | (body == kFixed || view.motion.is(body, kStill) ? 0 : kAwake);
    }

    [[nodiscard]] CAIRN_KERNEL float drive_force(int joint, const JointHeader& header) const {
        Real most = 0;
        for_each_coordinate(header.drives(), [&](int k) {
            const Drive<Real>& drive = view.joints.drives[joint][k];
            const DriveForce<Real>& force = view.joints.drive_forces[joint][k];
            const bool only_brakes =
                drive.is_servo == 0 && drive.goal == 0 && view.joints.actuation[joint][k].force == 0;
            const Real lever = k < kHeading ? 1 : view.joints.anchors[joint].strain_size / 2;
            most =
                greater(most, abs((drive.stiffness > 0 ? force.spring : 0) + (only_brakes ? 0 : force.motor)) / lever);
        });
        return float(most);
    }

    // A spring that has yet to act has not been weighed, so it is taken to move just its two bodies.
    CAIRN_KERNEL void expect_springs(int joint, const JointHeader& header, JointEdge& edge) const {
        for_each_coordinate(header.drives(), [&](int k) {
            if (!header.has_row(k, kSpringRow) || view.joints.drive_memory[joint][k].spring_force != 0) return;
            const auto mobility = [&](int body, const Vector3<Real>& anchor) -> Real {
                if (body == kFixed || !view.bodies.placement[body].is_dynamic()) return 0;
                const InverseMass<Real> inverse = view.bodies.inverse_mass[body];
                return k < kHeading
                           ? inverse.mass
                           : 1 / (length_squared(anchor) / inverse.mass + 1 / square(least_of(inverse.inertia_root)));
            };
            const JointAnchors<Real>& anchors = view.joints.anchors[joint];
            const Real inertia = 1 / (mobility(header.a, anchors.a) + mobility(header.b, anchors.b)) +
                                 view.joints.actuation[joint][k].armature;
            edge.demand =
                greater(edge.demand,
                        float(demand_of_spring(view.joints.drives[joint][k], inertia, view.settings->stiffness_step)));
        });
    }

    CAIRN_KERNEL void expect_strain(int joint, const JointHeader& header, JointEdge& edge) const {
        Real mobility = 0;
        Real of_heavier = kHuge<Real>;
        Real of_lighter = 0;
        for (const int body : std::array<int, 2>{header.a, header.b}) {
            if (body == kFixed || !view.bodies.placement[body].is_dynamic()) continue;
            const Real inverse = view.bodies.inverse_mass[body].mass;
            mobility = fma(Real(view.figures.of_body[body].soft_sides.size()), inverse, mobility);
            of_heavier = lesser(of_heavier, inverse);
            of_lighter = greater(of_lighter, inverse);
        }
        const Real per_mass = greater(view.motion.gravity[edge.body].magnitude, kLeastAcceleration) * mobility *
                              square(view.settings->stiffness_step) /
                              (Real(kSoftJointStiffness) * view.joints.anchors[joint].strain_size);
        edge.expected_strain = float(per_mass / of_heavier);
        edge.strain_per_body = float(per_mass / of_lighter);
    }
};

template <class Real>
struct EndJoint {
    JointResultView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        if (view.will_retry()) return;
        const int joint = view.active_joints.list[i];
        const int body = view.edges[joint].body;
        if (body == kFixed) return forget_forces(joint);
        const int group = view.problem.graph.group_of[body];
        if (group == kNoGroup) return;

        const JointAtStart<Real> now{view.bodies, view.joints, joint};
        const JointProgress<Real> progress = view.joint_work.progress[joint];
        const Real per_second = 1 / view.time_step();
        const Spatial<Real> mean = progress.impulse * per_second;
        const bool is_plain = now.header.is_wide() || now.header.kind == JointKind::Point;
        view.forces[joint] =
            is_plain ? JointVector<Real>::of(mean) : now.frames().measure(view.joints.axes[joint]).forces_for(mean);
        view.history[joint] = {float(progress.demand), float(progress.strain), progress.revolutions,
                               progress.is_driven != 0, float(progress.twist)};
        for_each_coordinate(now.header.drives(), [&](int k) {
            DriveOf<Real>(view, joint, k, Substep<Real>::of(view.islands.plans[group], *view.settings)).end_substep();
            const DriveProgress<Real>& drive = view.joint_work.drives[joint][k];
            view.drive_forces[joint][k] = {drive.spring_impulse * per_second, drive.motor_impulse * per_second, {}};
        });
        if (progress.is_broken) view.broken_joints[atomic_add(*view.broken_count, 1)] = joint;
    }

private:
    CAIRN_KERNEL void forget_forces(int joint) const {
        view.forces[joint] = {};
        if (view.joints.header[joint].has_drives()) view.drive_forces[joint] = {};
    }
};

}  // namespace

template <class Real>
void begin_joints(Device& device, const JointView<Real>& view) {
    for_each(device, {&view.active_joints.counts->listed, view.capacities.joints}, BeginJoint<Real>{view});
}

template <class Real>
void end_joints(Device& device, const JointResultView<Real>& view) {
    for_each(device, {&view.active_joints.counts->listed, view.capacities.joints}, EndJoint<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(begin_joints, JointView);
CAIRN_INSTANTIATE_STAGE(end_joints, JointResultView);

}  // namespace cairn
