// Water with a current along x, and a wind that blows along −z, onto the quay. A boat circles among moored buoys until
// somebody takes the helm, crates float, and an iron block sinks.
#include <algorithm>

#include "scenes/parts.hpp"

namespace cairn::scenes {
namespace {

constexpr std::size_t kBoat = 4;
constexpr double kDepth = 3;
constexpr double kQuayEdge = -12;
/// Of the boat's round, about the origin.
constexpr double kRoundRadius = 6;

Material painted(std::uint32_t colour) {
    return {.id = material_paint(colour)};
}

Child painted(Child part, std::uint32_t colour) {
    part.material = painted(colour);
    return part;
}

/// The sea's surface is y = 0.
void add_sea(Scene& scene) {
    const std::size_t plane = add_shape(scene, "plane", Plane{});
    scene.bodies[add_static_body(scene, plane, -kDepth * kY)].def.user_data = paint(0xC8B88C);
    SceneBody& water = scene.bodies[add_static_body(scene, plane, {})];
    water.name = "water";
    water.def.fluid = Fluid{.velocity = 0.3 * kX, .damping = 0.2};
    SceneBody& air = scene.bodies[add_static_body(scene, add_shape(scene, "air", Box{{500, 50, 500}}), 50 * kY)];
    air.name = "air";
    air.def.fluid = Fluid{.density = 1.2, .velocity = -4 * kZ};
}

/// With a pier downstream, which catches what drifts.
void add_quay(Scene& scene) {
    std::vector<Child> parts{block({-30, -kDepth, -24}, {18, 1, kQuayEdge}),
                             block({15, -kDepth, kQuayEdge}, {18, 1, 8}),
                             painted({Cylinder{0.8, 2}, {16.5, 3, 6.5}}, 0xF0F0EA),
                             painted({Cylinder{0.6, 0.4}, {16.5, 5.4, 6.5}}, 0xD8483C)};
    for (int bollard = 0; bollard < 9; ++bollard)
        parts.push_back(painted({Cylinder{0.18, 0.25}, {-20.0 + 4 * bollard, 1.25, kQuayEdge - 0.6}}, 0x484C58));
    for (const double x : {-14, -4, 6}) {
        Hull shed;
        for (const double z : {-22, -16})
            shed.points.insert(shed.points.end(),
                               {{x - 3, 1, z}, {x + 3, 1, z}, {x - 3, 3.5, z}, {x + 3, 3.5, z}, {x, 5, z}});
        parts.push_back(painted({shed}, x == -4 ? 0x6C8CA8 : 0xB4654E));
    }
    scene.bodies[add_structure(scene, "quay", parts)].def.user_data = paint(0xCEC6B6);
}

/// Its bow is along x.
void add_boat(Scene& scene) {
    Hull hull{{{2.9, 0.6, 0}, {2.1, -0.35, 0}}};
    for (const double z : {-1, 1}) {
        hull.points.insert(hull.points.end(),
                           {{-2.3, 0.5, 0.9 * z}, {1.2, 0.55, z}, {-2.1, -0.35, 0.7 * z}, {0.9, -0.35, 0.7 * z}});
    }
    const Compound boat{{{hull},
                         painted(block({-1.1, 0.5, -0.6}, {0.5, 1.4, 0.6}), 0xF0F0EA),
                         painted(block({-1.25, 1.4, -0.7}, {0.7, 1.48, 0.7}), 0x484C58),
                         painted({Cylinder{0.17, 0.3}, {-0.6, 1.78, 0}}, 0xF2BA5C)}};
    SceneBody& body = scene.bodies[add_part(scene, {boat, kRoundRadius * kZ}, 2000)];
    body.name = "boat";
    body.def.centre = Vec3{-0.2, -0.1, 0};  // its engine and its ballast lie low
    body.def.user_data = kRed;
}

/// On a rope of short rods, from the sea bed. It starts upstream of its anchor, with the rope straight.
void add_buoy(Scene& scene, const Vec3& anchor) {
    constexpr int kLinks = 5;
    const Vec3 link = Vec3{-2, kDepth - 0.55, 0} / kLinks;
    Vec3 end = anchor + 0.1 * kY;
    std::size_t below = 0;
    for (int index = 0; index < kLinks; ++index, end += link) {
        const std::size_t body = add_part(scene, rod(end, end + link, 0.04), 5);
        scene.bodies[body].def.user_data = kHemp;
        add_joint(scene, below, body, BallJoint{.anchor = end});
        below = body;
    }
    const Compound buoy{{{Sphere{0.45}}, painted({Cylinder{0.05, 0.35}, 0.75 * kY}, 0x484C58)}};
    const std::size_t body = add_body(scene, add_shape(scene, "buoy", buoy), end + 0.45 * kY);
    scene.bodies[body].def.mass = 130;
    scene.bodies[body].def.centre = -0.25 * kY;
    scene.bodies[body].def.user_data = kYellow;
    add_joint(scene, below, body, BallJoint{.anchor = end});
}

void add_flotsam(Scene& scene) {
    const std::size_t crate = add_shape(scene, "crate", Box{{0.6, 0.35, 0.5}});
    for (int index = 0; index < 8; ++index) {
        const Vec3 place{-9 + 1.7 * index, 1 + 0.4 * index, kQuayEdge + 1.2 + index % 2};
        BodyDef& def = scene.bodies[add_body(scene, crate, place, rotation_about({0.3, 1, 0.2}, 0.4 * index))].def;
        def.density = 250 + 60 * index;
        def.user_data = kWood;
    }
    BodyDef& iron = scene.bodies[add_body(scene, add_shape(scene, "iron", Box{{0.4, 0.4, 0.4}}), {-1, 2, -2})].def;
    iron.density = 7800;
    iron.user_data = kIron;
    BodyDef& ball = scene.bodies[add_body(scene, add_shape(scene, "beach_ball", Sphere{0.4}), {-11, 1, 4})].def;
    ball.mass = 1;
    ball.user_data = kTeal;
}

/// An outboard motor, which pushes on the stern while that is in the water.
class Helm : public Pilot {
public:
    explicit Helm(const World& world) : boat_(world.body_at(kBoat)) {}

