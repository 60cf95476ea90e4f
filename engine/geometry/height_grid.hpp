// The memory of a height field, which grid_view.hpp describes.
#pragma once

#include <cairn/shape.hpp>
#include <memory>
#include <vector>

#include "geometry/grid_view.hpp"

namespace cairn {

/// Copies share their tiles, until `overwrite` gives one of them tiles of its own. Nothing here checks its input.
class HeightGrid {
public:
    explicit HeightGrid(const HeightField& field);

    /// Replaces the tiles that a patch touches.
    void overwrite(const HeightPatch& patch);

    [[nodiscard]] GridView view() const { return {tiles_.data(), nodes_.data(), cells_, spacing_x_, spacing_z_}; }
    [[nodiscard]] HeightField field() const;
    /// It is centred on the first sample, so that new heights do not move it.
    [[nodiscard]] Collider<double> collider() const;
    [[nodiscard]] Bounds bounds() const;

    /// Holds the triangles whose contacts depend on a patch's samples: those that have one as a corner, and their
    /// neighbours.
    [[nodiscard]] Bounds bounds_near(const HeightPatch& patch) const;

private:
    void write(GridPoint first, int columns, const std::vector<double>& heights);
    void fit_tree(HeightTile& tile, int index) const;

    GridPoint cells_;
    double spacing_x_, spacing_z_;
    std::vector<std::shared_ptr<const HeightTile>> owners_;
    std::vector<const HeightTile*> tiles_;
    std::vector<Bounds> nodes_;
};

}  // namespace cairn
