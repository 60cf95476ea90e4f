// A Galton board: balls run from a hopper through rows of pegs, and heap up in a bell curve.
#include "scenes/parts.hpp"
#include "scenes/random.hpp"

namespace cairn::scenes {
namespace {

constexpr int kBins = 17;
constexpr int kRows = 10;
constexpr double kPegPitch = 0.24;
constexpr double kRadius = 0.05;
constexpr double kBoardHalfWidth = kBins * kPegPitch / 2;
constexpr double kHalfDepth = 0.08;
constexpr double kBinTop = 1.8;
constexpr double kRowHeight = 0.19;
constexpr double kSpout = kBinTop + (kRows + 1) * kRowHeight;
constexpr double kTop = kSpout + 1.8;
/// With friction, two balls can jam between the pegs.
constexpr Material kSmooth{.friction = 0};

void add_board(Scene& scene) {
    const Child back = block({-kBoardHalfWidth, 0, -kHalfDepth - 0.05}, {kBoardHalfWidth, kTop, -kHalfDepth});
    scene.bodies[add_structure(scene, "back", {back}, kSmooth)].def.user_data = paint(0x4A5C7C);
    std::vector<Child> parts;
    for (int wall = 0; wall <= kBins; ++wall) {
        const double x = centred(wall, kBins + 1) * kPegPitch;
        const double top = wall % kBins == 0 ? kTop : kBinTop;
        parts.push_back(block({x - 0.012, 0, -kHalfDepth}, {x + 0.012, top, kHalfDepth}));
    }
    for (const double side : {-1, 1}) {
        const Vec3 low{side * 0.16, kSpout, 0};
        const Vec3 high{side * kBoardHalfWidth, kSpout + 1, 0};
        parts.push_back({Box{{0.02, length(high - low) / 2, kHalfDepth}}, 0.5 * (low + high), pointing(high - low)});
    }
    add_structure(scene, "walls", parts, kSmooth);

    const std::size_t peg = add_shape(scene, "peg", Capsule{0.035, kHalfDepth - 0.02});
    for (int row = 0; row < kRows; ++row) {
        const int count = kBins - 1 - row % 2;
        for (int index = 0; index < count; ++index) {
            const Vec3 place{centred(index, count) * kPegPitch, kBinTop + 0.03 + row * kRowHeight, 0};
            scene.bodies[add_static_body(scene, peg, place, pointing(kZ))].def.user_data = paint(0xF0E4CE);
        }
    }
}

}  // namespace

Scene galton() {
    constexpr int kAcross = 34;
    constexpr int kLayers = 4;
    // A ball that is slow to tip off a peg must not fall asleep there.
    Scene scene{.steps = 1080, .sleep = false};
    add_ground(scene);
    add_board(scene);
    Random random(1);
    const std::size_t shape = add_shape(scene, "ball", Sphere{kRadius});
    for (int index = 0; index < kAcross * kLayers; ++index) {
        const int layer = index / kAcross;
        const Vec3 place{centred(index % kAcross, kAcross) * 0.115 + random.uniform(-0.005, 0.005),
                         kSpout + 1.1 + layer * 0.11, 0};
        SceneBody& ball = scene.bodies[add_body(scene, shape, place)];
        ball.material = kSmooth;
        // A ball that kept its speed would run down a diagonal, and not choose afresh at each peg.
        ball.def.linear_damping = 6;
        ball.def.locked_travel.z = true;
    }
    return scene;
}

}  // namespace cairn::scenes