    void steer(World& world, const Stick& stick, double /*time_step*/) override {
        constexpr double kThrust = 5000, kSideThrust = 2500;
        taken_ = taken_ || stick.forward != 0 || stick.right != 0;
        const Pose pose = world.pose(boat_);
        const Stick helm = taken_ ? stick : go_round(pose);
        const Vec3 propeller = pose * Vec3{-2.2, -0.25, 0};
        const Vec3 force{kThrust * helm.forward, 0, -kSideThrust * helm.right};
        if (propeller.y < 0 && force != Vec3{})
            world.apply_force({.body = boat_, .linear = pose.rotation * force, .point = propeller});
    }

    [[nodiscard]] BodyId body() const override { return boat_; }
    [[nodiscard]] std::unique_ptr<Pilot> clone() const override { return std::make_unique<Helm>(*this); }

private:
    /// Heads for the point of the round that is a radian further on.
    static Stick go_round(const Pose& pose) {
        const Vec3 aim = rotation_about(kY, 1) * (kRoundRadius * normalised(Vec3{pose.position.x, 0, pose.position.z}));
        return {.forward = 0.7, .right = std::clamp(2 * normalised(inverse(pose) * aim).z, -1.0, 1.0)};
    }

    BodyId boat_;
    bool taken_ = false;
};

}  // namespace

Scene harbour() {
    Scene scene{.steps = 1200};
    add_sea(scene);
    add_quay(scene);
    add_boat(scene);
    for (const Vec3& place : {Vec3{0, 0, 0.5}, Vec3{-12, 0, -1}, Vec3{-8, 0, 9}, Vec3{10.5, 0, 5}})
        add_buoy(scene, place - kDepth * kY);
    add_flotsam(scene);
    return scene;
}

std::unique_ptr<Pilot> harbour_pilot(World& world, const Scene& /*scene*/) {
    return std::make_unique<Helm>(world);
}

}  // namespace cairn::scenes
