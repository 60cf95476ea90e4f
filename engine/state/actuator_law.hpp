// From actuators' controls to a joint's spring and force, on the host and on the device.
//
// With u the control, L = g·x the length and x the joint's position, an actuator's force is
//     f = f₀ − k·L − c·L̇,   where f₀ = gain.constant·u + bias.constant, and −k and −c are made likewise.
// The joint gets g·f. Where k or c is not 0, that is a spring, so the solver follows it within the step.
#pragma once

#include <cairn/actuator.hpp>

#include "math/scalar.hpp"

namespace cairn {

/// The numbers of a SceneActuator.
struct ActuatorLaw {
    AffineTerms gain, bias;
    Limits control_range, force_range;

    [[nodiscard]] bool has_feedback() const {
        return gain.length != 0 || gain.speed != 0 || bias.length != 0 || bias.speed != 0;
    }
};

inline ActuatorLaw law_of(const SceneActuator& actuator) {
    return {actuator.gain, actuator.bias, actuator.control_range, actuator.force_range};
}

/// The springs and forces on one joint. The springs sum to at_zero − stiffness·x − damping·ẋ.
class DriveSum {
public:
    CAIRN_KERNEL DriveSum(const Spring& own, double own_force) : own_(own), force_(own_force) {}

    CAIRN_KERNEL void add(const ActuatorLaw& law, double gear, double given_control) {
        const Limits& range = law.force_range;
        const double control = clamp(given_control, law.control_range.lower, law.control_range.upper);
        const double at_zero = law.gain.constant * control + law.bias.constant;
        const double stiffness = -(law.gain.length * control + law.bias.length) * gear * gear;
        const double damping = -(law.gain.speed * control + law.bias.speed) * gear * gear;
        if (stiffness + damping == 0) {
            force_ += gear * clamp(at_zero, range.lower, range.upper);
            return;
        }
        // A spring's limit is the same both ways, so the middle of the range is a constant force.
        const double middle = range.upper == kUnlimited ? 0 : (range.lower + range.upper) / 2;
        force_ += gear * middle;
        at_zero_ += gear * (at_zero - middle);
        stiffness_ += stiffness;
        damping_ += damping;
        max_force_ += abs(gear) * (range.upper - middle);
    }

    [[nodiscard]] CAIRN_KERNEL double force() const { return force_; }
    [[nodiscard]] CAIRN_KERNEL bool adds_spring() const { return stiffness_ + damping_ != 0; }

    /// The joint's own, with the actuators' added.
    [[nodiscard]] CAIRN_KERNEL Spring spring() const {
        if (!adds_spring()) return own_;
        const double at_zero = at_zero_ + own_.stiffness * own_.target + own_.damping * own_.speed;
        const double stiffness = stiffness_ + own_.stiffness;
        const double damping = damping_ + own_.damping;
        return {stiffness, damping, stiffness > 0 ? at_zero / stiffness : 0, stiffness > 0 ? 0 : at_zero / damping,
                max_force_ + (own_.max_force == kUnlimited ? 0 : own_.max_force)};
    }

private:
    Spring own_;
    double force_;
    double at_zero_ = 0, stiffness_ = 0, damping_ = 0, max_force_ = 0;
};

}  // namespace cairn
