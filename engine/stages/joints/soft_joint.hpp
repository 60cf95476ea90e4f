// A joint that is in no articulation is a spring and a damper, as stiff as the substep allows. All of them act at once,
// from the poses at the start of a substep:
//
//     λ = −K⁻¹·(β·x + α·Δx) / h
//
// x is the stretch, which is the error C of the locked coordinates, and Δx its change in the last substep. K is the
// joint's J·M⁻¹·Jᵀ with each body's mass split evenly among its soft joints.
//
// Why it is stable for any figure. Let A be J·M⁻¹·Jᵀ of all the joints together, and B have their K⁻¹ down its
// diagonal. Splitting a mass only raises its mobility, so B·A has real eigenvalues s between 0 and 1. Each of its modes
// follows
//
//     x″ − 2·x′ + x = −s·(β·x′ + α·(x′ − x))
//
// over three substeps x, x′ and x″, which decays for every such s if 2·α + β < 4. No state feeds back but the motion
// itself. Articulations and contacts only take mobility away, so they lower s.
//
// A drive is in series with such a spring. It has a position of its own, which is the coordinate's less the stretch.
#pragma once

#include "stages/joints/drive.hpp"
#include "stages/joints/slack.hpp"
#include "stages/joints/split_mobility.hpp"
#include "stages/joints/strength.hpp"
#include "stages/joints/wide_rows.hpp"

namespace cairn {

/// One substep's work on a soft joint.
template <class Real>
class SoftJoint {
public:
    /// `index` is that of the substep, from 0.
    CAIRN_KERNEL SoftJoint(const SolveView<Real>& view, const SoftJointWork<Real>& work, Substep<Real> substep,
                           int index)
        : view_(view),
          place_{work.joint, {work.sides[0], work.sides[1], kNone, kNone}},
          substep_(substep),
          index_(index) {}

    /// The commonest joint gets a header of constants, so that the compiler leaves no branches in its code.
    CAIRN_KERNEL void solve_ball(const JointGeometry<Real>& joint) const {
        solve_frames({{joint.header.a, joint.header.b, JointKind::Point, kTranslations, 0, 0, 0, 0},
                      joint.anchors,
                      joint.between_centres,
                      {}});
    }

    CAIRN_OUTLINED static void solve_any(const SolveView<Real>& view, int item, Substep<Real> substep, int index) {
        const SoftJointWork<Real>& work = view.joint_work.soft_joints[item];
        SoftJoint self(view, work, substep, index);
        self.place_ = view.figures.soft_joints[work.soft];
        if (self.progress().is_broken) {
            for (int side = 0; side < kMaxSides; ++side) self.give(side, {});
            return;
        }
        work.geometry.header.is_wide() ? self.solve_wide(work.geometry.header) : self.solve_frames(work.geometry);
    }

private:
    using Side = SoftSide<Real>;

    static constexpr Real kStiffness = Real(kSoftJointStiffness), kDamping = Real(kSoftJointDamping);
    // Welds and servos make beams, along which a small bend is a large droop. So a radian of their stretch counts as
    // this much strain.
    static constexpr Real kBeamLever = 8;
    // A pull counts as this much strain, so that more substeps keep it well under kSoftJointPull.
    static constexpr Real kStrainOfPull = Real(0.025);

    [[nodiscard]] CAIRN_KERNEL JointProgress<Real>& progress() const { return view_.joint_work.progress[place_.joint]; }
    [[nodiscard]] CAIRN_KERNEL SoftState<Real>& state() const { return view_.soft[place_.joint]; }
    [[nodiscard]] CAIRN_KERNEL Real time() const { return Real(index_) * substep_.h; }

    [[nodiscard]] CAIRN_KERNEL Side side_of(int side, int body) const {
        if (place_.sides[side] == kNone) return {fixed_pose(view_, body, time()), {}, {}, 0};
        const BodyMass<Real> mass = view_.problem.bodies.mass[body];
        return {solved_pose(view_, body), to_matrix(mass.is_locked() ? Quaternion<Real>::identity() : mass.frame),
                mass.inverse, Real(view_.figures.of_body[body].soft_sides.size())};
    }

    [[nodiscard]] CAIRN_KERNEL Spatial<Real> velocity_of(int side, int body) const {
        if (place_.sides[side] == kNone) return fixed_velocity(view_, body);
        if (const int link = view_.figures.of_body[body].link(); link != kNone)
            return view_.joint_work.links[link].velocity;
        return view_.problem.bodies.mass[body].unwhiten(unpack(view_.problem.bodies.velocity[body]));
    }

    CAIRN_KERNEL void give(int side, const SoftImpulse<Real>& impulse) const {
        if (place_.sides[side] != kNone) view_.joint_work.soft_impulses[place_.sides[side]] = impulse;
    }

    // Adds an impulse to the joint's sum, and returns the share of it that its strength allows.
    [[nodiscard]] CAIRN_KERNEL Real spend(const JointHeader& header, const Spatial<Real>& spent,
                                          const Spatial<Real>& impulse) const {
        const Real share = header.breakable ? ImpulseBudget<Real>(view_, place_.joint).share_of(impulse) : 1;
        if (share < 1) progress().is_broken = 1;
        progress().impulse = add_scaled(spent, impulse, share);
        return share;
    }

