#pragma once

#include <deque>

#include "scenes/pilot.hpp"
#include "viewer/hand.hpp"
#include "viewer/weapons.hpp"

namespace cairn::viewer {

/// What must go back in time along with a world.
struct Play {
    int step = 0;
    Hand hand;
    Cannon cannon;
    std::unique_ptr<scenes::Pilot> pilot;
    std::vector<double> controls;  ///< Of the scene's actuators.

    [[nodiscard]] Play copy() const { return {step, hand, cannon, pilot ? pilot->clone() : nullptr, controls}; }
};

/// Snapshots of one world's last seconds. A larger world gets fewer, further apart.
class History {
public:
    /// Call it before each step. It forgets what came after, and takes a snapshot if one is due.
    void record(const World& world, const Play& play, double time_step);
    /// Goes to the kept moment that is nearest to `step`. Later ones stay until the next record().
    void go_to(int step, World& world, Play& play);
    void clear() { moments_.clear(); }

    [[nodiscard]] int first_step(int now) const { return moments_.empty() ? now : moments_.front().play.step; }
    [[nodiscard]] int last_step(int now) const;

private:
    struct Moment {
        Snapshot snapshot;
        Play play;
    };

    std::deque<Moment> moments_;
};

}  // namespace cairn::viewer
