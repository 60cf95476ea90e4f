// A game with no window. The player crosses a bridge, climbs to a terrace and shoots at ragdolls. A car gives chase,
// and the bridge breaks under it.
#include <cstdio>

#include "bridge.hpp"
#include "car.hpp"
#include "gun.hpp"
#include "ragdoll.hpp"

namespace game {
namespace {

constexpr int kShotsToFire = 120;

class Game {
public:
    Game() {
        add_bridge(world_);
        for (const double x : {-5.0, 0.0, 5.0}) targets_.push_back(add_ragdoll(world_, {x, 0, 25}));
    }

    /// Returns what a renderer would draw.
    std::span<const cairn::RenderPose> frame(double elapsed) {
        loop_.advance(
            world_, elapsed, [this](double time_step) { give_input(time_step); },
            [this](double time_step) { read_events(time_step); });
        return loop_.poses(world_);
    }

    void report() const {
        std::printf("%d of %d shots hit a ragdoll, and %d are left\n", gun_.ragdoll_hits, gun_.fired, gun_.in_flight());
    }

private:
    void give_input(double time_step) {
        player_.move(world_, {.velocity = {0, 0, on_terrace_ ? 0.0 : 4.0}}, time_step);
        if (!on_terrace_) return;
        // It aims at the bridge's centre line, a little ahead of itself.
        car_.drive_towards(world_, {0, 0, world_.position(car_.chassis()).z + 6}, in_river_ ? 0 : 6);
        if (gun_.fired < kShotsToFire)
            gun_.fire(world_, player_.position() + cairn::Vec3{0, 1.6, 0},
                      world_.position(targets_[gun_.fired % targets_.size()]));
    }

    void read_events(double time_step) {
        time_ += time_step;
        const cairn::Events& events = world_.events();
        for (const auto& [sensor, visitor] : events.sensors_entered) {
            if (sensor == level_.terrace) tell_once(on_terrace_, "the player reaches the terrace", visitor);
            if (sensor == level_.river) tell_once(in_river_, "the car is in the river", car_.chassis());
        }
        if (!events.joints_broken.empty()) tell_once(broken_, "the bridge breaks under the car", car_.chassis());
        gun_.after_step(world_, time_step);
    }

    void tell_once(bool& told, const char* news, cairn::BodyId body) const {
        if (told) return;
        told = true;
        const cairn::Vec3 place = world_.position(body);
        std::printf("%4.1f s: %s, at (%.1f, %.1f, %.1f)\n", time_, news, place.x, place.y, place.z);
    }

    cairn::World world_;
    cairn::FixedStep loop_;
    Level level_{world_};
    cairn::Character player_{world_, {.position = {0, 0, -3}, .layers = kPlayer, .mask = ~kShots}};
    Car car_{world_, {8, 0, -30}};
    Gun gun_{world_};
    std::vector<cairn::BodyId> targets_;
    double time_ = 0;
    bool on_terrace_ = false, broken_ = false, in_river_ = false;
};

}  // namespace
}  // namespace game

int main() {
    game::Game game;
    constexpr int kFramesPerSecond = 144;
    for (int i = 0; i < 15 * kFramesPerSecond; ++i) game.frame(1.0 / kFramesPerSecond);
    game.report();
}
