// One vehicle's forces, from its wheels' casts. They hold through the step, so each spring is taken where the present
// velocities will have brought it by the end, and none is stiffer than the chassis can follow in that time.
#pragma once

#include "stages/vehicles/drivetrain.hpp"
#include "stages/vehicles/tyre.hpp"

namespace cairn {

template <class Real>
class DriveVehicle {
public:
    CAIRN_KERNEL DriveVehicle(const Chassis<Real>& chassis, VehicleMotion<Real>& next)
        : chassis_(chassis),
          view_(chassis.view),
          spec_(chassis.spec),
          next_(next),
          mass_(view_.bodies.mass(chassis.body)),
          velocity_(unpack(view_.motion.velocity[chassis.body])),
          dt_(view_.time_step()) {}

    CAIRN_KERNEL void operator()() {
        next_ = {};
        next_.has_started = 1;
        const Vector3<Real> forward = rotate(chassis_.frame.rotation, unit_axis<Real>(0));
        Real speed = dot(velocity_.linear, forward);
        const Vector3<Real> drag = velocity_.linear * (-spec_.air_drag * length(velocity_.linear));
        const Real most_drag = length(velocity_.linear) / (dt_ * mass_.inverse.mass);
        next_.on_chassis.linear = add_scaled(drag * lesser(most_drag / (length(drag) + kTiny<Real>), Real(1)),
                                             chassis_.up, -spec_.downforce * square(speed));
        for (int k = 0; k < spec_.wheel_count; ++k) {
            meet_ground(k);
            if (touches(k)) speed = dot(touches_[k].velocity, forward);
        }
        const Powertrain<Real> powertrain(chassis_, speed);
        for (int k = 0; k < spec_.wheel_count; ++k) {
            if (!touches(k)) continue;
            touches_[k].load = suspension_load(k);
            touches_[k].mobility = greater(mobility(k, 0, {0, 2}), mobility(k, 1, {0, 2}));
        }
        const Real share = powertrain.share_left([&](int k, Real torque) { return spin_under(k, torque); });
        for (int k = 0; k < spec_.wheel_count; ++k) roll(k, spin_under(k, share * powertrain.torque(k)));
        powertrain.write(next_);
    }

private:
    static constexpr Real kDefaultFrequency = Real(1.5 * 2 * kPi<double>);
    static constexpr Real kFastestDamper = 3;  // m/s, past which its valve opens
    // A bump stop that has been passed gives back the first share of that in a step, at up to this speed. It learns a
    // steady load at the second.
    static constexpr Real kStopRecovery = Real(0.2), kStopLearning = Real(0.02), kFastestRecovery = 1;
    // In m/s². The chassis's own contacts take a harder landing, and a force that lasted past that would throw it back.
    static constexpr Real kHardestStop = 100;
    static constexpr Real kAirSlowing = 2;  // rad/s², of a wheel that is off the ground

    struct Touch {
        std::array<Vector3<Real>, 2> tangents;  // forwards, and to the left
        std::array<Spatial<Real>, 3> rows;      // whitened: along those, and of the suspension
        Vector3<Real> velocity;                 // of the chassis there, against the ground
        Real closing;                           // how fast the suspension is being compressed
        Real load, mobility;                    // as Tread takes it
    };

    [[nodiscard]] CAIRN_KERNEL const WheelCast<Real>& cast(int k) const {
        return view_.scratch.casts[kMaxWheels * chassis_.joint + k];
    }

    [[nodiscard]] CAIRN_KERNEL bool touches(int k) const { return cast(k).ground >= 0; }

    [[nodiscard]] CAIRN_KERNEL Vector3<Real> velocity_of_ground(int ground, const Vector3<Real>& arm) const {
        const Spatial<Real> velocity = unpack(view_.motion.velocity[ground]);
        const Vector3<Real> of_surface = view_.bodies.surface_velocity[ground].xyz();
        return velocity.linear + cross(velocity.angular, chassis_.offset_from(ground) + arm) +
               rotate(view_.bodies.placement[ground].rotation, of_surface);
    }

