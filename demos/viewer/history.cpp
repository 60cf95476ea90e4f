#include "viewer/history.hpp"

#include <algorithm>
#include <cmath>

namespace cairn::viewer {
namespace {

constexpr double kSeconds = 10;
constexpr std::size_t kMostMoments = 200;
constexpr std::size_t kMostBytes = std::size_t{1} << 30;

}  // namespace

void History::record(const World& world, const Play& play, double time_step) {
    while (!moments_.empty() && moments_.back().play.step >= play.step) moments_.pop_back();
    Snapshot snapshot;
    if (!moments_.empty()) {
        const std::size_t fit = kMostBytes / (moments_.back().snapshot.memory_bytes() + 1);
        const std::size_t room = std::clamp<std::size_t>(fit, 1, kMostMoments);
        if (play.step - moments_.back().play.step < std::round(kSeconds / time_step / room)) return;
        for (; moments_.size() >= room; moments_.pop_front()) snapshot = std::move(moments_.front().snapshot);
    }
    world.save(snapshot);
    moments_.push_back({std::move(snapshot), play.copy()});
}

void History::go_to(int step, World& world, Play& play) {
    if (moments_.empty()) return;
    if (play.step > moments_.back().play.step) {
        Moment present{{}, play.copy()};
        world.save(present.snapshot);
        moments_.push_back(std::move(present));
    }
    const Moment& nearest = *std::ranges::min_element(
        moments_, {}, [&](const Moment& moment) { return std::abs(moment.play.step - step); });
    const Settings settings = world.settings();
    world.restore(nearest.snapshot);
    world.set_settings(settings);
    play = nearest.play.copy();
    play.hand.release(world);
}

int History::last_step(int now) const {
    return moments_.empty() ? now : std::max(now, moments_.back().play.step);
}

}  // namespace cairn::viewer
