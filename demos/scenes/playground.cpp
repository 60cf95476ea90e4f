// Things for a character to climb, ride and push. The pilot adds the character.
#include <algorithm>
#include <cairn/character.hpp>

#include "scenes/parts.hpp"

namespace cairn::scenes {
namespace {

constexpr double kDeck = 1.6;

Child ramp(double left, double right, double foot, double top) {
    Hull wedge;
    for (const double x : {left, right})
        wedge.points.insert(wedge.points.end(), {{x, 0, foot}, {x, 0, top}, {x, kDeck, top}});
    return {wedge};
}

/// Stairs, a gentle ramp and one that is too steep lead up to a deck, with pillars to jump along beside it.
void add_deck(Scene& scene) {
    constexpr int kSteps = 8;
    std::vector<Child> parts{block({-4, 0, -8}, {4, kDeck, -5}), ramp(-4, -2, -0.5, -5), ramp(2, 4, -4, -5)};
    for (int step = 0; step < kSteps; ++step) {
        parts.push_back(block({-1, 0, -2.2 - 0.4 * step}, {1, kDeck * (step + 1) / kSteps, -1.8 - 0.4 * step}));
    }
    for (int pillar = 0; pillar < 3; ++pillar) {
        const double height = kDeck + 0.3 * pillar;
        parts.push_back({Cylinder{0.6, height / 2}, {5.5 + 1.9 * pillar, height / 2, -6.5}});
    }
    add_structure(scene, "deck", parts);
}

void add_rides(Scene& scene) {
    BodyDef& turntable =
        scene.bodies[add_body(scene, add_shape(scene, "turntable", Cylinder{2, 0.1}), {6, 0.1, 1})].def;
    turntable.user_data = kTeal;
    turntable.motion = Motion::Kinematic;
    turntable.angular_velocity = 0.8 * kY;

    constexpr Vec3 kPivot{-7, 0.5, 0};
    const std::size_t trestle =
        add_static_body(scene, add_shape(scene, "trestle", Box{{0.5, 0.22, 0.12}}), {kPivot.x, 0.22, kPivot.z});
    const std::size_t plank = add_part(scene, {Box{{0.6, 0.05, 2.5}}, kPivot, rotation_about(kX, 0.17)}, 40);
    scene.bodies[plank].name = "seesaw";
    scene.bodies[plank].def.user_data = kYellow;
    add_joint(scene, trestle, plank, HingeJoint{.anchor = kPivot});
}

void add_toys(Scene& scene) {
    const std::size_t crate = add_shape(scene, "crate", Box{{0.35, 0.35, 0.35}});
    for (int level = 0; level < 3; ++level) {
        for (int index = 0; index < 3 - level; ++index) {
            scene.bodies[add_body(scene, crate, {-3.5 + 0.75 * centred(index, 3 - level), 0.35 + 0.7 * level, 3})]
                .def.mass = 8;
        }
    }
    const std::size_t shape = add_shape(scene, "ball", Sphere{0.45});
    for (const Vec3& place : {Vec3{2.2, 0.45, 0.5}, Vec3{2.5, kDeck + 0.45, -6.5}}) {
        SceneBody& ball = scene.bodies[add_body(scene, shape, place)];
        ball.def.mass = 5;
        ball.material = {.restitution = 0.5, .rolling_resistance = 0.02};
    }
}

class Walker : public Pilot {
public:
    explicit Walker(World& world) : character_(world, {.position = {0, 0, 3}}) {}

    void steer(World& world, const Stick& stick, double time_step) override {
        constexpr double kWalkingSpeed = 4;
        constexpr double kJumpingSpeed = 5;
        const Vec3 way = stick.forward * stick.ahead + stick.right * cross(stick.ahead, kY);
        const Vec3 velocity = kWalkingSpeed / std::max(length(way), 1.0) * way;
        character_.move(world, {.velocity = velocity, .jump_speed = stick.jump ? kJumpingSpeed : 0}, time_step);
    }

    [[nodiscard]] BodyId body() const override { return character_.body(); }
    [[nodiscard]] std::unique_ptr<Pilot> clone() const override { return std::make_unique<Walker>(*this); }

private:
    Character character_;
};

}  // namespace

Scene playground() {
    Scene scene{.steps = 300};
    add_ground(scene);
    add_deck(scene);
    add_rides(scene);
    add_toys(scene);
    return scene;
}

std::unique_ptr<Pilot> playground_pilot(World& world, const Scene& /*scene*/) {
    return std::make_unique<Walker>(world);
}

}  // namespace cairn::scenes
