#pragma once

#include "joints/joint_site.hpp"

namespace cairn {

/// The rows of a joint's springs, motors and limits. They follow its locked rows, coordinate by coordinate.
template <class Real>
struct DriveRows {
    const JointSite<Real>& site;

    /// Calls visit(kind, k) for each row k of a coordinate.
    template <class Visit>
    CAIRN_KERNEL void for_each(int coordinate, const Visit& visit) const {
        int k = site.block.leading + count_bits(site.header.drive_rows & ((1U << kDriveRows * coordinate) - 1));
        for (unsigned left = site.header.rows_of(coordinate); left != 0; left &= left - 1) visit(lowest_bit(left), k++);
    }

    [[nodiscard]] CAIRN_KERNEL Real net_impulse(int coordinate) const {
        Real net = 0;
        for_each(coordinate, [&](int kind, int k) { net += kind == kUpperRow ? -site.lambda(k) : site.lambda(k); });
        return net;
    }

    struct Effort {
        bool is_driven;  // the drive is taking the joint somewhere
        Real sag;        // how far a servo gives under its load
    };

    /// Each row keeps its impulse.
    CAIRN_KERNEL Effort make(int coordinate, const Row<Real>& axis, Real position) const {
        const Drive<Real> drive = site.view.joints.drives[site.joint][coordinate];
        const Real h = site.substep.h;
        bool is_driven = false;
        Real sag = 0;
        for_each(coordinate, [&](int kind, int k) {
            Row<Real> row = kind == kUpperRow ? axis.reversed() : axis;
            row.lambda = site.lambda(k);
            row.gap = kind == kLowerRow ? position - drive.lower : kind == kUpperRow ? drive.upper - position : 0;
            RowBounds<Real>& bounds = site.view.problem.rows.bounds[site.block.row(k)];
            if (kind == kSpringRow) {
                bounds = {-drive.spring_force * h, drive.spring_force * h, -1, 1};
                is_driven |= drive.speed != 0;
                return site.view.problem.rows.store(site.block.row(k), as_spring(row, drive, position));
            }
            bounds = {0, kInfinity<Real>, -1};
            if (kind == kMotorRow) {
                const Real mobility = site.mobility.product(row, row);
                const Softness<Real> softness = site.substep.joint();
                if (drive.is_servo != 0) sag = abs(row.lambda) * mobility * softness.compliance / softness.rate;
                const Real error = drive.goal - position;
                if (drive.is_servo != 0) row.gap = -clamp(error, -kServoGrip, kServoGrip);
                row.rhs +=
                    drive.is_servo != 0 ? servo_speed(error + row.gap, drive.motor_force * mobility) : drive.goal;
                bounds = {-drive.motor_force * h, drive.motor_force * h, -1};
                is_driven |= drive.is_servo != 0 ? abs(clamp(drive.goal, drive.lower, drive.upper) - position) >
                                                       fma(Real(2), sag, kOnTarget)
                                                 : drive.goal != 0;
            }
            site.store(k, row, kind != kMotorRow || drive.is_servo != 0);
        });
        return {is_driven, sag};
    }

private:
    // A servo closes its error at this rate a second, and plans to brake with this share of its force. It knows only
    // the inertia of its own two bodies, so at a higher rate the base of a long arm would overshoot again and again.
    static constexpr Real kServoRate = 10;
    static constexpr Real kServoBraking = Real(0.5);
    // This much of its error is closed as a locked row's is, which keeps a chain of servos from ringing.
    static constexpr Real kServoGrip = Real(0.02);
    static constexpr Real kOnTarget = Real(1e-3);

    // A servo is a speed motor that is steered by its error, and is never faster than it could stop from.
    [[nodiscard]] CAIRN_KERNEL Real servo_speed(Real error, Real most_acceleration) const {
        const Real speed = lesser(abs(error) * lesser(kServoRate, Real(0.25) / site.substep.h),
                                  sqrt(2 * kServoBraking * most_acceleration * abs(error)));
        return error < 0 ? -speed : speed;
    }

    // λ = −h·k·(x + θ·h·v) − h·c·v. With θ = 0 a spring loses no energy, and with θ = 1 it is stable however stiff. So
    // θ is (hω)², up to 1.
    [[nodiscard]] CAIRN_KERNEL Row<Real> as_spring(Row<Real> row, const Drive<Real>& drive, Real position) const {
        const Real h = site.substep.h;
        const Real k = site.mobility.product(row, row);
        const Real theta = lesser(square(h) * drive.stiffness * k, Real(1));
        const Real drag = h * fma(theta * h, drive.stiffness, drive.damping);
        row.adcfm = 1 / fma(drag, k, Real(1));
        row.ad = drag * row.adcfm;
        row.rhs = fma(row.ad, row.rhs,
                      h * fma(drive.stiffness, drive.target - position, drive.damping * drive.speed) * row.adcfm);
        return row;
    }
};

}  // namespace cairn
