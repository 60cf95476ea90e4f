#pragma once

#include <cairn/world.hpp>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scenes/library.hpp"
#include "viewer/colour.hpp"

namespace cairn::viewer {

class DeviceBuffer;
struct Staging;

using Clock = std::chrono::steady_clock;

/// Whether a slot has no body, or a disabled one.
inline bool is_absent(const RenderPose& pose) {
    return pose.rotation == std::array<float, 4>{};
}

/// Two in a row make a line.
struct LineEnd {
    std::array<float, 3> position;
    Srgb colour;
};

/// The picked body.
struct Inspection {
    BodyId body;
    std::string name;
    const char* shape = "";
    BodyDef def;
    Material material;
    double mass = 0;
    BodyActivity activity;
    int contacts = 0;
};

/// Joules.
struct Energy {
    double kinetic = 0, potential = 0;
};

/// All that the window knows of a world at one moment. The thread that steps makes it, and nothing changes it after.
struct Frame {
    std::shared_ptr<const Staging> staging;  ///< Another one means that another scene was opened.
    std::string scene;
    const scenes::Entry* built_in = nullptr;
    int size = 0;  ///< In the sense of a built-in scene's `size_kind`.

    // Only one of these holds the poses.
    std::vector<RenderPose> poses;
    std::shared_ptr<const DeviceBuffer> device_poses;
    int pose_count = 0;
    std::vector<RenderPose> wheels;  ///< Of the vehicles.
    std::vector<Srgb> colours;       ///< Empty if the bodies have their own.
    std::vector<LineEnd> lines;

    std::vector<double> controls;  ///< Of the staging's actuators.

    int step = 0;
    double time_step = 0;
    int first_step = 0, last_step = 0;  ///< The range that can be scrubbed through.
    DeviceKind device = DeviceKind::Cpu;
    Precision precision = Precision::Float;
    Settings settings;
    Statistics statistics;
    double step_milliseconds = 0;
    std::optional<Energy> energy;
    std::optional<Inspection> picked;
    std::optional<BodyState> player;  ///< What the arrow keys steer.

    bool paused = true;
    Clock::time_point made;
    double seconds_to_next = 0;
};

}  // namespace cairn::viewer
