// A conveyor that sorts parcels by height. Two slanted bars sweep off those that are too tall to pass under them.
#include <array>
#include <utility>

#include "scenes/parts.hpp"
#include "scenes/random.hpp"

namespace cairn::scenes {
namespace {

constexpr double kBelt = 1.5;
constexpr double kBeltHalfWidth = 0.6;

void add_bin(std::vector<Child>& parts, double x, double z) {
    constexpr double kHalf = 1.25;
    constexpr double kHeight = 0.6;
    for (const double side : {-kHalf, kHalf}) {
        parts.push_back(block({x + side - 0.04, 0, z - kHalf}, {x + side + 0.04, kHeight, z + kHalf}));
        parts.push_back(block({x - kHalf, 0, z + side - 0.04}, {x + kHalf, kHeight - 0.005, z + side + 0.04}));
    }
}

void add_machine(Scene& scene) {
    const Child belt = block({-13, kBelt - 0.15, -kBeltHalfWidth}, {7, kBelt, kBeltHalfWidth});
    SceneBody& body = scene.bodies[add_static_body(scene, add_shape(scene, "belt", belt.geometry), belt.position)];
    body.def.surface_velocity = 1.5 * kX;
    body.material.friction = 0.3;

    std::vector<Child> frame(8);
    for (int leg = 0; leg < std::ssize(frame); ++leg)
        frame[leg] = block({-12.6 + 2.7 * leg, 0, -0.4}, {-12.45 + 2.7 * leg, kBelt - 0.15, 0.4});
    add_bin(frame, 2.2, 1.6);
    add_bin(frame, 5.4, 1.6);
    add_bin(frame, 8.1, 0);
    add_structure(scene, "frame", frame);

    std::vector<Child> bars;
    for (const auto& [x, height] : {std::pair(-0.4, 0.51), std::pair(2.8, 0.31)}) {
        const Vec3 root{x, kBelt + height, -0.75};
        bars.push_back(rod(root, root + Vec3{2.3, 0, 1.4}, 0.04));
        bars.push_back(rod({x, 0, root.z}, root, 0.05));
    }
    add_structure(scene, "bars", bars, {.friction = 0});
}

}  // namespace

Scene sorter() {
    constexpr int kParcels = 12;
    Scene scene{.steps = 1080};
    add_ground(scene);
    add_machine(scene);
    constexpr std::array kHeights{0.2, 0.4, 0.6};
    const std::array shapes{add_shape(scene, "flat", Box{{0.27, kHeights[0] / 2, 0.27}}),
                            add_shape(scene, "middling", Box{{0.27, kHeights[1] / 2, 0.27}}),
                            add_shape(scene, "tall", Box{{0.27, kHeights[2] / 2, 0.27}})};
    Random random(1);
    for (int index = 0; index < kParcels; ++index) {
        const int kind = (index + index / 3 + 2) % 3;
        const Vec3 place{-0.4 - 1.1 * index, kBelt + kHeights[kind] / 2, random.uniform(-0.1, 0.1)};
        const Quat turn = rotation_about(kY, random.uniform(-0.3, 0.3));
        BodyDef& parcel = scene.bodies[add_body(scene, shapes[kind], place, turn)].def;
        parcel.density = 150;
        parcel.user_data = std::array{kTeal, kYellow, kRed}[kind];
    }
    return scene;
}

}  // namespace cairn::scenes
