// A car that faces along z. Its front wheels steer, and its rear wheels drive.
#pragma once

#include <algorithm>
#include <vector>

#include "level.hpp"

namespace game {

class Car {
public:
    Car(cairn::World& world, const cairn::Vec3& ground)
        : chassis_(world.add_body({.shape = world.add_shape(cairn::Box{{0.8, 0.25, 1.8}}),
                                   .position = ground + cairn::Vec3{0, 0.7, 0},
                                   .mass = 1200,
                                   .layers = kCar})) {
        const cairn::ShapeId tyre = world.add_shape(cairn::Cylinder{kWheelRadius, 0.12}, {.friction = 1});
        const cairn::Freedom suspension{.limits = cairn::Limits{-0.15, 0.2},
                                        .spring = cairn::Spring{.stiffness = 40000, .damping = 4000}};
        for (const double z : {1.3, -1.3}) {
            for (const double x : {0.95, -0.95}) {
                const cairn::Vec3 hub = ground + cairn::Vec3{x, kWheelRadius, z};
                const cairn::BodyId wheel = world.add_body({.shape = tyre,
                                                            .position = hub,
                                                            .rotation = {0, 0, 1, 1},  // Lays its axis along x.
                                                            .mass = 30,
                                                            .layers = kCar});
                cairn::WheelJoint joint{.body_a = chassis_, .body_b = wheel, .anchor = hub, .suspension = suspension};
                if (z > 0) joint.steering = cairn::Freedom{.motor = servo(0)};
                (z > 0 ? front_ : rear_).push_back(world.add_joint(joint));
            }
        }
    }

    /// With a speed of 0, it brakes.
    void drive_towards(cairn::World& world, const cairn::Vec3& goal, double speed) const {
        const cairn::Vec3 ahead = inverse(world.pose(chassis_)) * goal;
        const double angle = std::clamp(ahead.x / length(ahead), -0.5, 0.5);
        for (const cairn::JointId wheel : front_) world.set_motor(wheel, servo(angle), cairn::Axis::Steering);
        for (const cairn::JointId wheel : rear_)
            world.set_motor(wheel, cairn::Motor{.speed = speed / kWheelRadius, .max_force = 700});
    }

    [[nodiscard]] cairn::BodyId chassis() const { return chassis_; }

private:
    static constexpr double kWheelRadius = 0.35;

    static cairn::Motor servo(double angle) { return {.target = angle, .max_force = 2000}; }

    cairn::BodyId chassis_;
    std::vector<cairn::JointId> front_, rear_;
};

}  // namespace game
