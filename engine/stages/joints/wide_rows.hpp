// The equations of gears and custom joints, which are not those of two frames.
#pragma once

#include "stages/joints/joint_ends.hpp"

namespace cairn {

/// A row on up to four bodies, which are those of bodies_of.
template <class Real>
struct WideRow {
    std::array<Spatial<Real>, kMaxSides> jacobian;
    Real position;  // C
};

/// A gear ties the main coordinates C₁ and C₂ of two other joints, whose rows are J₁ and J₂.
///     C = C₂ − ratio·C₁, from where they stood when the gear was added
///     J = J₂ − ratio·J₁, on both bodies of both joints
/// A tendon is a gear that locks nothing. Its C counts from the joints' own zeros.
/// C is summed from changes, since an angle wraps. So this moves `gearing` on to the poses that pose_of(body) gives.
template <class Real, class PoseOf>
CAIRN_KERNEL WideRow<Real> gear_row(const SolveView<Real>& view, const JointHeader& header, Gearing& gearing,
                                    const PoseOf& pose_of) {
    WideRow<Real> row{};
    for (int side = 0; side < 2; ++side) {
        const auto joint = JointAtStart<Real>{view.bodies, view.joints, gearing.joints[side]}.geometry();
        const JointMeasure<Real> m =
            frames_of(joint, pose_of(joint.header.a), pose_of(joint.header.b)).measure(joint.axes);
        const int main = joint.header.main();
        const double weight = side == 0 ? -gearing.ratio : 1;
        row.jacobian[2 * side] = m.row(main)[0] * Real(weight);
        row.jacobian[2 * side + 1] = m.row(main)[1] * Real(weight);
        double& last = gearing.last_position[side];
        if (last == kNotYetSeen && !header.locks(kAlongX)) {
            const JointHistory history = view.joints.history[gearing.joints[side]];
            const int turns =
                main == kTwist ? revolutions_at(m.position[main], Real(history.twist), history.revolutions) : 0;
            gearing.error = fma(weight, fma(double(turns), 2 * kPi<double>, double(m.position[main])), gearing.error);
        }
        const double change = last == kNotYetSeen ? 0 : double(m.position[main]) - last;
        gearing.error = fma(weight, main == kTwist ? wrap_angle(change) : change, gearing.error);
        last = m.position[main];
    }
    row.position = Real(gearing.error);
    return row;
}

/// The user gives J, which stays fixed in the world's frame, and a speed s.
///     Ċ = J·v − s
/// If the row has an error C too, that is integrated over the substeps.
template <class Real>
CAIRN_KERNEL WideRow<Real> custom_row(const CustomEquation<Real>& equation) {
    return {{equation.a, equation.b, {}, {}}, equation.error};
}

template <class Real>
CAIRN_KERNEL void advance_error(CustomEquation<Real>& equation, Real speed, Real h) {
    if (equation.has_error) equation.error = fma(speed - equation.speed, h, equation.error);
}

/// A custom row is a motor that closes its error, within bounds. They are forces, unless they multiply the impulse that
/// another row last had.
template <class Real>
CAIRN_KERNEL DriveLaw<Real> custom_law(const SolveView<Real>& view, int joint, int k, Real error, Real h) {
    const CustomEquation<Real>& equation = view.equations[joint][k];
    const Real scale =
        equation.friction_row < 0 ? h : abs(view.joint_work.drives[joint][equation.friction_row].result.impulse);
    const bool is_open_gap = equation.lower == 0 && error > 0;
    const Real closing =
        is_open_gap ? -error / h : clamp(-error / h, -Real(kMaxSeparationSpeed), Real(kMaxSeparationSpeed));
    if (equation.speed != 0) view.joint_work.progress[joint].is_driven = 1;
    return {.motor_speed = equation.speed + (equation.has_error ? closing : 0),
            .motor_least = equation.lower * scale,
            .motor_most = equation.upper * scale};
}

}  // namespace cairn
