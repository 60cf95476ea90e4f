// A wall of glued bricks, with a gateway that only the glue holds up, and a gun that fires shells at it.
#include <algorithm>
#include <array>
#include <cmath>

#include "scenes/parts.hpp"

namespace cairn::scenes {
namespace {

constexpr std::size_t kGround = 0, kShell = 2, kFireball = 3;
/// A brick is two of these long, and one high.
constexpr double kUnit = 0.4;
/// A thinner wall, or stronger glue, topples whole at the first blast.
constexpr double kThickness = 1;
constexpr int kWallUnits = 20, kWallCourses = 9;
constexpr int kGateStart = 7, kGateEnd = 13, kGateCourses = 5;
constexpr JointOptions kGlue{.break_force = 100'000, .break_torque = 50'000};
/// The lowest course bears the whole wall, and nearly twice that for a moment as the glue first takes the weight.
constexpr JointOptions kFooting{.break_force = 200'000, .break_torque = 100'000};

constexpr Vec3 kMuzzle{-3, 1.3, 9};
constexpr double kShellRadius = 0.16;
constexpr auto kTargets = std::to_array<Vec3>({{2.8, 2.8, 0}, {-2.8, 2.4, 0}, {0, 3, 0}, {2.4, 1, 0}, {-2.2, 0.9, 0}});

/// It fills the units of its course from `start` up to `end`.
struct Brick {
    std::size_t body;
    int course, start, end;
};

Vec3 place_of(double unit, double course) {
    return {(unit - kWallUnits / 2.0) * kUnit, course * kUnit, 0};
}

/// A running bond, with half bricks at its ends and beside the gateway.
std::vector<Brick> lay_bricks(Scene& scene) {
    constexpr double kHalf = kUnit / 2 - 0.005;
    const std::size_t whole = add_shape(scene, "brick", Box{{kHalf + kUnit / 2, kHalf, kThickness / 2}});
    const std::size_t half = add_shape(scene, "brick_half", Box{{kHalf, kHalf, kThickness / 2}});
    std::vector<Brick> bricks;
    for (int course = 0; course < kWallCourses; ++course) {
        const auto is_filled = [&](int unit) {
            return unit < kWallUnits && (course >= kGateCourses || unit < kGateStart || unit >= kGateEnd);
        };
        for (int unit = 0; unit < kWallUnits; ++unit) {
            if (!is_filled(unit)) continue;
            const int units = (unit + course) % 2 == 0 && is_filled(unit + 1) ? 2 : 1;
            const std::size_t body =
                add_body(scene, units == 2 ? whole : half, place_of(unit + units / 2.0, course + 0.5));
            scene.bodies[body].def.density = 1800;
            scene.bodies[body].def.user_data = paint(0xCC7452);
            bricks.push_back({body, course, unit, unit + units});
            unit += units - 1;
        }
    }
    return bricks;
}

/// Each brick is glued to the one before it in its course, and to what it lies on.
void glue(Scene& scene, const std::vector<Brick>& bricks) {
    const auto join = [&](std::size_t a, std::size_t b, const Vec3& anchor) {
        add_joint(scene, a, b, FixedJoint{.anchor = anchor});
        scene.joints.back().options = a == kGround ? kFooting : kGlue;
    };
    for (const Brick& brick : bricks) {
        if (brick.course == 0) join(kGround, brick.body, place_of((brick.start + brick.end) / 2.0, 0));
        for (const Brick& other : bricks) {
            const int start = std::max(brick.start, other.start);
            const int end = std::min(brick.end, other.end);
            if (other.course == brick.course && other.end == brick.start)
                join(other.body, brick.body, place_of(start, brick.course + 0.5));
            if (other.course + 1 == brick.course && start < end)
                join(other.body, brick.body, place_of((start + end) / 2.0, brick.course));
        }
    }
}

/// The shell and its fireball are disabled between shots.
void add_gun(Scene& scene) {
    const Vec3 back = normalised(kMuzzle - Vec3{0, 5, 0});
    const Vec3 trunnion = kMuzzle + 1.4 * back;
    std::vector<Child> gun{{Cylinder{0.22, 0.9}, kMuzzle + 1.15 * back, pointing(-back)}};
    const Vec3 axle = normalised(cross(back, kY));
    for (const double side : {-0.4, 0.4}) {
        gun.push_back({Cylinder{0.6, 0.07}, Vec3{trunnion.x, 0.6, trunnion.z} + side * axle, pointing(axle),
                       Material{.id = material_paint(0xC08A56)}});
    }
    scene.bodies[add_structure(scene, "gun", gun)].def.user_data = kIron;

    BodyDef& shell = scene.bodies[add_part(scene, {Sphere{kShellRadius}, kMuzzle}, 30)].def;
    shell.user_data = kIron;
    shell.enabled = false;
    // With no layers, it is only seen.
    BodyDef& fireball = scene.bodies[add_body(scene, add_shape(scene, "fireball", Sphere{0.8}), kY)].def;
    fireball.motion = Motion::Kinematic;
    fireball.layers = fireball.mask = 0;
    fireball.user_data = paint(0xFFC040);
    fireball.enabled = false;
}

class Gunner : public Pilot {
public:
    explicit Gunner(const World& world) : shell_(world.body_at(kShell)), fireball_(world.body_at(kFireball)) {}

    void steer(World& world, const Stick& /*stick*/, double time_step) override {
        constexpr double kReloadSeconds = 2;
        glow_seconds_ -= time_step;
        if (glow_seconds_ <= 0) world.set_enabled(fireball_, false);
        if (world.definition(shell_).enabled) burst_if_near(world, time_step);
        seconds_ += time_step;
        if (shots_ < kTargets.size() && seconds_ >= kReloadSeconds * (shots_ + 1)) fire(world, kTargets[shots_++]);
    }

    [[nodiscard]] BodyId body() const override { return {}; }
    [[nodiscard]] std::unique_ptr<Pilot> clone() const override { return std::make_unique<Gunner>(*this); }

private:
    void fire(World& world, const Vec3& target) const {
        constexpr double kFlightSeconds = 0.5;
        world.set_enabled(shell_, true);
        world.teleport(shell_, {kMuzzle});
        world.set_velocity(shell_,
                           {(target - kMuzzle) / kFlightSeconds - kFlightSeconds / 2 * world.settings().gravity});
    }

    /// The fuse looks one step ahead. The last step's hits would not do, since a restore does not bring them back.
    void burst_if_near(World& world, double time_step) {
        const BodyDef shell = world.definition(shell_);
        const double reach = length(shell.velocity) * time_step;
        if (reach == 0) return;
        if (!world.cast_shape({shell.shape, {shell.position}, shell.velocity, reach}, {.ignore = shell_})) return;
        world.set_enabled(shell_, false);
        world.explode({.position = shell.position, .radius = 0.8, .impulse = 12'000, .max_speed = 20});
        world.teleport(fireball_, {shell.position});
        world.set_enabled(fireball_, true);
        glow_seconds_ = 0.12;
    }

    BodyId shell_, fireball_;
    std::size_t shots_ = 0;
    double seconds_ = 0;
    double glow_seconds_ = 0;  ///< Until the fireball goes out.
};

}  // namespace

Scene siege() {
    Scene scene{.steps = 780};
    add_ground(scene);
    add_gun(scene);
    glue(scene, lay_bricks(scene));
    return scene;
}

std::unique_ptr<Pilot> siege_pilot(World& world, const Scene& /*scene*/) {
    return std::make_unique<Gunner>(world);
}

}  // namespace cairn::scenes