    CAIRN_KERNEL void meet_ground(int k) {
        WheelMotion<Real>& wheel = next_.wheels[k];
        Touch& touch = touches_[k] = {};
        wheel.steer = chassis_.steer_of(k);
        // A wheel in the air has rows too, or its neighbours' springs would change as it lands.
        const Vector3<Real> normal = touches(k) ? cast(k).normal : chassis_.up;
        const Vector3<Real> arm = chassis_.centre_of(k, cast(k).compression) + chassis_.spoke_of(k, normal);
        touch.tangents[1] = normalised(cross(normal, rotate(chassis_.axes_of(k), unit_axis<Real>(0))));
        touch.tangents[0] = cross(touch.tangents[1], normal);
        const Real cosine = dot(normal, chassis_.up);
        for (int row = 0; row < 3; ++row) {
            const Vector3<Real> along = row < 2 ? touch.tangents[row] : normal * (1 / cosine);
            touch.rows[row] = {along * sqrt(mass_.inverse.mass), mass_.whitening() * cross(arm, along)};
        }
        if (!touches(k)) return;

        wheel.ground = cast(k).ground - chassis_.body;
        wheel.material = cast(k).material;
        wheel.found = cast(k).compression;
        wheel.arm = arm;
        wheel.normal = normal;
        touch.velocity =
            velocity_.linear + cross(velocity_.angular, wheel.arm) - velocity_of_ground(cast(k).ground, wheel.arm);
        // A steep normal may be that of a kerb's edge, past which the ground rises no more. So the plane is believed
        // only as far as an edge would lift the wheel, or as the ground did in the last step.
        const Real rise = fma(spec_.wheels[k].radius, 1 - cosine, abs(wheel.found - chassis_.last.wheels[k].found));
        const Real fastest = greater(abs(dot(touch.velocity, chassis_.up)), rise / dt_);
        touch.closing = clamp(-dot(touch.velocity, normal) / cosine, -fastest, fastest);
        wheel.compression = greater(fma(touch.closing, dt_, wheel.found), Real(0));
    }

    // The most acceleration along one row, for a unit of force along each of some rows of every wheel.
    [[nodiscard]] CAIRN_KERNEL Real mobility(int k, int row, Range others) const {
        Real sum = 0;
        for (int other = 0; other < spec_.wheel_count; ++other) {
            for (int each = others.begin; each < others.end; ++each)
                sum += abs(dot(touches_[k].rows[row], touches_[other].rows[each]));
        }
        return sum;
    }

    // The force along the ground's normal.
    [[nodiscard]] CAIRN_KERNEL Real suspension_load(int k) const {
        const WheelSpec<Real>& w = spec_.wheels[k];
        WheelMotion<Real>& wheel = next_.wheels[k];
        const Real share = 1 / (mass_.inverse.mass * Real(spec_.wheel_count));
        const Real stiffness = w.stiffness < 0 ? share * square(kDefaultFrequency) : w.stiffness;
        const Real stopping_mass = 1 / mobility(k, 2, {2, 3});
        const Real of_springs = fma(Real(2), w.bar_stiffness, stiffness) * square(dt_);
        const Real softening = lesser(kStableSpringShare<Real> * stopping_mass / (of_springs + kTiny<Real>), Real(1));
        const Real damping = lesser(w.damping < 0 ? sqrt(stiffness * share) : w.damping,
                                    (kStableShare<Real> * stopping_mass - softening * of_springs) / dt_);

        const Real closing = touches_[k].closing;
        const Real of_bar = w.bar_stiffness * (wheel.compression - next_.wheels[w.opposite].compression);
        const Real spring = softening * fma(stiffness, wheel.compression, of_bar);
        const Real damper = damping * clamp(closing, -kFastestDamper, kFastestDamper);
        const Real gap = w.travel - wheel.found;
        const Real allowed = gap > 0 ? gap / dt_ : greater(kStopRecovery * gap / dt_, -kFastestRecovery);
        wheel.stop_load =
            greater(fma(-kStopLearning * gap, stopping_mass / square(dt_), chassis_.last.wheels[k].stop_load), Real(0));
        const Real stop = lesser(fma(closing - allowed, stopping_mass / dt_, wheel.stop_load),
                                 greater(kHardestStop * share, wheel.stop_load));
        wheel.least_mass = stop > damper ? stopping_mass : fma(softening, of_springs, damping * dt_);
        return greater(spring + (stop > 0 ? greater(stop, damper) : damper), Real(0)) / dot(wheel.normal, chassis_.up);
    }