    // Moves the stretch on, and returns (β·x + α·Δx)/h.
    CAIRN_KERNEL Real stretch_to(Real next, Real& stretch) const {
        const Real change = next - stretch;
        stretch = next;
        return fma(kStiffness, next, kDamping * change) * (1 / substep_.h);
    }

    // Finds the speed v of the drive's own position at which its impulse is the spring's. `taken` is what the locked
    // coordinates' stretch accounts for, and `mobility` is the row's K without them.
    CAIRN_KERNEL Real solve_drive(DriveProgress<Real>& drive, Real speed, Real taken, Real mobility,
                                  Real& stretch) const {
        const Real inertia = (kStiffness + kDamping) / mobility;
        const Real at_speed = (taken - kStiffness * stretch / substep_.h) / mobility;
        drive.piece = drive.law.meet({speed, at_speed}, inertia, drive.result);
        stretch = fma(speed - drive.result.speed, substep_.h, stretch);
        return drive.result.impulse;
    }

    CAIRN_KERNEL void solve_frames(const JointGeometry<Real>& joint) const {
        const JointHeader& header = joint.header;
        const Spatial<Real> spent = progress().impulse;
        prefetch(&state());
        const Side a = side_of(0, header.a);
        const Side b = side_of(1, header.b);
        load_together();
        JointMeasure<Real> m = frames_of(joint, a.pose, b.pose).measure(joint.axes);
        const bool needs_speeds = index_ == 0 || header.has_drives();
        const JointVector<Real> speeds =
            needs_speeds ? m.speeds_of(velocity_of(0, header.a), velocity_of(1, header.b)) : JointVector<Real>{};
        if (header.has_angles() && !header.locks(kTwist))
            m.position[kTwist] = follow_twist(progress(), m.position[kTwist]);

        const bool is_new = state().substep == 0;
        const JointVector<Real> slack = Slack<Real>{
            state(), header.locked, joint.anchors.strain_size, substep_.h,
            header.locks_anchors() ? a.pose.rotation : Quaternion<Real>::identity()}(index_ == 0, m.position, speeds);
        if (header.locks_anchors()) m.arm_a += slack.spatial().linear;
        JointVector<Real> stretch = state().stretch;

        JointVector<Real> impulses{};  // at first the right-hand side
        CAIRN_UNROLL
        for (int i = 0; i < kCoordinates; ++i) {
            if (header.locks(i)) impulses[i] = -stretch_to(m.position[i] - slack[i], stretch[i]);
        }
        SplitMobility<Real> k(header, m, a, b);
        k.eliminate(impulses);
        // The drives are solved side by side, so they too split the mass.
        const auto drives = Real(count_bits(header.drives()));
        for_each_coordinate(header.drives(), [&](int i) {
            const DriveOf<Real> drive(view_, place_.joint, i, substep_);
            DriveProgress<Real>& own = view_.joint_work.drives[place_.joint][i];
            own.load = {greater(a.shares, b.shares) / k.of_drive(i), 0, 0, 0};
            const Real position = m.position[i] - fma(speeds[i], substep_.h, stretch[i]);
            if (index_ == 0) drive.plan(m.position[i] - stretch[i], is_new ? speeds[i] : drive.last_speed(), true);
            drive.begin_substep(index_, position, drive.gentle_push(position, index_));
            impulses[i] = solve_drive(own, speeds[i], impulses[i], drives * k.of_drive(i), stretch[i]);
        });
        k.substitute(impulses);

        state().stretch = stretch;
        const Spatial<Real> on_b = m.on_b(impulses) * spend(header, spent, m.on_b(impulses));
        // The stretch is the give of two mounts, each fixed in its body. The impulse acts where they meet, or it would
        // not be the gradient of the stored energy, and a loaded net would flutter.
        const Vector3<Real> middle =
            (a.bend(m.arm_a, on_b * -1) + b.bend(m.arm_b, on_b)) * (substep_.h * (1 / (2 * kStiffness)));
        const Vector3<Real> half_gap = header.locks_anchors() ? stretch.spatial().linear * Real(0.5) : Vector3<Real>{};
        const Real pull = length(on_b.linear) * substep_.h;
        const SoftImpulse<Real> on_first = a.impulse_at(m.arm_a + (middle + half_gap), on_b * -1, pull);
        const SoftImpulse<Real> on_second = b.impulse_at(m.arm_b + (middle - half_gap), on_b, pull);
        give(0, on_first);
        give(1, on_second);
        if (index_ + 1 < substep_.count) return;
        const Real of_pull = kStrainOfPull * greater(a.shares * on_first.pull, b.shares * on_second.pull);
        progress().strain = greater(strain_of(joint, stretch), of_pull) * square(substep_.full_count);
    }

