// The drive of one free coordinate: a spring, a motor and two limits, each of which is a row if it is set. With x the
// coordinate's position, J its Jacobian (see joint_frames.hpp), and h the substep:
//
//     lower limit   C = x − lower    Ċ = J·v             the row is J     C ≥ 0, λ ≥ 0, and one of them is 0
//     upper limit   C = upper − x    Ċ = −J·v            the row is −J    likewise
//     motor         no C             Ċ = J·v − speed     the row is J     |λ| ≤ h·force
//     servo         C = x − target   Ċ = J·v             the row is J     |λ| ≤ h·force; see as_motor
//     spring        C = x − target   Ċ = J·v − speed     the row is J     λ = −h·(k·C + c·Ċ); see as_spring
#pragma once

#include "lcp/adcfm_b.hpp"
#include "state/views.hpp"

namespace cairn {

/// One sweep's work on a drive.
template <class Real, class BlockAccess, class T = typename BlockAccess::Value>
class DriveStep {
public:
    T sag = 0;     // how far a servo gives under its load
    T driven = 0;  // 1 if the drive is taking the joint somewhere

    CAIRN_KERNEL void load(const SolveView<Real>& view, const BlockAccess& access, const JointHeader& header,
                           int coordinate) {
        kinds_ = header.drive_rows_of(coordinate);
        first_row_ = header.row_of(coordinate, 0);
        const auto part = [&](int kind, Real Drive<Real>::*member) CAIRN_INLINED {
            if (!has(kind)) return T(0);
            return access.value_of(
                [&](int i) { return view.joints.drives[view.problem.graph.item_of[i]][coordinate].*member; });
        };
        using D = Drive<Real>;
        drive_ = {part(has(kMotorRow) ? kMotorRow : kLowerRow, &D::lower),
                  part(has(kMotorRow) ? kMotorRow : kUpperRow, &D::upper),
                  part(kMotorRow, &D::goal),
                  part(kMotorRow, &D::motor_force),
                  part(kMotorRow, &D::is_servo),
                  part(kSpringRow, &D::stiffness),
                  part(kSpringRow, &D::damping),
                  part(kSpringRow, &D::target),
                  part(kSpringRow, &D::speed),
                  part(kSpringRow, &D::spring_force)};
        CAIRN_UNROLL
        for (int kind = 0; kind < kDriveRows; ++kind) lambda_[kind] = has(kind) ? access.lambda(row_of(kind)) : T(0);
    }

    /// Returns the new net impulse.
    CAIRN_KERNEL T solve(const BlockAccess& access, const SweepSettings<Real>& settings, const Row<T>& axis, T position,
                         BodyPair<T>& pair) {
        const T h = settings.substep;
        const auto solve_row = [&](int kind, Row<T> row, T lower, T upper) CAIRN_INLINED {
            row.lambda = lambda_[kind];
            pair.apply_impulse(row, clamp(unclamped(row, row.speed(pair.a, pair.b)), lower, upper));
            access.set_lambda(row_of(kind), lambda_[kind] = row.lambda);
        };
        const auto solve_limit = [&](int kind, Row<T> row, T gap) CAIRN_INLINED {
            row.gap = gap;
            ComputeAdcfmB<T>{pair.mobility, 1}(row, 0, settings.joint.compliance);
            settings.template joint_bias<T>()(row, true);
            solve_row(kind, row, 0, kInfinity<Real>);
        };
        if (has(kSpringRow)) {
            driven = select(drive_.speed == T(0), driven, T(1));
            // The relaxing sweep takes out the push of a constraint, but a real spring's force must stay.
            const T most = drive_.spring_force * h;
            if (settings.soft) solve_row(kSpringRow, as_spring(axis, position, h, pair.mobility), -most, most);
        }
        if (has(kMotorRow)) {
            const T most = drive_.motor_force * h;
            solve_row(kMotorRow, as_motor(axis, position, settings, pair.mobility), -most, most);
        }
        if (has(kLowerRow)) solve_limit(kLowerRow, axis, position - drive_.lower);
        if (has(kUpperRow)) solve_limit(kUpperRow, axis.reversed(), drive_.upper - position);
        return (lambda_[kSpringRow] + lambda_[kMotorRow]) + (lambda_[kLowerRow] - lambda_[kUpperRow]);
    }

