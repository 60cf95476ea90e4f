#include "scenes/road_car.hpp"

#include "scenes/parts.hpp"

namespace cairn::scenes {

Compound road_car_bodywork() {
    Hull tub;
    Hull cabin;
    for (const double z : {-0.72, 0.72}) {
        tub.points.insert(tub.points.end(),
                          {{1.7, -0.2, z}, {2, 0, z}, {1.9, 0.14, z}, {0.7, 0.28, z}, {-1.9, 0.3, z}, {-1.7, -0.2, z}});
        cabin.points.insert(
            cabin.points.end(),
            {{0.7, 0.28, 0.95 * z}, {0.1, 0.7, 0.75 * z}, {-0.8, 0.7, 0.75 * z}, {-1.5, 0.28, 0.95 * z}});
    }
    return {
        {{tub}, {.geometry = cabin, .material = Material{.id = material_paint(0x39465A)}, .relative_density = 0.1}}};
}

VehicleJoint road_car_wheels() {
    VehicleJoint car{.anti_roll_bars = {{0, 1, 12'000}, {2, 3, 6000}}};
    for (const double x : {kWheelbase / 2, -kWheelbase / 2}) {
        for (const double z : {-0.82, 0.82}) {
            car.wheels.push_back({.position = {x, 0, z},
                                  .width = 0.28,
                                  .max_steer = x > 0 ? kSteeringLock : 0,
                                  .drive = 1,
                                  .handbrake_torque = x > 0 ? 0.0 : 3000.0});
        }
    }
    return car;
}

std::size_t add_road_car(Scene& scene, std::size_t bodywork, const Pose& pose, const VehicleJoint& wheels) {
    const std::size_t chassis = add_body(scene, bodywork, pose.position, pose.rotation);
    scene.bodies[chassis].def.mass = 1200;
    scene.joints.push_back({.body_a = chassis, .def = wheels});
    return chassis;
}

}  // namespace cairn::scenes
