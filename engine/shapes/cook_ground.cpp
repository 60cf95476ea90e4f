// Checks height fields, which geometry/height_grid.hpp then keeps as they are, and cooks a plane as a very wide box.
#include "checks/checks.hpp"
#include "shapes/cooking.hpp"

namespace cairn::cooking {
namespace {

void check_heights(const std::vector<double>& heights) {
    for (std::size_t i = 0; i < heights.size(); ++i) {
        if (abs(heights[i]) <= kLargestSize) continue;
        check::within("heights[" + std::to_string(i) + "]", heights[i], -kLargestSize, kLargestSize);
    }
}

void check_field(const HeightField& field) {
    check_count("heights", field.heights.size());
    const auto columns = static_cast<std::uint32_t>(check::within("columns", field.columns, 2, kLargestCount));
    const auto rows = static_cast<std::uint32_t>(field.heights.size() / columns);
    if (rows < 2 || field.heights.size() % columns != 0) {
        reject("heights", "must be two or more whole rows of " + std::to_string(columns) + ", but has " +
                              std::to_string(field.heights.size()) + " entries");
    }
    check::within("spacing_x", field.spacing_x, kSmallestSize, kLargestSize / columns);
    check::within("spacing_z", field.spacing_z, kSmallestSize, kLargestSize / rows);
    check_heights(field.heights);
    check_materials(field.materials, "cell_materials", field.cell_materials, std::size_t{columns - 1} * (rows - 1),
                    true);
}

}  // namespace

void check_patch(const HeightPatch& patch, int columns, int rows) {
    check::within("column", patch.column, 0, columns - 1);
    check::within("row", patch.row, 0, rows - 1);
    check::within("columns", patch.columns, 1, columns - patch.column);
    check_count("heights", patch.heights.size());
    const int count = int(patch.heights.size());
    if (count % patch.columns != 0 || count / patch.columns > rows - patch.row) {
        reject("heights", "must be from 1 to " + std::to_string(rows - patch.row) + " whole rows of " +
                              std::to_string(patch.columns) + ", but has " + std::to_string(count) + " entries");
    }
    check_heights(patch.heights);
}

Mesh mesh_of(const HeightField& field) {
    check_field(field);
    const auto columns = static_cast<std::uint32_t>(field.columns);
    const auto rows = static_cast<std::uint32_t>(field.heights.size() / columns);
    Mesh mesh{.materials = field.materials};
    for (std::uint32_t i = 0; i < field.heights.size(); ++i) {
        const std::uint32_t column = i % columns;
        const std::uint32_t row = i / columns;
        mesh.vertices.push_back({column * field.spacing_x, field.heights[i], row * field.spacing_z});
        if (column + 1 == columns || row + 1 == rows) continue;
        const std::uint8_t material = field.cell_materials.empty() ? 0 : field.cell_materials[i - row];
        if (material == kHole) continue;
        if (!field.materials.empty()) mesh.triangle_materials.insert(mesh.triangle_materials.end(), 2, material);
        mesh.triangles.push_back({i, i + columns, i + 1});
        mesh.triangles.push_back({i + 1, i + columns, i + columns + 1});
    }
    return mesh;
}

CookedGeometry cook_shape(const HeightField& field) {
    check_field(field);
    CookedGeometry cooked;
    cooked.collider.kind = ShapeKind::Mesh;
    return cooked;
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
