// Scenes of metre cubes at rest, in which any movement is the solver's error.
#include "scenes/builder.hpp"
#include "scenes/random.hpp"
#include "scenes/reference.hpp"

namespace cairn::scenes {
namespace {

/// Between the centres of neighbours in a course, so that they do not touch.
constexpr double kCubePitch = 1.05;

std::size_t add_cube_shape(Scene& scene) {
    return add_shape(scene, "cube", Box{{0.5, 0.5, 0.5}});
}

}  // namespace

Scene walls(int bodies) {
    constexpr int kCourses = 20;
    constexpr double kCubesInWall = kCourses * (kCourses + 1) / 2.0;
    const Plots plots = lay_out_plots(nearest_count(bodies / kCubesInWall), 24, 4);
    Scene scene = awake_scene(300);
    add_floor(scene, plots.floor_half_width);
    const std::size_t cube = add_cube_shape(scene);
    for (const Vec3& centre : plots.centres) {
        for (int course = 0; course < kCourses; ++course) {
            const int length = kCourses - course;
            for (int i = 0; i < length; ++i) {
                add_body(scene, cube, {centre.x + centred(i, length) * kCubePitch, course + 0.5, centre.z});
            }
        }
    }
    return scene;
}

Scene pyramid(int bodies) {
    // A pyramid of n courses holds about (n + ½)³ / 3 cubes.
    int courses = 1;
    while ((courses + 1) * (courses + 1) * (courses + 1) < 3 * bodies) ++courses;
    Scene scene = awake_scene(300);
    add_floor(scene, courses + 10);
    const std::size_t cube = add_cube_shape(scene);
    for (int course = 0; course < courses; ++course) {
        const int length = courses - course;
        for (int i = 0; i < length; ++i) {
            for (int j = 0; j < length; ++j) {
                add_body(scene, cube, {centred(i, length) * kCubePitch, course + 0.5, centred(j, length) * kCubePitch});
            }
        }
    }
    return scene;
}

Scene tower(int bodies) {
    Random random(1);
    Scene scene = awake_scene(600);
    add_floor(scene, 50);
    const std::size_t cube = add_cube_shape(scene);
    for (int course = 0; course < bodies; ++course) {
        add_body(scene, cube, {random.uniform(-0.01, 0.01), course + 0.5, random.uniform(-0.01, 0.01)});
    }
    return scene;
}

Scene anvil(int mass_ratio) {
    Scene scene = tower(4);
    scene.bodies.back().def.density *= mass_ratio;
    return scene;
}

}  // namespace cairn::scenes
