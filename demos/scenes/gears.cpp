// A motor drives a train of gears. Gear joints carry the load, and the teeth are set so that they mesh.
#include <array>

#include "scenes/parts.hpp"

namespace cairn::scenes {
namespace {

/// The pitch radius for each tooth.
constexpr double kRadiusPerTooth = 0.04;
constexpr double kHalfThickness = 0.08;

struct Gear {
    int teeth;
    double bearing;  ///< From the gear before, anticlockwise from x.
};

constexpr auto kTrain = std::to_array<Gear>({{10, 0}, {24, 0.7}, {12, -0.6}, {18, 0.9}, {8, -0.2}, {32, -0.65}});

/// A tooth points along x.
Compound toothed_wheel(int teeth) {
    const double pitch = teeth * kRadiusPerTooth;
    Hull tooth;
    for (const double side : {-1, 1}) {
        for (const double z : {-kHalfThickness, kHalfThickness}) {
            tooth.points.insert(
                tooth.points.end(),
                {{pitch - 0.11, side * 0.07, z}, {pitch, side * 0.055, z}, {pitch + 0.07, side * 0.025, z}});
        }
    }
    Compound wheel{
        {{Cylinder{pitch - 0.09, kHalfThickness + 0.005}, {}, pointing(kZ)}, {Cylinder{0.1, 0.16}, {}, pointing(kZ)}}};
    for (int index = 0; index < teeth; ++index)
        wheel.children.push_back({tooth, {}, rotation_about(kZ, 2 * kPi * index / teeth)});
    return wheel;
}

}  // namespace

Scene gears() {
    Scene scene{.steps = 600};
    add_ground(scene);
    std::vector<Child> posts;
    Vec3 centre{-3, 1.7, 0};
    double phase = 0;
    std::size_t driver = 0;
    for (std::size_t index = 0; index < kTrain.size(); ++index) {
        const auto [teeth, bearing] = kTrain[index];
        const int teeth_before = index > 0 ? kTrain[index - 1].teeth : 0;
        HingeJoint axle{.axis = kZ};
        if (index == 0) {
            axle.motor = Motor{.speed = 2, .max_force = 2000};
        } else {
            centre = centre + rotate(rotation_about(kZ, bearing), (teeth + teeth_before) * kRadiusPerTooth * kX);
            // Where the two meet, a tooth of one faces a gap of the other.
            phase = bearing + kPi - (kPi - teeth_before * (bearing - phase)) / teeth;
        }
        const std::size_t shape = add_shape(scene, "gear_" + std::to_string(teeth), toothed_wheel(teeth));
        const std::size_t gear = add_body(scene, shape, centre, rotation_about(kZ, phase));
        scene.bodies[gear].def.layers = 2;
        scene.bodies[gear].def.mask = 1;
        scene.bodies[gear].def.density = 300;
        posts.push_back(block({centre.x - 0.1, 0, -0.35}, {centre.x + 0.1, centre.y + 0.12, -0.19}));

        axle.anchor = scene.bodies[gear].def.position;
        const std::size_t hinge = scene.joints.size();
        scene.joints.push_back({.body_b = gear, .def = axle});
        if (index > 0)
            scene.joints.push_back(
                {.def = GearJoint{.ratio = -1.0 * teeth_before / teeth}, .first = driver, .second = hinge});
        driver = hinge;
    }
    add_structure(scene, "posts", posts);
    return scene;
}

}  // namespace cairn::scenes
