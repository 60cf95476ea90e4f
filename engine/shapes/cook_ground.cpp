// Cooks height fields and planes. A height field collides as a mesh, and a plane as a very wide box.
#include "checks/checks.hpp"
#include "shapes/cooking.hpp"

namespace cairn::cooking {

Mesh mesh_of(const HeightField& field) {
    check_count("heights", field.heights.size());
    const auto columns = static_cast<std::uint32_t>(check::within("columns", field.columns, 2, kLargestCount));
    const auto rows = static_cast<std::uint32_t>(field.heights.size() / columns);
    if (rows < 2 || field.heights.size() % columns != 0) {
        reject("heights", "must be two or more whole rows of " + std::to_string(columns) + ", but has " +
                              std::to_string(field.heights.size()) + " entries");
    }
    check::within("spacing_x", field.spacing_x, kSmallestSize, kLargestSize / columns);
    check::within("spacing_z", field.spacing_z, kSmallestSize, kLargestSize / rows);
    Mesh mesh;
    for (std::uint32_t i = 0; i < field.heights.size(); ++i) {
        const std::uint32_t column = i % columns;
        const std::uint32_t row = i / columns;
        const double height = field.heights[i];
        if (!(abs(height) <= kLargestSize))
            check::within("heights[" + std::to_string(i) + "]", height, -kLargestSize, kLargestSize);
        mesh.vertices.push_back({column * field.spacing_x, height, row * field.spacing_z});
        if (column + 1 == columns || row + 1 == rows) continue;
        mesh.triangles.push_back({i, i + columns, i + 1});
        mesh.triangles.push_back({i + 1, i + columns, i + columns + 1});
    }
    return mesh;
}

CookedGeometry cook_shape(const HeightField& field) {
    return cook_shape(mesh_of(field));
}

CookedGeometry cook_shape(const Plane& /*plane*/) {
    // Positions are measured from the slab's centre, and at this depth a float still resolves two micrometres.
    constexpr double kHalfDepth = 16;
    CookedGeometry slab = cook_shape(Box{{kLargestSize, kHalfDepth, kLargestSize}});
    slab.frame.position.y = -kHalfDepth;
    slab.volume = 0;
    return slab;
}

}  // namespace cairn::cooking
