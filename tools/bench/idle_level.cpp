#include "bench/idle_level.hpp"

#include <algorithm>
#include <cairn/cairn.hpp>
#include <deque>

#include "bench/stopwatch.hpp"

namespace cairn::bench {
namespace {

constexpr int kAwakeBoxes = 50;
constexpr int kAcross = 250;  // places in a row

enum class Ground { Plane, HeightField, Kinematic };

/// What the game does in each frame, besides a step and a ray.
enum class Play { Nothing, Wake, Shoot, Build, Save };

struct LevelDef {
    const char* name;
    int sleepers = 0, statics = 0, removed = 0;
    Ground ground = Ground::Plane;
    bool has_lift = false, is_hinged = false;  // the sleepers of each stack, to each other
    Play play = Play::Nothing;
};

/// Boxes stand in stacks of two, 2 m apart.
class IdleLevel {
public:
    IdleLevel(WorldDef def, const LevelDef& level) : world_(with_sleep(std::move(def))) {
        add_ground(level.ground);
        add_boxes(kAwakeBoxes, {.can_sleep = false});
        sleepers_ = add_boxes(level.sleepers, {});
        for (int i = 0; i < level.sleepers && level.is_hinged; i += 2) {
            world_.add_joint(HingeJoint{
                .body_a = sleepers_[i], .body_b = sleepers_[i + 1], .anchor = world_.position(sleepers_[i + 1])});
        }
        add_boxes(level.statics, {.motion = Motion::Static});
        if (level.has_lift) add_boxes(1, {.motion = Motion::Kinematic, .velocity = {0, 1, 0}});
        const std::vector<BodyId> doomed = add_boxes(level.removed, {});
        frame(Play::Nothing);
        world_.remove_bodies(doomed);
        for (int i = 0; i < 120; ++i) frame(Play::Nothing);
    }

    void frame(Play play) {
        ++frames_;
        if (play == Play::Wake && frames_ % 4 == 0) world_.wake(sleepers_[scattered(int(sleepers_.size()))]);
        if (play == Play::Shoot) replace_oldest({.velocity = {0, 0, 20}});
        if (play == Play::Build) replace_oldest({.motion = Motion::Static});
        if (play == Play::Save) world_.save(snapshot_);
        world_.step(1.0 / 60);
        static_cast<void>(world_.cast_ray({{0.7, 10, 0.7}}));
    }

    /// The mean time of adding a body and asking what overlaps it, with no step between.
    double add_and_overlap(int count) {
        return mean_milliseconds(count,
                                 [&] { static_cast<void>(world_.overlap(box_, world_.pose(add_boxes(1, {})[0]))); });
    }

private:
    static WorldDef with_sleep(WorldDef def) {
        def.settings.sleep = true;
        return def;
    }

    void add_ground(Ground ground) {
        constexpr int kColumns = 257;
        const HeightField field{kColumns, std::vector<double>(std::size_t{kColumns} * kColumns), 2, 2};
        if (ground == Ground::Kinematic) {
            world_.add_body({.shape = world_.add_shape(Box{{260, 1, 260}}),
                             .position = {250, -1, 250},
                             .motion = Motion::Kinematic});
        } else {
            world_.add_body({.shape = ground == Ground::Plane ? world_.add_shape(Plane{}) : world_.add_shape(field),
                             .motion = Motion::Static});
        }
    }

    std::vector<BodyId> add_boxes(int count, BodyDef def) {
        def.shape = box_;
        std::vector<BodyDef> defs(count, def);
        for (BodyDef& each : defs) {
            const int stack = placed_ / 2;
            const int row = stack / kAcross;
            each.position = {2.0 * (stack % kAcross) + 0.7, 0.5 + placed_++ % 2, 2.0 * row + 0.7};
        }
        return world_.add_bodies(defs);
    }

    /// A number below `count`, far from that of the last frame.
    [[nodiscard]] int scattered(int count) const { return frames_ * 613 % count; }

    /// Adds a body high above the level, and removes the one of ten frames ago.
    void replace_oldest(BodyDef def) {
        def.shape = box_;
        def.position = {2.0 * scattered(kAcross), 20, 2.0 * scattered(11)};
        passing_.push_back(world_.add_body(def));
        if (passing_.size() <= 10) return;
        world_.remove_body(passing_.front());
        passing_.pop_front();
    }

    World world_;
    ShapeId box_ = world_.add_shape(Box{{0.5, 0.5, 0.5}});
    std::vector<BodyId> sleepers_;
    std::deque<BodyId> passing_;
    Snapshot snapshot_;
    int placed_ = 0, frames_ = 0;
};

// The median of several runs, which other work on the machine upsets less than one long one. Where the game does
// something, a run is long enough to hold the work that is done only now and then, such as sorting a tree.
double time_frames(const WorldDef& def, const LevelDef& level) {
    IdleLevel made(def, level);
    std::vector<double> times(level.play == Play::Nothing ? 31 : 5);
    for (double& time : times)
        time = mean_milliseconds(level.play == Play::Nothing ? 16 : 1000, [&] { made.frame(level.play); });
    std::ranges::sort(times);
    return times[times.size() / 2];
}

}  // namespace

void measure_idle_level(const WorldDef& def, const ReportTime& report) {
    for (const LevelDef& level :
         {LevelDef{"50 boxes awake, and a ray"},
          {.name = "beside 450 sleepers", .sleepers = 450},
          {.name = "beside 5,000 sleepers", .sleepers = 5000},
          {.name = "beside 5,000, hinged in twos", .sleepers = 5000, .is_hinged = true},
          {.name = "beside 5,000 on a kinematic floor", .sleepers = 5000, .ground = Ground::Kinematic},
          {.name = "beside 50,000 static bodies", .statics = 50'000},
          {.name = "beside both, and a lift", .sleepers = 5000, .statics = 50'000, .has_lift = true},
          {.name = "after 50,000 were removed", .removed = 50'000},
          {.name = "on a height field", .ground = Ground::HeightField},
          {.name = "there, beside 450 sleepers", .sleepers = 450, .ground = Ground::HeightField},
          {.name = "waking a stack in 4 frames, of 450 sleepers", .sleepers = 450, .play = Play::Wake},
          {.name = "the same, of 5,000", .sleepers = 5000, .play = Play::Wake},
          {.name = "a bullet in each frame", .play = Play::Shoot},
          {.name = "the same, beside 5,000 sleepers", .sleepers = 5000, .play = Play::Shoot},
          {.name = "a static body in each frame", .play = Play::Build},
          {.name = "the same, beside 50,000", .statics = 50'000, .play = Play::Build},
          {.name = "a save in each frame, with 5,000 sleepers", .sleepers = 5000, .play = Play::Save},
          {.name = "the same, after 50,000 were removed", .removed = 50'000, .play = Play::Save}})
        report(level.name, time_frames(def, level));
    for (const int count : {5000, 50'000})
        report("add_body and overlap in turn, " + std::to_string(count) + " times",
               IdleLevel(def, {""}).add_and_overlap(count));
}

}  // namespace cairn::bench
