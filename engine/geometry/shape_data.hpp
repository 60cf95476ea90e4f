// What the host keeps of a shape.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "geometry/height_grid.hpp"
#include "geometry/mesh_triangle.hpp"
#include "geometry/part_tree.hpp"

namespace cairn {

/// The materials of a mesh or a height field, as they were given.
struct Palette {
    std::vector<Material> materials;
    std::vector<std::uint8_t> indices;  // for each triangle or cell
};

/// A geometry and all that is made from it. It never changes, so shapes, snapshots, worlds and threads share it.
class ShapeData {
public:
    /// Checks and cooks it.
    [[nodiscard]] static std::shared_ptr<const ShapeData> of(const Geometry& geometry);

    /// For a solid.
    [[nodiscard]] std::shared_ptr<const ShapeData> with_frame(const Transform<double>& other) const;
    /// For a height field, and a patch that fits it.
    [[nodiscard]] std::shared_ptr<const ShapeData> with_heights(const HeightPatch& patch) const;

    /// As it was given. A mesh or a height field is large, so it is made from the cooked one when it is first needed.
    [[nodiscard]] const Geometry& geometry() const;

    /// Or a height field.
    [[nodiscard]] bool is_mesh() const { return cooked.collider.kind == ShapeKind::Mesh; }
    /// With the host's pointers.
    [[nodiscard]] MeshView mesh_view() const;
    /// Those of its palette.
    [[nodiscard]] std::span<const Material> materials() const;
    /// 0 for a solid.
    [[nodiscard]] int triangle_count() const;

    CookedGeometry cooked;
    std::vector<Bounds> nodes;  // of the tree over a mesh's triangles or a compound's children
    std::optional<HeightGrid> grid;
    std::shared_ptr<const Palette> palette;  // or null
    bool is_reframed = false;                // for a body that was given its centre or inertia

private:
    static std::shared_ptr<ShapeData> from(CookedGeometry cooked);
    static std::shared_ptr<ShapeData> from(HeightGrid grid, std::shared_ptr<const Palette> palette);

    mutable std::mutex mutex_;
    mutable std::shared_ptr<const Geometry> geometry_;
};

}  // namespace cairn
