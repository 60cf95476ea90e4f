// A castle of loose stones, and a ball on a chain that swings through it.
#include "scenes/parts.hpp"

namespace cairn::scenes {
namespace {

constexpr double kCourse = 0.5;
/// From the middle of the castle to that of a wall or a tower.
constexpr double kReach = 4;
constexpr int kWallCourses = 6;
constexpr int kTowerCourses = 9;

struct Stones {
    std::size_t whole, half, corner, roof;
};

/// A wall and the tower at its end.
void add_side(Scene& scene, const Stones& stones, const Quat& side) {
    const auto lay = [&](std::size_t shape, const Vec3& place, const Quat& turn = {}) {
        BodyDef& def = scene.bodies[add_body(scene, shape, rotate(side, place), side * turn)].def;
        def.density = 2000;
        def.user_data = shape == stones.roof ? kRed : paint(0xEEDDBC);
    };
    for (int course = 0; course < kWallCourses; ++course) {
        const double y = (course + 0.5) * kCourse;
        const int count = 6 - course % 2;
        for (int stone = 0; stone < count; ++stone) lay(stones.whole, {centred(stone, count), y, kReach});
        if (course % 2 == 0) continue;
        for (const double x : {-2.75, 2.75}) lay(stones.half, {x, y, kReach});
    }
    for (int merlon = 0; merlon < 5; ++merlon)
        lay(stones.half, {centred(merlon, 5), (kWallCourses + 0.5) * kCourse, kReach});

    for (int course = 0; course < kTowerCourses; ++course) {
        const Vec3 centre{kReach, (course + 0.5) * kCourse, kReach};
        for (int face = 0; face < 4; ++face) {
            const Quat turn = rotation_about(kY, face * kPi / 2);
            lay(stones.corner, centre + rotate(turn, {course % 2 ? 0.25 : -0.25, 0, 0.75}), turn);
        }
    }
    lay(stones.roof, {kReach, kTowerCourses * kCourse, kReach});
}

void add_wrecker(Scene& scene) {
    constexpr Vec3 kPivot{-4, 13, 0};
    constexpr int kLinks = 10;
    constexpr double kLink = 1;
    constexpr double kRadius = 1.2;

    std::vector<Child> gantry{rod(kPivot - 7 * kZ, kPivot + 7 * kZ, 0.25)};
    for (const double z : {-7, 7}) {
        for (const double x : {-3, 3}) gantry.push_back(rod({kPivot.x + x, 0, 1.2 * z}, kPivot + z * kZ, 0.2));
    }
    std::size_t above = add_structure(scene, "gantry", gantry);
    scene.bodies[above].def.user_data = kYellow;
    const Vec3 along = rotate(rotation_about(kZ, -1.25), -kY);
    for (int link = 0; link < kLinks; ++link) {
        const Vec3 top = kPivot + link * kLink * along;
        const std::size_t body = add_part(scene, rod(top, top + kLink * along, 0.1), 300);
        add_joint(scene, above, body, BallJoint{.anchor = top});
        scene.bodies[body].def.user_data = kIron;
        above = body;
    }
    const std::size_t ball = add_part(scene, {Sphere{kRadius}, kPivot + (kLinks * kLink + kRadius) * along}, 25'000);
    scene.bodies[ball].name = "ball";
    scene.bodies[ball].def.user_data = kIron;
    add_joint(scene, above, ball, BallJoint{.anchor = kPivot + kLinks * kLink * along});
}

}  // namespace

Scene castle() {
    Scene scene{.steps = 360};
    add_ground(scene);
    const auto stone = [&](const char* name, double size) {
        return add_shape(scene, name, Box{{size / 2 - 0.015, kCourse / 2, 0.235}});
    };
    const Hull roof{{{-1.1, 0, -1.1}, {1.1, 0, -1.1}, {1.1, 0, 1.1}, {-1.1, 0, 1.1}, {0, 1.6, 0}}};
    const Stones stones{stone("stone", 1), stone("half_stone", 0.5), stone("corner_stone", 1.5),
                        add_shape(scene, "roof", roof)};
    for (int side = 0; side < 4; ++side) add_side(scene, stones, rotation_about(kY, side * kPi / 2));
    add_wrecker(scene);
    return scene;
}

}  // namespace cairn::scenes
