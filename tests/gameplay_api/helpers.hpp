#pragma once

#include "support/world.hpp"

namespace cairn::test {

/// Level, at y = 0, centred on the origin, with two triangles in each 1 m cell.
inline Mesh grid_mesh(std::uint32_t cells) {
    Mesh mesh;
    const std::uint32_t side = cells + 1;
    for (std::uint32_t row = 0; row < side; ++row) {
        for (std::uint32_t column = 0; column < side; ++column) {
            mesh.vertices.push_back({column - cells / 2.0, 0, row - cells / 2.0});
            if (row == cells || column == cells) continue;
            const std::uint32_t first = row * side + column;
            mesh.triangles.push_back({first, first + side, first + 1});
            mesh.triangles.push_back({first + 1, first + side, first + side + 1});
        }
    }
    return mesh;
}

inline Hull box_hull(const Vec3& half) {
    Hull hull;
    for (int i = 0; i < 8; ++i)
        hull.points.push_back({i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z});
    return hull;
}

/// Two 0.5 m cubes, at x = ±1.
inline Compound dumbbell() {
    const Box cube{{0.25, 0.25, 0.25}};
    return {{{cube, {-1, 0, 0}}, {cube, {1, 0, 0}}}};
}

template <class Edit>
void change(World& world, BodyId body, const Edit& edit) {
    BodyDef def = world.definition(body);
    edit(def);
    world.redefine(body, def);
}

}  // namespace cairn::test
