#include "bench/game_frame.hpp"

#include <algorithm>
#include <cairn/cairn.hpp>
#include <deque>

#include "bench/device_rays.hpp"
#include "bench/stopwatch.hpp"
#include "scenes/library.hpp"
#include "scenes/random.hpp"

namespace cairn::bench {
namespace {

constexpr double kTimeStep = 1.0 / 60;
constexpr int kFrames = 40;
constexpr int kSettlingSteps = 200;

/// A pile of bodies that has settled. Each measurement restores the same snapshot first, and returns milliseconds.
class Pile {
public:
    Pile(const WorldDef& def, int bodies) : world_(def) {
        const Scene scene = scenes::make("pile", bodies);
        bodies_ = add_scene(world_, scene);
        half_width_ = std::abs(scene.bodies.back().def.position.z);
        for (const SceneBody& body : scene.bodies) {
            if (body.def.motion == Motion::Dynamic) half_width_ = std::max(half_width_, body.def.position.x);
        }
        for (int i = 0; i < kSettlingSteps; ++i) world_.step(kTimeStep);
        world_.save(start_);
    }

    double bare_step() {
        world_.restore(start_);
        return mean_milliseconds(kFrames, [&] { world_.step(kTimeStep); });
    }

    double step_and_poses() {
        world_.restore(start_);
        return mean_milliseconds(kFrames, [&] {
            world_.step(kTimeStep);
            static_cast<void>(world_.poses());
        });
    }

    /// A step with `count` bodies added and as many removed. They live in the air above the pile, so that the cost of
    /// the pile itself does not change.
    double step_with_churn(int count) {
        constexpr std::size_t kLife = 3;  // frames
        world_.restore(start_);
        std::deque<std::vector<BodyId>> living;
        std::vector<BodyDef> defs(count, world_.definition(bodies_.back()));
        return mean_milliseconds(kFrames, [&] {
            if (living.size() == kLife) {
                world_.remove_bodies(living.front());
                living.pop_front();
            }
            for (BodyDef& def : defs) def.position = somewhere(random_.uniform(8, 30));
            living.push_back(world_.add_bodies(defs));
            world_.step(kTimeStep);
        });
    }

    /// A save, a restore and a step. The step is included because a restore leaves some of its work to the next step.
    double step_with_rollback() {
        world_.restore(start_);
        Snapshot snapshot;
        return mean_milliseconds(kFrames, [&] {
            world_.save(snapshot);
            world_.restore(snapshot);
            world_.step(kTimeStep);
        });
    }

    /// Casts rays on the device, from random points above the pile and slanting down into it.
    double rays(int count) {
        world_.restore(start_);
        std::vector<PackedRay> rays(count);
        for (PackedRay& ray : rays) {
            const Ray given = some_ray();
            const auto floats = [](const Vec3& v) { return std::array{float(v.x), float(v.y), float(v.z)}; };
            ray = {.origin = floats(given.origin), .direction = floats(given.direction)};
        }
        return time_device_rays(world_, rays, kTimeStep);
    }

    /// A step, the poses, the events, 100 single rays and a character's move. Every body reports every kind of event.
    double whole_frame() {
        world_.restore(start_);
        for (const BodyId body : bodies_) {
            BodyDef def = world_.definition(body);
            def.reports = {true, true, true, true};
            world_.redefine(body, def);
        }
        Character player(world_, {.position = somewhere(12)});
        return mean_milliseconds(kFrames, [&] {
            world_.step(kTimeStep);
            static_cast<void>(world_.poses());
            static_cast<void>(world_.events());
            for (int i = 0; i < 100; ++i) static_cast<void>(world_.cast_ray(some_ray()));
            player.move(world_, {.velocity = {2, 0, 1}}, kTimeStep);
        });
    }

private:
    Vec3 somewhere(double height) {
        return {random_.uniform(-half_width_, half_width_), height, random_.uniform(-half_width_, half_width_)};
    }
    Ray some_ray() { return {somewhere(20), {random_.uniform(-1, 1), -1, random_.uniform(-1, 1)}}; }

    World world_;
    std::vector<BodyId> bodies_;
    double half_width_ = 0;
    Snapshot start_;
    scenes::Random random_{7};
};

Scene hundred_heaps(int bodies) {
    constexpr int kAcross = 10;
    const Scene heap = scenes::make("pile", std::max(bodies / (kAcross * kAcross), 1));
    const double pitch = 4 * std::get<Box>(heap.shapes[0].geometry).half_extents.x;
    Scene scene = heap;
    scene.sleep = true;
    scene.bodies.clear();
    for (int i = 0; i < kAcross * kAcross; ++i) {
        const int row = i / kAcross;
        for (SceneBody body : heap.bodies) {
            body.def.position = body.def.position + pitch * Vec3{double(i % kAcross), 0, double(row)};
            body.def.angular_damping = 5;  // or some ball would always be rolling
            body.def.linear_damping = 0.5;
            body.def.can_sleep = i > 0;
            scene.bodies.push_back(body);
        }
    }
    return scene;
}

}  // namespace

void measure_game_frame(const WorldDef& def, int bodies, const ReportTime& report) {
    Pile pile(def, bodies);
    const double bare = pile.bare_step();
    report("bare step", bare);
    report("added by poses to the host", pile.step_and_poses() - bare);
    const int churned = std::max(bodies / 100, 1);
    pile.step_with_churn(churned);  // lets the buffers grow
    report("added by removing and adding 1% of the bodies", pile.step_with_churn(churned) - bare);
    report("added by a save and a restore", pile.step_with_rollback() - bare);
    report("ten rays for each body", pile.rays(10 * bodies));
    report("added by poses, events, 100 rays and a character", pile.whole_frame() - bare);
}

// Times the same heaps at rest twice: with only one heap awake, and then with sleep turned off.
void measure_sleep(const WorldDef& def, int bodies, const ReportTime& report) {
    constexpr int kMostSteps = 3000;
    World world(def);
    const Scene heaps = hundred_heaps(bodies);
    add_scene(world, heaps);
    const auto kept_awake = std::ranges::count_if(
        heaps.bodies, [](const SceneBody& body) { return body.def.motion == Motion::Dynamic && !body.def.can_sleep; });
    for (int i = 0; i < kSettlingSteps || (i < kMostSteps && world.statistics().awake_bodies > kept_awake); ++i)
        world.step(kTimeStep);
    const auto measure = [&] {
        for (int i = 0; i < kFrames; ++i) world.step(kTimeStep);
        const double time = mean_milliseconds(kFrames, [&] { world.step(kTimeStep); });
        report(std::to_string(world.statistics().bodies) + " bodies in heaps, " +
                   std::to_string(world.statistics().awake_bodies) + " awake",
               time);
    };
    measure();
    Settings settings = world.settings();
    settings.sleep = false;
    world.set_settings(settings);
    measure();
}

}  // namespace cairn::bench
