#include "check/expectations.hpp"

#include <algorithm>
#include <cairn/vec3_math.hpp>
#include <sstream>

#include "wording.hpp"

namespace cairn::tool {
namespace {

/// Which of x, y and z, in the joint's frame, hold its anchors together.
std::array<bool, 3> locked_travels(const JointDef& def) {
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
    return def.motor || def.spring ? 0 : std::abs(distance - length(def.anchor_b - def.anchor_a));
}

/// How far apart the anchors are, in the ways that the joint forbids.
double gap_of(const World& world, JointId joint, const JointDef& def) {
    if (const auto* distance = std::get_if<DistanceJoint>(&def)) return gap_of(*distance, world.joint_state(joint));
    const std::array<bool, 3> locked = locked_travels(def);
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

std::string spelt(const Vec3& point) {
    std::ostringstream text;
    text << '[' << point.x << ", " << point.y << ", " << point.z << ']';
    return text.str();
}

}  // namespace

void ExpectationWatch::after_step() {
    const Scene& scene = run_.origin.scene;
    const std::int64_t step = run_.origin.step;
    if (scene.expect.max_joint_gap == kUnlimited) return;
    for (std::size_t joint = 0; joint < run_.joints.size(); ++joint) {
        if (!run_.world.contains(run_.joints[joint])) continue;
        const double gap = gap_of(run_.world, run_.joints[joint], scene.joints[joint].def);
        if (gap > widest_gap_.metres) widest_gap_ = {step, joint, gap};
    }
    if (!first_gap_ && widest_gap_.metres > scene.expect.max_joint_gap) first_gap_ = widest_gap_;
}

std::vector<std::string> ExpectationWatch::faults() const {
    const Scene& scene = run_.origin.scene;
    std::vector<std::string> lines;
    if (!run_.frozen.empty()) lines.push_back(run_.describe(run_.frozen.front()));
    if (first_gap_) {
        lines.push_back(describe(*first_gap_) + ", and the most allowed is " + rounded(scene.expect.max_joint_gap));
        if (widest_gap_.step != first_gap_->step) lines.push_back("  at the widest, " + describe(widest_gap_));
    }
    for (const EndRegion& region : scene.expect.ends_in) {
        const Vec3 end = run_.world.position(run_.bodies[region.body]);
        const double distance = distance_outside(region, end);
        if (distance == 0) continue;
        lines.push_back(numbered("body", region.body, scene.bodies[region.body].name) + " ends at " + spelt(end) +
                        ", " + rounded(distance) + " m outside the region from " + spelt(region.low) + " to " +
                        spelt(region.high));
    }
    return lines;
}

std::string ExpectationWatch::describe(const Gap& gap) const {
    return numbered("joint", gap.joint, run_.origin.scene.joints[gap.joint].name) + " has a gap of " +
           rounded(gap.metres) + " m at step " + std::to_string(gap.step);
}

}  // namespace cairn::tool
