#include <algorithm>
#include <cairn/actuators.hpp>
#include <cairn/messages.hpp>
#include <cmath>
#include <map>

#include "api/transaction.hpp"
#include "checks/checks.hpp"
#include "state/actuator_law.hpp"

namespace cairn {
namespace {

constexpr double kMostGain = 1e15;

void check_range(const std::string& field, const Limits& range) {
    check::within(field + ".lower", range.lower, -kUnlimited, kMostGain);
    check::within(field + ".upper", range.upper, std::max(range.lower, -kMostGain), kUnlimited);
}

/// The term of a gain and a bias must not be positive for any control, or the spring would push away from its target.
void check_restoring(const std::string& term, double gain, double bias, const Limits& controls) {
    if (bias + (gain == 0 ? 0 : gain * (gain > 0 ? controls.upper : controls.lower)) <= 0) return;
    check::refuse("bias." + term, "with gain." + term +
                                      " times the control, it must not be above 0 for any control in "
                                      "control_range, as a spring's stiffness and damping can't be negative");
}

void check_actuator(const SceneActuator& actuator) {
    const auto& [name, joints, gain, bias, control_range, force_range, control] = actuator;
    for (const double term : {gain.constant, gain.length, gain.speed})
        check::within("gain", term, -kMostGain, kMostGain);
    for (const double term : {bias.constant, bias.length, bias.speed})
        check::within("bias", term, -kMostGain, kMostGain);
    for (const Transmission& each : joints) check::within("gear", each.gear, -check::kLargest, check::kLargest);
    check_range("control_range", control_range);
    check_range("force_range", force_range);
    check::within("control", control, -kMostGain, kMostGain);
    if (!law_of(actuator).has_feedback()) return;
    check_restoring("length", gain.length, bias.length, control_range);
    check_restoring("speed", gain.speed, bias.speed, control_range);
    if (joints.size() > 1)
        check::refuse("joints", "a force that depends on length or speed can act on only one; join two in a tendon");
    if (std::isinf(force_range.lower) != std::isinf(force_range.upper))
        check::refuse("force_range", "a force that depends on length or speed needs both of its limits, or neither");
}

std::optional<Freedom> main_freedom(const JointDef& def) {
    return std::visit(
        [](const auto& typed) -> std::optional<Freedom> {
            if constexpr (requires { typed.spring; }) return Freedom{.spring = typed.spring, .force = typed.force};
            if constexpr (requires { typed.axle; }) return typed.drive;
            if constexpr (requires { typed.freedom; }) return typed.freedom;
            if constexpr (requires { typed.about; }) return typed.about[0] ? typed.about[0] : typed.along[0];
            return std::nullopt;
        },
        def);
}

}  // namespace

template <class FreedomOf>
void Actuators::find_own_drives(std::size_t joint_count, const FreedomOf& freedom_of) {
    std::map<std::size_t, JointDrive> by_joint;
    for (std::size_t index = 0; index < actuators_.size(); ++index) {
        check::item("actuators", index, [&] {
            check_actuator(actuators_[index]);
            for (const Transmission& each : actuators_[index].joints) {
                const std::string joint = "joint " + std::to_string(each.joint);
                if (each.joint >= joint_count) check::refuse("joints", "the scene has no " + joint);
                const std::optional<Freedom> freedom = freedom_of(each.joint);
                if (!freedom)
                    check::refuse("joints",
                                  joint + " can't be driven; use a hinge, a slider, or a gear with a freedom");
                by_joint[each.joint] = {each.joint, freedom->spring, freedom->force};
            }
        });
    }
    for (const auto& [joint, drive] : by_joint) own_drives_.push_back(drive);
}

Actuators::Actuators(const Scene& scene) : actuators_(scene.actuators) {
    find_own_drives(scene.joints.size(), [&](std::size_t joint) { return main_freedom(scene.joints[joint].def); });
}

Actuators::Actuators(std::vector<SceneActuator> actuators, const World& world, std::span<const JointId> joints)
    : actuators_(std::move(actuators)) {
    find_own_drives(joints.size(), [&](std::size_t joint) { return world.freedom(joints[joint]); });
}

std::size_t Actuators::index_of(std::string_view name) const {
    std::vector<std::string_view> names;
    for (const SceneActuator& actuator : actuators_) {
        if (actuator.name == name) return names.size();
        names.push_back(actuator.name);
    }
    throw Error(Error::Kind::BadInput, "no actuator named " + in_quotes(name) + suggestion(name, names));
}

std::vector<double> Actuators::first_controls() const {
    std::vector<double> controls(actuators_.size());
    std::ranges::transform(actuators_, controls.begin(), &SceneActuator::control);
    return controls;
}

std::vector<JointDrive> Actuators::drives(std::span<const double> controls) const {
    if (controls.size() != actuators_.size()) {
        check::refuse("controls", std::to_string(controls.size()) + " were given; give one for each of the " +
                                      std::to_string(actuators_.size()) + " actuators");
    }
    std::vector<DriveSum> sums;
    sums.reserve(own_drives_.size());
    for (const JointDrive& own : own_drives_) sums.emplace_back(own.spring.value_or(Spring{}), own.force);
    for (std::size_t index = 0; index < controls.size(); ++index) {
        const SceneActuator& actuator = actuators_[index];
        check::item("actuators", index, [&] { check::within("control", controls[index], -kMostGain, kMostGain); });
        for (const auto& [joint, gear] : actuator.joints) {
            const auto own = std::ranges::lower_bound(own_drives_, joint, {}, &JointDrive::joint);
            sums[own - own_drives_.begin()].add(law_of(actuator), gear, controls[index]);
        }
    }
    std::vector<JointDrive> totals = own_drives_;
    for (std::size_t index = 0; index < totals.size(); ++index) {
        totals[index].force = sums[index].force();
        if (sums[index].adds_spring()) totals[index].spring = sums[index].spring();
    }
    return totals;
}

void Actuators::apply(World& world, std::span<const JointId> joints, std::span<const double> controls) const {
    if (!own_drives_.empty() && own_drives_.back().joint >= joints.size())
        check::refuse("joints",
                      "only " + std::to_string(joints.size()) + " were given; pass those that add_scene gave");
    const Transaction transaction(world);
    for (const auto& [joint, spring, force] : drives(controls)) {
        if (!world.contains(joints[joint])) continue;
        world.set_spring(joints[joint], spring);
        world.set_joint_force(joints[joint], force);
    }
}

}  // namespace cairn
