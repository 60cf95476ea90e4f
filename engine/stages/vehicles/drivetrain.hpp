// The engine, the gearbox and the differentials, through a step. The engine turns with the mean of the driven wheels.
#pragma once

#include "stages/vehicles/chassis.hpp"
#include "stages/vehicles/root.hpp"

namespace cairn {

template <class Real>
class Powertrain {
public:
    /// `speed` is the vehicle's, forwards over its ground.
    CAIRN_KERNEL Powertrain(const Chassis<Real>& chassis, Real speed)
        : chassis_(chassis),
          spec_(chassis.spec),
          throttle_(abs(Real(chassis.controls.throttle))),
          is_reverse_(chassis.controls.throttle == 0 ? chassis.last.is_reverse != 0 : chassis.controls.throttle < 0) {
        Real rolling = 0;
        for (int k = 0; k < spec_.wheel_count; ++k) {
            const WheelSpec<Real>& wheel = spec_.wheels[k];
            mean_spin_ = fma(wheel.drive, chassis.spin_of(k), mean_spin_);
            rolling = fma(wheel.drive, speed / wheel.radius, rolling);
            if (wheel.drive > 0) fastest_ = greater(fastest_, abs(chassis.spin_of(k)));
        }
        gear_ = is_reverse_                 ? 0
                : chassis.controls.gear > 0 ? lesser(chassis.controls.gear, spec_.gear_count) - 1
                                            : shifted(chassis.last.gear, rolling);
        ratio_ = is_reverse_ ? -spec_.reverse_gear : spec_.gears[gear_];
        for (int k = 0; k < spec_.wheel_count; ++k) weights_ += weight_of(k);
    }

    /// The share of its torque that the rev limiter leaves the engine. spin_of(wheel, torque) is what a torque would
    /// bring a wheel to. A free wheel could pass the limit many times over in a step, so this is implicit.
    template <class SpinOf>
    [[nodiscard]] CAIRN_KERNEL Real share_left(const SpinOf& spin_of) const {
        const auto excess = [&](Real share) {
            Real spin = 0;
            for (int k = 0; k < spec_.wheel_count; ++k) {
                if (spec_.wheels[k].drive > 0) spin = fma(spec_.wheels[k].drive, spin_of(k, share * torque(k)), spin);
            }
            return share - (1 - ratio_ * spin / spec_.max_speed) / kLimiterShare;
        };
        if (throttle_ == 0) return 0;
        const Sample<Real> all{1, excess(1)};
        if (all.value <= 0) return 1;
        const Sample<Real> none{0, excess(0)};
        return none.value >= 0 ? 0 : root_between(none, all, Real(1e-3), excess);
    }

    /// On a wheel, before the limiter.
    [[nodiscard]] CAIRN_KERNEL Real torque(int wheel) const {
        const Real of_engine = lesser(spec_.max_torque, spec_.max_power / greater(ratio_ * mean_spin_, Real(1e-6)));
        return weights_ > 0 ? throttle_ * ratio_ * of_engine * weight_of(wheel) / weights_ : 0;
    }

    /// Once the wheels have their spins.
    CAIRN_KERNEL void write(VehicleMotion<Real>& next) const {
        Real spin = 0;
        for (int k = 0; k < spec_.wheel_count; ++k) spin = fma(spec_.wheels[k].drive, next.wheels[k].spin, spin);
        next.engine_speed = greater(ratio_ * spin, Real(0));
        next.gear = gear_;
        next.is_reverse = is_reverse_;
    }

private:
    // Shares of the engine's greatest speed. It shifts down once the lower gear would turn it no faster than the third.
    static constexpr Real kLimiterShare = Real(0.05);
    static constexpr Real kShiftsUp = Real(0.85), kShiftsDown = Real(0.7);
    // A differential has its whole bias once a wheel lags the fastest by this share of that, and this many rad/s.
    static constexpr Real kLagShare = Real(0.3), kLeastLag = 5;

    // It goes by the ground's speed, so that wheelspin does not shift it.
    [[nodiscard]] CAIRN_KERNEL int shifted(int gear, Real rolling) const {
        const Real share = rolling / spec_.max_speed;
        while (gear + 1 < spec_.gear_count && share * spec_.gears[gear] > kShiftsUp) ++gear;
        while (gear > 0 && share * spec_.gears[gear - 1] < kShiftsDown) --gear;
        return gear;
    }

    [[nodiscard]] CAIRN_KERNEL Real weight_of(int wheel) const {
        const Real lag = (fastest_ - abs(chassis_.spin_of(wheel))) / fma(kLagShare, fastest_, kLeastLag);
        return spec_.wheels[wheel].drive * fma(spec_.torque_bias - 1, clamp(lag, Real(0), Real(1)), Real(1));
    }

    const Chassis<Real>& chassis_;
    const VehicleSpec<Real>& spec_;
    Real throttle_;
    bool is_reverse_;
    int gear_ = 0;
    Real ratio_ = 0, mean_spin_ = 0, fastest_ = 0, weights_ = 0;
};

}  // namespace cairn