    [[nodiscard]] CAIRN_KERNEL Real strain_of(const JointGeometry<Real>& joint,
                                              const JointVector<Real>& stretch) const {
        const JointHeader& header = joint.header;
        Real sum = 0;
        CAIRN_UNROLL
        for (int i = 0; i < kCoordinates; ++i) {
            const bool is_beam = header.locked == kEveryCoordinate || header.has_row(i, kMotorRow);
            if ((header.used() >> i & 1) != 0)
                sum += square(i < 3 ? stretch[i] / joint.anchors.strain_size : stretch[i] * (is_beam ? kBeamLever : 1));
        }
        return sqrt(sum);
    }

    // The rows are solved side by side, so they split the mass among them.
    CAIRN_KERNEL void solve_wide(const JointHeader& header) const {
        const Sides bodies = bodies_of(view_.joints, place_.joint, header);
        std::array<Side, kMaxSides> sides;
        for (int s = 0; s < kMaxSides; ++s) sides[s] = side_of(s, bodies[s]);
        const auto pose_of = [&](int body) {
            int s = 0;
            while (bodies[s] != body) ++s;
            return sides[s].pose;
        };
        JointVector<Real>& stretch = state().stretch;
        JointVector<Real> impulses{};
        std::array<Spatial<Real>, kMaxSides> sums{};
        for_each_coordinate(header.used(), [&](int i) {
            const bool is_gear = header.kind == JointKind::Gear;
            const WideRow<Real> row = is_gear ? gear_row(view_, header, view_.gearing[place_.joint], pose_of)
                                              : custom_row(view_.equations[place_.joint][i]);
            Real speed = 0;
            Real mobility = kTiny<Real>;
            for (int s = 0; s < kMaxSides; ++s) {
                speed += dot(row.jacobian[s], velocity_of(s, bodies[s]));
                mobility += Real(count_bits(header.used())) * sides[s].shares *
                            fma(sides[s].inverse.mass, length_squared(row.jacobian[s].linear),
                                length_squared(sides[s].whitened(row.jacobian[s].angular)));
            }
            const Real slack = i > 0 ? 0
                                     : Slack<Real>{state(), is_gear ? header.locked : 0U, 1, substep_.h}(
                                           index_ == 0, {{row.position}}, {{speed}})[0];
            if (mobility <= kTiny<Real>) return;
            impulses[i] = !is_gear          ? solve_custom(i, speed, mobility, stretch[i])
                          : header.locks(i) ? -stretch_to(row.position - slack, stretch[i]) / mobility
                                            : solve_tendon(row.position, speed, mobility, stretch[i]);
            for (int s = 0; s < kMaxSides; ++s) sums[s] = add_scaled(sums[s], row.jacobian[s], impulses[i]);
        });
        progress().strain = sqrt(dot(stretch.spatial(), stretch.spatial())) * square(substep_.full_count);
        const Real share = spend(header, progress().impulse, impulses.spatial());
        for (int s = 0; s < kMaxSides; ++s)
            give(s, {Spatial<Real>{sums[s].linear, sides[s].axes * sides[s].whitened(sums[s].angular)} * share, 0});
    }

    CAIRN_KERNEL Real solve_tendon(Real length, Real speed, Real mobility, Real& stretch) const {
        const DriveOf<Real> drive(view_, place_.joint, kAlongX, substep_);
        DriveProgress<Real>& own = view_.joint_work.drives[place_.joint][kAlongX];
        own.load = {1 / mobility, 0, 0, 0};
        const Real position = length - fma(speed, substep_.h, stretch);
        if (index_ == 0) drive.plan(length - stretch, speed, true);
        drive.begin_substep(index_, position, drive.gentle_push(position, index_));
        return solve_drive(own, speed, 0, mobility, stretch);
    }

    CAIRN_KERNEL Real solve_custom(int row, Real speed, Real mobility, Real& stretch) const {
        CustomEquation<Real>& equation = view_.equations[place_.joint][row];
        DriveProgress<Real>& drive = view_.joint_work.drives[place_.joint][row];
        // The state has the error as of the last substep's start, since its speed is known only now.
        drive.law = custom_law(view_, place_.joint, row, equation.error - stretch, substep_.h);
        advance_error(equation, speed, substep_.h);
        return solve_drive(drive, speed, 0, mobility, stretch);
    }

    const SolveView<Real>& view_;
    SoftJointPlace place_;
    Substep<Real> substep_;
    int index_;
};

/// `item` is its place in AwakeFigures::items.
template <class Real>
CAIRN_KERNEL void solve_soft_joint(const SolveView<Real>& view, int item, Substep<Real> substep, int index) {
    SoftJointWork<Real>& work = view.joint_work.soft_joints[item];
    if (index == 0) {
        const int soft = view.awake_figures.items[item];
        const SoftJointPlace place = view.figures.soft_joints[soft];
        work = {place.joint,
                soft,
                {place.sides[0], place.sides[1]},
                JointAtStart<Real>{view.bodies, view.joints, place.joint}.geometry()};
    }
    const JointHeader header = work.geometry.header;
    if (header.kind != JointKind::Point || header.breakable)
        return SoftJoint<Real>::solve_any(view, item, substep, index);
    SoftJoint<Real>(view, work, substep, index).solve_ball(work.geometry);
}

}  // namespace cairn
