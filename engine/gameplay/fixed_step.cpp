#include <algorithm>
#include <cairn/fixed_step.hpp>
#include <cmath>

#include "checks/checks.hpp"
#include "checks/memory.hpp"

namespace cairn {
namespace {

// A fraction of a step. Frame times that add up to a whole step trigger it even if rounding leaves their sum just
// short.
constexpr double kStepTolerance = 1e-6;

/// Interpolates linearly. The rotation is a normalised lerp, along the shorter arc.
RenderPose between(const RenderPose& from, const RenderPose& to, float blend) {
    RenderPose pose;
    for (int i = 0; i < 3; ++i) pose.position[i] = from.position[i] + blend * (to.position[i] - from.position[i]);
    float cosine = 0;
    for (int i = 0; i < 4; ++i) cosine += from.rotation[i] * to.rotation[i];
    float squares = 0;
    for (int i = 0; i < 4; ++i) {
        pose.rotation[i] = (cosine < 0 ? blend - 1 : 1 - blend) * from.rotation[i] + blend * to.rotation[i];
        squares += pose.rotation[i] * pose.rotation[i];
    }
    if (squares == 0) return to;
    const float scale = 1 / std::sqrt(squares);
    for (float& part : pose.rotation) part *= scale;
    return pose;
}

void copy_poses(const World& world, std::vector<RenderPose>& copy) {
    const std::span<const RenderPose> poses = world.poses();
    check::memory({" for the poses of ", poses.size(), " bodies"}, [&] { copy.assign(poses.begin(), poses.end()); });
}

}  // namespace

FixedStep::FixedStep(const FixedStepDef& def) : def_(def) {
    check::time_step(def.time_step);
    check::within("max_steps", def.max_steps, 1, check::kLargest);
}

int FixedStep::advance(World& world, double elapsed, const Callback& before_step, const Callback& after_step) {
    const double owed = owed_ + check::within("elapsed", elapsed, 0, check::kLargest) / def_.time_step;
    report_step(world, after_step);
    const double due = std::floor(owed + kStepTolerance);
    owed_ = std::max(owed - due, 0.0);
    const int steps = int(std::min(due, double(def_.max_steps)));
    for (int left = steps; left > 0; --left) {
        after_.clear();
        if (before_step) before_step(def_.time_step);
        if (left == 1) copy_poses(world, before_);
        world.step(def_.time_step);
        unreported_ = true;
        if (left == 1) copy_poses(world, after_);
        report_step(world, after_step);
    }
    return steps;
}

// Calls after_step for the last step, unless that has been done. The events are fetched first, since that can run out
// of memory. If it does, the step stays unreported, and the next advance() makes the call.
void FixedStep::report_step(const World& world, const Callback& after_step) {
    if (!unreported_) return;
    static_cast<void>(world.events());
    unreported_ = false;
    if (after_step) after_step(def_.time_step);
}

std::span<const RenderPose> FixedStep::poses(const World& world) {
    copy_poses(world, blended_);
    // before_ and after_ were copied just before and just after the last step, so an index means the same body in both.
    // A body whose pose now differs from after_ has been edited since, and is not interpolated.
    for (std::size_t i = 0; i < std::min({blended_.size(), before_.size(), after_.size()}); ++i) {
        RenderPose& pose = blended_[i];
        if (pose.position == after_[i].position && pose.rotation == after_[i].rotation)
            pose = between(before_[i], after_[i], float(owed_));
    }
    return blended_;
}

}  // namespace cairn
