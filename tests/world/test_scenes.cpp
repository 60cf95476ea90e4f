#include "test_scenes.hpp"

#include "support/random.hpp"
#include "support/vectors.hpp"

namespace cairn::test {
namespace {

constexpr Quat kAlongZ{1, 0, 0, 1};

std::size_t add(Scene& scene, const Geometry& geometry, const BodyDef& def, const Material& material = {}) {
    scene.shapes.push_back({.geometry = geometry});
    scene.bodies.push_back({.shape = scene.shapes.size() - 1, .material = material, .def = def});
    return scene.bodies.size() - 1;
}

void add_loaded_tray(Scene& scene) {
    add(scene, Box{{2, 0.1, 2}}, {.position = {-10, 0.1, 0}, .mass = 20});
    for (const double x : marks(-11.5, 0.5, 7)) {
        for (const double z : marks(-1.5, 0.5, 7))
            add(scene, Box{{0.2, 0.2, 0.2}}, {.position = {x, 0.45, z}, .mass = 2});
    }
}

void add_sliding_and_rolling(Scene& scene) {
    for (const double x : marks(0, 1, 8))
        add(scene, Box{{0.5, 0.5, 1}}, {.position = {x, 0.5, 10}, .motion = Motion::Static}, {.friction = 0});
    add(scene, Box{{0.2, 0.2, 0.2}}, {.position = {0, 1.2, 10}, .velocity = {5, 0, 0}});
    add(scene, level_mesh(marks(-1, 0.5, 12), marks(-1, 0.5, 5)), {.position = {0, 1, 14}, .motion = Motion::Static});
    add(scene, Cylinder{0.3, 0.4}, {.position = {0, 1.3, 14}, .rotation = kAlongZ, .velocity = {4, 0, 0}},
        {.rolling_resistance = 0.02});
    add(scene, Box{{3, 0.2, 1}}, {.position = {0, 0.2, 18}, .motion = Motion::Static, .surface_velocity = {1, 0, 0}});
    add(scene, Cylinder{0.3, 0.2}, {.position = {0, 0.6, 18}});
    add(scene, Box{{1, 0.1, 1}},
        {.position = {8, 1, 18}, .motion = Motion::Kinematic, .velocity = {0, 0.2, 0}, .angular_velocity = {0, 1, 0}});
    add(scene, Capsule{0.1, 0.3}, {.position = {8.3, 1.2, 18}, .rotation = kAlongZ});
}

void add_shots(Scene& scene) {
    // The stack is asleep by the time that the slow ball reaches it.
    for (const double y : marks(0.25, 0.5, 3)) add(scene, Box{{0.25, 0.25, 0.25}}, {.position = {10, y, -10}});
    add(scene, Sphere{0.3}, {.position = {4, 0.3, -10}, .velocity = {5, 0, 0}}, {.friction = 0});
    add(scene, Box{{0.01, 3, 3}}, {.position = {10, 3, -18}, .motion = Motion::Static});
    add(scene, Box{{0.05, 0.05, 0.05}},
        {.position = {-9, 2, -18}, .velocity = {220, 0, 0}, .angular_velocity = {9, 20, 3}});
    add(scene, Sphere{0.1}, {.position = {-9, 4, -19}, .velocity = {150, 0, 0}}, {.restitution = 0.5});
    add(scene, Sphere{0.1}, {.position = {8, 4.05, -19}, .velocity = {-90, 0, 0}});
    add(scene, Box{{1, 0.04, 0.04}},
        {.position = {0, 2, -24}, .motion = Motion::Kinematic, .angular_velocity = {0, 45, 0}});
    add(scene, Sphere{0.05}, {.position = {0, 2, -24.8}});
}

void add_machines(Scene& scene) {
    const std::size_t ram = add(scene, Box{{0.3, 0.3, 0.3}}, {.position = {15, 2, 0}, .mass = 5});
    const std::size_t arm = add(scene, Box{{0.6, 0.05, 0.05}}, {.position = {15.6, 2, 0.5}, .mass = 2});
    const std::size_t hand = add(scene, Sphere{0.1}, {.position = {16.3, 2, 0.5}, .mass = 1});
    const std::size_t bob =
        add(scene, Capsule{0.05, 0.2}, {.position = {16.3, 1.6, 0.5}, .mass = 9, .angular_damping = 1});
    scene.joints = {{{},
                     ram,
                     SliderJoint{.anchor = {15, 2, 0},
                                 .axis = kY,
                                 .limits = Limits{-1, 1},
                                 .motor = Motor{.target = 0.7, .max_force = 900}}},
                    {ram, arm,
                     HingeJoint{.anchor = {15, 2, 0.5},
                                .axis = kZ,
                                .limits = Limits{-4, 4},
                                .motor = Motor{.speed = 3, .max_force = 400}}},
                    {arm, hand, FixedJoint{.anchor = {16.2, 2, 0.5}}},
                    {hand, bob, BallJoint{.anchor = {16.3, 1.9, 0.5}}}};
}

void add_bouncing_heap(Scene& scene) {
    TestRandom random(5);
    const std::vector<Geometry> kinds{Box{{0.2, 0.3, 0.25}}, Sphere{0.3}, Capsule{0.15, 0.2}, Cylinder{0.3, 0.15},
                                      box_hull({0.3, 0.1, 0.2}, {0.1, 0, 0})};
    for (int i = 0; i < 30; ++i) {
        add(scene, kinds[i % kinds.size()],
            {.position = Vec3{0, 1 + 0.3 * i, 0} + random.vector(0.5),
             .rotation = random.rotation(),
             .angular_velocity = random.vector(6)},
            {.restitution = 0.4 * (i % 3)});
    }
}

}  // namespace

Mesh level_mesh(const std::vector<double>& xs, const std::vector<double>& zs) {
    Mesh mesh;
    const auto width = static_cast<std::uint32_t>(xs.size());
    for (const double z : zs) {
        for (const double x : xs) mesh.vertices.push_back({x, 0, z});
    }
    for (std::uint32_t corner = 0; corner + width < mesh.vertices.size(); ++corner) {
        if (corner % width == width - 1) continue;
        mesh.triangles.push_back({corner, corner + width, corner + 1});
        mesh.triangles.push_back({corner + 1, corner + width, corner + width + 1});
    }
    return mesh;
}

std::vector<double> marks(double first, double pitch, int count) {
    std::vector<double> result(count);
    for (int i = 0; i < count; ++i) result[i] = first + pitch * i;
    return result;
}

Hull box_hull(const Vec3& half_extents, const Vec3& centre) {
    Hull hull;
    for (const double x : {-half_extents.x, half_extents.x}) {
        for (const double y : {-half_extents.y, half_extents.y}) {
            for (const double z : {-half_extents.z, half_extents.z}) hull.points.push_back(centre + Vec3{x, y, z});
        }
    }
    return hull;
}

Scene mixed_scene() {
    Scene scene{.name = "mixed", .steps = 150};
    add(scene, Box{{40, 1, 40}}, {.position = {0, -1, 0}, .motion = Motion::Static});
    add_loaded_tray(scene);
    add_sliding_and_rolling(scene);
    add_shots(scene);
    add_machines(scene);
    add_bouncing_heap(scene);
    return scene;
}

}  // namespace cairn::test
