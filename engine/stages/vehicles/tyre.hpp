// A tyre is a brush. Its tread has a deflection z, which the slip velocity w builds up and rolling carries away:
//
//     ż = w / (σ·p) − z·|v| / σ,    |z| ≤ 1
//     F = μ·N·(2 − |z|)·z
//
// p is the slip at the peak, each way, σ is the relaxation length, and v is the speed along the ground. In steady
// rolling z = w / (|v|·p), which makes F the slip curve. At a standstill the tread is a spring, so nothing creeps.
#pragma once

#include "state/vehicles.hpp"

namespace cairn {

/// The share of what would just stop the chassis in a step, that a wheel's spring and damper may give together.
template <class Real>
inline constexpr Real kStableShare = Real(0.9);
/// The same for its spring alone.
template <class Real>
inline constexpr Real kStableSpringShare = Real(0.6);

template <class Real>
class Tread {
public:
    using Pair = std::array<Real, 2>;  // forwards, and to the left

    /// `grip` is μ·N with the static μ, and `sliding_grip` with the other. `velocity` is the chassis's over the ground,
    /// and `mobility` bounds the acceleration there for a unit of force at every wheel.
    CAIRN_KERNEL Tread(const WheelSpec<Real>& spec, const WheelMotion<Real>& last, Real grip, Real sliding_grip,
                       const Pair& velocity, Real mobility, Real dt)
        : spec_(spec), last_(last.deflection), velocity_(velocity) {
        const Real per_length = 2 * grip / lesser(spec.peak_slip, spec.peak_tangent);
        // A spring that is too stiff for the step is made longer, which leaves the slip curve as it is.
        const Real length = greater(spec.radius, per_length * mobility * square(dt) / kStableSpringShare<Real>);
        const Real stiffness = per_length / length;
        per_speed_ = dt / length;
        kept_ = 1 / fma(abs(velocity[0]), per_speed_, Real(1));
        damping_ = kept_ * lesser(2 * kDampingRatio / sqrt(stiffness * mobility + kTiny<Real>), kLongestLead) / dt;
        least_mass_ = stiffness * square(dt) * (1 + damping_);
        const Real slip = size_of({last.slip[0] / spec.peak_slip, last.slip[1] / spec.peak_tangent});
        const Real past_peak = clamp((slip - 1) / 2, Real(0), Real(1));
        grip_ = fma(fma(spec.sliding, sliding_grip, -grip), square(past_peak) * (3 - 2 * past_peak), grip);
    }

    /// At the end of the step, if the wheel has this spin through it.
    [[nodiscard]] CAIRN_KERNEL Pair deflection(Real spin) const {
        const Pair w = slip_velocity(spin);
        return within_one({fma(w[0] / spec_.peak_slip, per_speed_, last_[0]) * kept_,
                           fma(w[1] / spec_.peak_tangent, per_speed_, last_[1]) * kept_});
    }

    [[nodiscard]] CAIRN_KERNEL Pair force(Real spin) const {
        const Pair z = deflection(spin);
        const Real slope = 2 - size_of(z);
        const Pair share = within_one(
            {fma(2 * damping_, z[0] - last_[0], slope * z[0]), fma(2 * damping_, z[1] - last_[1], slope * z[1])});
        return {grip_ * share[0], grip_ * share[1]};
    }

    [[nodiscard]] CAIRN_KERNEL Pair slip(Real spin) const {
        const Pair w = slip_velocity(spin);
        const Real speed = greater(abs(velocity_[0]), kWalkingSpeed);
        return {w[0] / speed, w[1] / speed};
    }

    /// The spin at which it brakes hardest. At a walking speed, that is none.
    [[nodiscard]] CAIRN_KERNEL Real spin_at_peak() const {
        return abs(velocity_[0]) > kWalkingSpeed ? velocity_[0] * (1 - spec_.peak_slip) / spec_.radius : 0;
    }

    [[nodiscard]] CAIRN_KERNEL Real most_force() const { return grip_; }
    /// The impulse by which its force falls, for a unit of speed.
    [[nodiscard]] CAIRN_KERNEL Real least_mass() const { return least_mass_; }

private:
    static constexpr Real kDampingRatio = Real(0.25);
    static constexpr Real kLongestLead = Real(0.05);  // seconds, of the damper
    static constexpr Real kWalkingSpeed = 1;

    CAIRN_KERNEL static Real size_of(const Pair& p) { return sqrt(fma(p[0], p[0], square(p[1]))); }

    CAIRN_KERNEL static Pair within_one(const Pair& p) {
        const Real scale = 1 / greater(size_of(p), Real(1));
        return {p[0] * scale, p[1] * scale};
    }

    [[nodiscard]] CAIRN_KERNEL Pair slip_velocity(Real spin) const {
        return {fma(spin, spec_.radius, -velocity_[0]), -velocity_[1]};
    }

    const WheelSpec<Real>& spec_;
    Pair last_, velocity_;
    Real per_speed_, kept_, damping_, grip_, least_mass_;
};

}  // namespace cairn
