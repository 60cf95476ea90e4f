#include "check/expectations.hpp"

#include <algorithm>
#include <cairn/vec3_math.hpp>
#include <sstream>

#include "energy.hpp"
#include "number_text.hpp"

namespace cairn::tool {
namespace {

/// For each axis of the joint's frame, whether the joint stops its anchors from separating along it.
std::array<bool, 3> locked_linear_axes(const JointDef& def) {
    if (const auto* six = std::get_if<SixAxisJoint>(&def)) return {!six->along[0], !six->along[1], !six->along[2]};
    if (const auto* wheel = std::get_if<WheelJoint>(&def)) return {true, !wheel->suspension, true};
    if (std::holds_alternative<SliderJoint>(def)) return {false, true, true};
    const bool all = std::holds_alternative<BallJoint>(def) || std::holds_alternative<HingeJoint>(def) ||
                     std::holds_alternative<FixedJoint>(def);
    return {all, all, all};
}

double gap_of(const DistanceJoint& def, const JointState& state) {
    const double distance = length(state.anchor_b - state.anchor_a);
    if (def.limits) return std::max({def.limits->lower - distance, distance - def.limits->upper, 0.0});
    const bool is_rod = !def.motor && !def.spring && def.armature == 0 && def.friction == 0 &&
                        def.max_speed == kUnlimited && def.force == 0;
    return is_rod ? std::abs(distance - length(def.anchor_b - def.anchor_a)) : 0;
}

/// The joint's position error: the distance between its anchors along the axes that it locks.
double gap_of(const World& world, JointId joint, const JointDef& def) {
    if (const auto* distance = std::get_if<DistanceJoint>(&def)) return gap_of(*distance, world.joint_state(joint));
    const std::array<bool, 3> locked = locked_linear_axes(def);
    if (locked == std::array{true, true, true}) {
        const JointState state = world.joint_state(joint);
        return length(state.anchor_b - state.anchor_a);
    }
    const auto along = [&](Axis axis) { return locked[int(axis)] ? world.joint_state(joint, axis).position : 0; };
    return length({along(Axis::AlongX), along(Axis::AlongY), along(Axis::AlongZ)});
}

double distance_outside(const EndRegion& region, const Vec3& point) {
    const Vec3 nearest{std::clamp(point.x, region.low.x, region.high.x),
                       std::clamp(point.y, region.low.y, region.high.y),
                       std::clamp(point.z, region.low.z, region.high.z)};
    return length(point - nearest);
}

std::string to_text(const Vec3& point) {
    std::ostringstream text;
    text << '[' << point.x << ", " << point.y << ", " << point.z << ']';
    return text.str();
}

}  // namespace

void ExpectationChecker::Watch::add(const Reading& reading) {
    if (reading.value > highest.value) highest = reading;
    if (reading.value > bound && !first_excess) first_excess = reading;
}

ExpectationChecker::ExpectationChecker(const SceneRun& run)
    : run_(run), gap_{run.info.scene.expect.max_joint_gap}, energy_gain_{run.info.scene.expect.max_energy_gain} {
    if (energy_gain_.bound != kUnlimited) start_energy_ = energy_of(run.world).total();
}

void ExpectationChecker::after_step() {
    if (gap_.bound != kUnlimited) gap_.add(widest_gap());
    if (energy_gain_.bound != kUnlimited)
        energy_gain_.add({energy_of(run_.world).total() - start_energy_, run_.info.step});
}

ExpectationChecker::Reading ExpectationChecker::widest_gap() const {
    const Scene& scene = run_.info.scene;
    const auto is_disabled = [&](std::optional<std::size_t> body) { return body && !scene.bodies[*body].def.enabled; };
    Reading widest;
    for (std::size_t joint = 0; joint < run_.joints.size(); ++joint) {
        if (!run_.world.contains(run_.joints[joint])) continue;
        const SceneJoint& entry = scene.joints[joint];
        if (is_disabled(entry.body_a) || is_disabled(entry.body_b)) continue;
        const double gap = gap_of(run_.world, run_.joints[joint], entry.def);
        if (gap > widest.value) widest = {gap, run_.info.step, joint};
    }
    return widest;
}

std::vector<std::string> ExpectationChecker::faults() const {
    const Scene& scene = run_.info.scene;
    std::vector<std::string> lines;
    if (!run_.frozen.empty()) lines.push_back(run_.describe(run_.frozen.front()));
    const auto report = [&](const Watch& watch, const std::string& extreme, const auto& describe) {
        if (!watch.first_excess) return;
        lines.push_back(describe(*watch.first_excess) + ", and the most allowed is " + rounded(watch.bound));
        if (watch.highest.step != watch.first_excess->step)
            lines.push_back("  at the " + extreme + ", " + describe(watch.highest));
    };
    report(gap_, "widest", [&](const Reading& gap) {
        return numbered("joint", gap.joint, scene.joints[gap.joint].name) + " has a gap of " + rounded(gap.value) +
               " m at step " + std::to_string(gap.step);
    });
    report(energy_gain_, "highest", [](const Reading& gain) {
        return "the energy is " + rounded(gain.value) + " J above the start at step " + std::to_string(gain.step);
    });
    for (const EndRegion& region : scene.expect.ends_in) {
        const Vec3 end = run_.world.position(run_.bodies[region.body]);
        const double distance = distance_outside(region, end);
        if (distance == 0) continue;
        lines.push_back(numbered("body", region.body, scene.bodies[region.body].name) + " ends at " + to_text(end) +
                        ", " + rounded(distance) + " m outside the region from " + to_text(region.low) + " to " +
                        to_text(region.high));
    }
    return lines;
}

}  // namespace cairn::tool