    /// How far a position is past the upper limit, which must exist.
    [[nodiscard]] CAIRN_KERNEL T excess(T position) const { return greater(position - drive_.upper, T(0)); }

private:
    // A servo's speed is kServoRate times its error, and it plans to brake with the share kServoBraking of its force.
    // It knows only the inertia of its own two bodies, so at a higher rate the base of a long arm would overshoot again
    // and again.
    static constexpr Real kServoRate = 10;
    static constexpr Real kServoBraking = Real(0.5);
    // Up to this many metres or radians of its error are closed as a locked row's gap is, which keeps a chain of servos
    // from ringing. It closes the rest at the speed of servo_speed.
    static constexpr Real kServoStiffRange = Real(0.02);
    static constexpr Real kOnTarget = Real(1e-3);

    [[nodiscard]] CAIRN_KERNEL bool has(int kind) const { return (kinds_ >> kind & 1) != 0; }
    [[nodiscard]] CAIRN_KERNEL int row_of(int kind) const {
        return first_row_ + count_bits(kinds_ & ((1U << kind) - 1));
    }

    // A servo is solved as a motor whose speed is proportional to its error e. The speed is capped at √(2·a·e), from
    // which a deceleration a stops it on target.
    [[nodiscard]] CAIRN_KERNEL T servo_speed(T error, T most_acceleration, Real h) const {
        const T speed = lesser(abs(error) * lesser(kServoRate, Real(0.25) / h),
                               sqrt(2 * kServoBraking * most_acceleration * abs(error)));
        return select(error < T(0), -speed, speed);
    }

    CAIRN_KERNEL Row<T> as_motor(Row<T> row, T position, const SweepSettings<Real>& settings,
                                 const Mobility<T>& mobility) {
        const auto is_servo = drive_.is_servo > T(0);
        const T k = mobility.product(row, row);
        const T compliance = select(is_servo, T(settings.joint.compliance), T(0));
        const T error = drive_.goal - position;
        row.gap = select(is_servo, -clamp(error, T(-kServoStiffRange), T(kServoStiffRange)), T(0));
        row.rhs +=
            select(is_servo, servo_speed(error + row.gap, drive_.motor_force * k, settings.substep), drive_.goal);

        const T own_sag = abs(lambda_[kMotorRow]) * k * compliance / settings.joint.rate;
        const T to_go =
            abs(clamp(drive_.goal, drive_.lower, drive_.upper) - position) - fma(T(2), own_sag, T(kOnTarget));
        sag = own_sag;
        driven = select(select(is_servo, to_go, abs(drive_.goal)) > T(0), T(1), driven);

        ComputeAdcfmB<T>{mobility, 1}(row, 0, compliance);
        settings.template joint_bias<T>()(row, false);
        return row;
    }

    // λ = −h·k·(C + θ·h·J·v) − h·c·Ċ, at the new velocity v, where k is the stiffness and c the damping. (The variable
    // `k` below is the row's K.) With θ = 0 this is symplectic Euler and loses no energy, and with θ = 1 it is backward
    // Euler and is stable however stiff. So θ is (h·ω)², up to 1, where ω² = k·K.
    [[nodiscard]] CAIRN_KERNEL Row<T> as_spring(Row<T> row, T position, T h, const Mobility<T>& mobility) const {
        const T k = mobility.product(row, row);
        const T theta = lesser(square(h) * drive_.stiffness * k, T(1));
        const T drag = h * fma(theta * h, drive_.stiffness, drive_.damping);
        row.adcfm = 1 / fma(drag, k, T(1));
        row.ad = drag * row.adcfm;
        row.rhs = fma(row.ad, row.rhs,
                      h * fma(drive_.stiffness, drive_.target - position, drive_.damping * drive_.speed) * row.adcfm);
        return row;
    }

    unsigned kinds_ = 0;
    int first_row_ = 0;
    Drive<T> drive_{};
    std::array<T, kDriveRows> lambda_{};
};

}  // namespace cairn
