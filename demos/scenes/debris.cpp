// Scenes of many loose bodies of mixed shapes.
#include <array>
#include <cmath>

#include "scenes/builder.hpp"
#include "scenes/parts.hpp"
#include "scenes/random.hpp"
#include "scenes/reference.hpp"

namespace cairn::scenes {
namespace {

/// Between the centres of pieces at the start: room for the largest, however it is turned.
constexpr double kDebrisSpacing = 1.3;

/// A block of pieces, square from above.
struct Block {
    int pieces;
    int across;

    Block(int count, int layers)
        : pieces(count), across(static_cast<int>(std::ceil(std::sqrt(1.0 * count / layers)))) {}

    [[nodiscard]] double half_width() const { return across * (kDebrisSpacing / 2); }
};

/// Evenly spread over the unit sphere.
template <std::size_t Dimensions>
std::array<double, Dimensions> random_direction(Random& random) {
    std::array<double, Dimensions> direction{};
    double length_squared = 0;
    for (double& part : direction) {
        part = random.normal();
        length_squared += part * part;
    }
    for (double& part : direction) part /= std::sqrt(length_squared);
    return direction;
}

Hull random_rock(Random& random) {
    Hull rock{std::vector<Vec3>(16)};
    for (Vec3& point : rock.points) {
        const auto [x, y, z] = random_direction<3>(random);
        point = rounded({x * 0.6, y * 0.5, z * 0.55});
    }
    return rock;
}

void add_pieces(Scene& scene, const Block& block, double lowest) {
    Random random(1);
    const std::array shapes{add_shape(scene, "crate", Box{{0.35, 0.35, 0.35}}), add_shape(scene, "ball", Sphere{0.45}),
                            add_shape(scene, "pill", Capsule{0.3, 0.3}), add_shape(scene, "rock", random_rock(random))};
    const auto jittered = [&](int cell) {
        return centred(cell, block.across) * kDebrisSpacing + random.uniform(-0.04, 0.04);
    };
    scene.bodies.reserve(scene.bodies.size() + block.pieces);
    for (int piece = 0; piece < block.pieces; ++piece) {
        const int row = piece / block.across;
        const int layer = row / block.across;
        const Vec3 position{jittered(piece % block.across), lowest + layer * kDebrisSpacing,
                            jittered(row % block.across)};
        const std::size_t shape = shapes[random.below(shapes.size())];
        const auto [x, y, z, w] = random_direction<4>(random);
        add_body(scene, shape, position, {x, y, z, w});
    }
}

void add_bin(Scene& scene, double half_width) {
    const std::size_t facing_x = add_shape(scene, "wall_x", Box{{2, 20, half_width + 4}});
    const std::size_t facing_z = add_shape(scene, "wall_z", Box{{half_width + 4, 20, 2}});
    for (const double offset : {-(half_width + 2), half_width + 2}) {
        add_static_body(scene, facing_x, {offset, 16, 0});
        add_static_body(scene, facing_z, {0, 16, offset});
    }
}

/// A square of `cells` by `cells`, each 2 m wide.
Mesh hills(std::uint32_t cells) {
    Mesh mesh;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const double x = 2.0 * column - cells;
            const double z = 2.0 * row - cells;
            mesh.vertices.push_back(rounded({x, 1.5 + 1.5 * sine(x / 5) * cosine(z / 7), z}));
            if (row == cells || column == cells) continue;
            const std::uint32_t near = row * (cells + 1) + column;
            const std::uint32_t far = near + cells + 1;
            mesh.triangles.push_back({near, far, near + 1});
            mesh.triangles.push_back({near + 1, far, far + 1});
        }
    }
    return mesh;
}

}  // namespace

Scene pile(int bodies) {
    const Block block(bodies, 16);
    Scene scene = awake_scene(300);
    add_floor(scene, block.half_width() + 4);
    add_bin(scene, block.half_width());
    add_pieces(scene, block, 0.7);
    return scene;
}

Scene terrain(int bodies) {
    const Block block(bodies, 4);
    Scene scene = awake_scene(300);
    const auto cells = static_cast<std::uint32_t>(std::ceil(block.half_width())) + 2;
    add_static_body(scene, add_shape(scene, "hills", hills(cells)), {});
    add_bin(scene, block.half_width());
    add_pieces(scene, block, 3.7);
    return scene;
}

}  // namespace cairn::scenes
