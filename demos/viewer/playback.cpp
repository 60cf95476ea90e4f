#include "viewer/playback.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace cairn::viewer {
namespace {

using Clock = std::chrono::steady_clock;

/// No step begins later than this into a frame, so that the window still answers.
constexpr std::chrono::milliseconds kFrameBudget{25};

World make_world(const Scene& scene, const WorldDef& def) {
    World world(def);
    add_scene(world, scene);
    return world;
}

}  // namespace

Playback::Playback(Scene scene, const WorldDef& def)
    : scene_(std::move(scene)), def_(def), world_(make_world(scene_, def_)) {}

void Playback::reset() {
    world_ = make_world(scene_, def_);
    steps_ = 0;
    seconds_due_ = 0;
}

void Playback::step() {
    const Clock::time_point start = Clock::now();
    world_.step(scene_.time_step);
    const std::chrono::duration<double, std::milli> elapsed = Clock::now() - start;
    ++steps_;
    step_milliseconds_ = std::lerp(step_milliseconds_, elapsed.count(), std::max(0.1, 1.0 / steps_));
}

void Playback::advance(double seconds) {
    const Clock::time_point deadline = Clock::now() + kFrameBudget;
    seconds_due_ += seconds;
    for (; seconds_due_ >= scene_.time_step && Clock::now() < deadline; seconds_due_ -= scene_.time_step) step();
    seconds_due_ = std::fmod(seconds_due_, scene_.time_step);
}

}  // namespace cairn::viewer
