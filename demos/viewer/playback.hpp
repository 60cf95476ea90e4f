#pragma once

#include <cairn/scene.hpp>

namespace cairn::viewer {

/// A scene, and a world that steps it in time with the clock. A body's index is the same in both.
class Playback {
public:
    Playback(Scene scene, const WorldDef& def);

    /// Goes back to the scene's start.
    void reset();
    void step();
    /// Takes the steps that fall due in `seconds`. Where they take longer than that, the scene runs in slow motion.
    void advance(double seconds);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const WorldDef& def() const { return def_; }
    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] int steps() const { return steps_; }
    /// Smoothed over the last few steps.
    [[nodiscard]] double step_milliseconds() const { return step_milliseconds_; }

private:
    Scene scene_;
    WorldDef def_;
    World world_;
    int steps_ = 0;
    double seconds_due_ = 0;
    double step_milliseconds_ = 0;
};

}  // namespace cairn::viewer
