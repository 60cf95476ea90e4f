// A car with four driven wheels, on hills. It drives in a circle until somebody takes the wheel.
#include <algorithm>
#include <cmath>

#include "scenes/parts.hpp"

namespace cairn::scenes {
namespace {

constexpr std::size_t kChassis = 1;
constexpr double kWheelRadius = 0.45;
constexpr double kWheelTorque = 900;
constexpr double kSteeringTorque = 5000;

/// Level at the origin, and rising to a rim that keeps the car in.
double height_at(double x, double z) {
    const double out = std::sqrt(x * x + z * z);
    const double hills = 1.3 * sine(0.13 * x + 1) * sine(0.11 * z + 2) + 0.35 * sine(0.37 * x) * sine(0.41 * z + 1);
    const double rim = std::max(out - 60, 0.0);
    return hills * std::clamp((out - 4) / 12, 0.0, 1.0) + std::min(0.04 * rim * rim, 14.0);
}

void add_hills(Scene& scene) {
    constexpr int kSamples = 113;
    constexpr double kSpacing = 1.5;
    HeightField field{.columns = kSamples, .spacing_x = kSpacing, .spacing_z = kSpacing};
    for (int row = 0; row < kSamples; ++row) {
        for (int column = 0; column < kSamples; ++column) {
            field.heights.push_back(height_at(centred(column, kSamples) * kSpacing, centred(row, kSamples) * kSpacing));
        }
    }
    const double corner = centred(0, kSamples) * kSpacing;
    add_static_body(scene, add_shape(scene, "hills", field), {corner, 0, corner});
}

Compound bodywork() {
    Hull tub;
    Hull cabin;
    for (const double side : {-1, 1}) {
        const double x = 0.75 * side;
        tub.points.insert(
            tub.points.end(),
            {{x, -0.25, -1.7}, {x, 0, -2}, {x, 0.18, -1.9}, {x, 0.3, -0.7}, {x, 0.3, 1.8}, {x, -0.25, 1.7}});
        cabin.points.insert(cabin.points.end(),
                            {{0.95 * x, 0.3, -0.7}, {0.8 * x, 0.8, -0.2}, {0.8 * x, 0.8, 0.9}, {0.95 * x, 0.3, 1.4}});
    }
    return {{{tub}, {.geometry = cabin, .relative_density = 0.1}}};
}

Motor steering(double angle) {
    return {.target = angle, .max_force = kSteeringTorque};
}

/// The scene's first four joints are the wheels, with the front ones first.
class Driver : public Pilot {
public:
    explicit Driver(const World& world) : chassis_(world.body_at(kChassis)), wheels_(world.joints()) {}

    void steer(World& world, const Stick& stick, double time_step) override {
        constexpr double kTopSpeed = 16;
        constexpr double kSteeringRate = 2;
        taken_ = taken_ || stick.forward != 0 || stick.right != 0 || stick.jump;
        if (!taken_) return;
        // Less lock at speed keeps the car on its wheels.
        const double lock = 0.6 / (1 + length(world.velocity(chassis_)) / 8);
        angle_ += std::clamp(-stick.right * lock - angle_, -kSteeringRate * time_step, kSteeringRate * time_step);
        const Motor drive = stick.jump ? Motor{.max_force = 2 * kWheelTorque}
                            : stick.forward != 0
                                ? Motor{.speed = stick.forward * kTopSpeed / kWheelRadius, .max_force = kWheelTorque}
                                : Motor{.max_force = kWheelTorque / 10};
        for (const JointId wheel : wheels_) world.set_motor(wheel, drive);
        for (const JointId wheel : {wheels_[0], wheels_[1]}) world.set_motor(wheel, steering(angle_), Axis::Steering);
    }

    [[nodiscard]] BodyId body() const override { return chassis_; }
    [[nodiscard]] std::unique_ptr<Pilot> clone() const override { return std::make_unique<Driver>(*this); }

private:
    BodyId chassis_;
    std::vector<JointId> wheels_;
    double angle_ = 0;
    bool taken_ = false;
};

}  // namespace

Scene car() {
    Scene scene{.steps = 900};
    add_hills(scene);
    scene.bodies[add_part(scene, {bodywork(), {0, 0.95, 0}}, 1000)].name = "car";
    scene.bodies[kChassis].def.user_data = kRed;
    const std::size_t tyre = add_shape(scene, "wheel", Cylinder{kWheelRadius, 0.17});
    for (const double z : {-1.25, 1.25}) {
        for (const double x : {-1, 1}) {
            const Vec3 hub{x, kWheelRadius, z};
            const std::size_t wheel = add_body(scene, tyre, hub, kOnItsSide);
            scene.bodies[wheel].def.mass = 40;
            scene.bodies[wheel].def.user_data = kIron;
            scene.bodies[wheel].material.friction = 1.6;
            WheelJoint joint{.anchor = hub, .axle = -kX};
            joint.suspension = {.limits = Limits{-0.15, 0.3}, .spring = Spring{.stiffness = 25'000, .damping = 2500}};
            if (z < 0) joint.steering = {.motor = steering(0.1)};
            joint.drive.motor = {.speed = 7 / kWheelRadius, .max_force = kWheelTorque};
            add_joint(scene, kChassis, wheel, joint);
        }
    }
    const std::size_t crate = add_shape(scene, "crate", Box{{0.55, 0.55, 0.55}});
    for (int index = 0; index < 12; ++index) {
        const int column = index / 3;
        const double x = -4 + 1.2 * centred(column, 4);
        scene.bodies[add_body(scene, crate, {x, height_at(x, -15) + 0.7 + index % 3 * 1.11, -15})].def.mass = 12;
    }
    return scene;
}

std::unique_ptr<Pilot> car_pilot(World& world, const Scene& /*scene*/) {
    return std::make_unique<Driver>(world);
}

}  // namespace cairn::scenes
