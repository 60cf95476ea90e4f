#pragma once

#include <cairn/world.hpp>
#include <functional>
#include <span>
#include <vector>

namespace cairn {

struct FixedStepDef {
    double time_step = 1.0 / 60;
    int max_steps = 4;  ///< In one frame. Time beyond them is dropped, so a slow machine slows the game and goes on.
};

/// Steps one world at a fixed rate, whatever the rate of frames, and blends its poses for drawing.
class FixedStep {
public:
    using Callback = std::function<void(double time_step)>;

    explicit FixedStep(const FixedStepDef& def = {});

    /// Takes the steps that are due after `elapsed` more seconds, and returns how many. Give input in `before_step`,
    /// and read events in `after_step`, since a frame may have no step or several. Both may edit the world.
    int advance(World& world, double elapsed, const Callback& before_step = {}, const Callback& after_step = {});

    /// As World::poses(), but blend() of the way through the last step. A body that has since been added, teleported or
    /// restored is where it is now. Valid until the next call.
    [[nodiscard]] std::span<const RenderPose> poses(const World& world);

    /// The part of a step that is left over, from 0 to 1.
    [[nodiscard]] double blend() const noexcept { return owed_; }

private:
    void report_step(const World& world, const Callback& after_step);

    FixedStepDef def_;
    double owed_ = 0;  ///< In steps.
    bool unreported_ = false;
    std::vector<RenderPose> before_, after_, blended_;
};

}  // namespace cairn