    [[nodiscard]] CAIRN_KERNEL Tread<Real> tread_of(int k) const {
        const Touch& touch = touches_[k];
        return {spec_.wheels[k],
                chassis_.last.wheels[k],
                cast(k).static_friction * touch.load,
                cast(k).friction * touch.load,
                {dot(touch.velocity, touch.tangents[0]), dot(touch.velocity, touch.tangents[1])},
                touch.mobility,
                dt_};
    }

    // A wheel is light beside its tyre's stiffness, so its spin is found by backward Euler:
    //     I·(ω − ω₀)/dt = torque − r·F(ω) − brakes(ω)
    // The right side never rises with ω. It jumps at 0 and where the anti-lock brakes let go, so those
    // are tried first.
    [[nodiscard]] CAIRN_OUTLINED Real spin_under(int k, Real torque) const {
        const WheelSpec<Real>& w = spec_.wheels[k];
        const Real last_spin = chassis_.spin_of(k);
        const Real load = touches_[k].load;
        const Tread<Real> tread = tread_of(k);
        const Real brake = w.brake_torque * Real(chassis_.controls.brake);
        const Real let_go = spec_.anti_lock != 0 && load > 0 ? tread.spin_at_peak() : 0;
        const Real resistance =
            load > 0 ? load * fma(w.rolling_resistance, w.radius, cast(k).rolling_resistance) : w.inertia * kAirSlowing;
        const Real holding = fma(w.handbrake_torque, Real(chassis_.controls.handbrake), resistance);
        const auto unbraked = [&](Real spin) {
            return fma(w.inertia / dt_, spin - last_spin, w.radius * tread.force(spin)[0]) - torque;
        };
        // From here on, speeds and torques count in the sense in which it will turn.
        const Real at_rest = unbraked(0);
        const Real sense = at_rest < 0 ? 1 : -1;
        const Real most = fma(w.radius, tread.most_force(), abs(torque));
        Real braking = holding + (sense * let_go > 0 ? 0 : brake);
        const auto excess = [&](Real speed) { return fma(sense, unbraked(sense * speed), braking); };
        Sample<Real> low{0, braking - abs(at_rest)};
        if (low.value >= 0) return 0;
        Real highest = fma(most, dt_ / w.inertia, abs(last_spin));
        if (brake > 0 && sense * let_go > 0) {
            const Sample<Real> letting_go{abs(let_go), excess(abs(let_go))};
            if (letting_go.value < 0) {
                braking += brake;
                low = {letting_go.x, letting_go.value + brake};
                if (low.value >= 0) return let_go;
            } else {
                highest = letting_go.x;
            }
        }
        return sense * root_between(low, {highest, excess(highest)}, Real(1e-5) * most, excess);
    }

    CAIRN_KERNEL void roll(int k, Real spin) {
        const WheelSpec<Real>& w = spec_.wheels[k];
        const WheelMotion<Real>& last = chassis_.last.wheels[k];
        const Touch& touch = touches_[k];
        WheelMotion<Real>& wheel = next_.wheels[k];
        wheel.spin = spin;
        wheel.angle = wrap_angle(fma(wheel.spin, dt_, last.angle));

        // The chassis gives the wheel its angular momentum, about the axle that points left.
        const Vector3<Real> right = rotate(chassis_.axes_of(k), unit_axis<Real>(2));
        next_.on_chassis.angular =
            add_scaled(next_.on_chassis.angular, right, w.inertia * (wheel.spin - chassis_.spin_of(k)) / dt_);
        if (touch.load == 0) return;
        const Tread<Real> tread = tread_of(k);
        const std::array<Real, 2> force = tread.force(wheel.spin);
        wheel.deflection = tread.deflection(wheel.spin);
        wheel.slip = tread.slip(wheel.spin);
        wheel.least_mass = greater(wheel.least_mass, tread.least_mass());
        wheel.force =
            add_scaled(add_scaled(wheel.normal * touch.load, touch.tangents[0], force[0]), touch.tangents[1], force[1]);
        next_.on_chassis = next_.on_chassis + Spatial<Real>{wheel.force, cross(wheel.arm, wheel.force)};
    }

    const Chassis<Real>& chassis_;
    const VehicleView<Real>& view_;
    const VehicleSpec<Real>& spec_;
    VehicleMotion<Real>& next_;
    BodyMass<Real> mass_;
    Spatial<Real> velocity_;
    Real dt_;
    std::array<Touch, kMaxWheels> touches_{};
};

}  // namespace cairn
