#include "geometry/height_grid.hpp"

#include <algorithm>

#include "geometry/one_thread.hpp"

namespace cairn {
namespace {

GridPoint last_sample(GridPoint first, int columns, const std::vector<double>& heights) {
    return first + GridPoint{columns - 1, int(heights.size()) / columns - 1};
}

/// The box of the samples from `first` to `last`, given height_at(sample).
template <class HeightAt>
Bounds bounds_of_samples(const GridView& grid, GridPoint first, GridPoint last, const HeightAt& height_at) {
    double low = kHuge<double>;
    double high = -kHuge<double>;
    for (int row = first.row; row <= last.row; ++row) {
        for (int column = first.column; column <= last.column; ++column) {
            const double height = height_at(GridPoint{column, row});
            low = lesser(low, height);
            high = greater(high, height);
        }
    }
    return Bounds::between(grid.point(first, low), grid.point(last, high));
}

Bounds bounds_of_tree(const Bounds* nodes) {
    Bounds all = Bounds::empty();
    for (int k = 0; k < kBranches; ++k) all.include(nodes[k]);
    return all;
}

}  // namespace

HeightGrid::HeightGrid(const HeightField& field)
    : cells_(last_sample({0, 0}, field.columns, field.heights)),
      spacing_x_(field.spacing_x),
      spacing_z_(field.spacing_z) {
    const int tiles = view().tile_count();
    owners_.resize(tiles);
    tiles_.resize(tiles);
    nodes_.resize(Tree::node_count(tiles));
    write({0, 0}, field.columns, field.heights);
}

void HeightGrid::overwrite(const HeightPatch& patch) {
    write({patch.column, patch.row}, patch.columns, patch.heights);
}

void HeightGrid::write(GridPoint first, int columns, const std::vector<double>& heights) {
    constexpr int kCells = HeightTile::kCells;
    const GridView grid = view();
    const GridPoint last = last_sample(first, columns, heights);
    Bounds* const leaves = nodes_.data() + Tree::inner_node_count(grid.tile_count());

    const auto replace_tile = [&](int index) {
        const auto tile = tiles_[index] ? std::make_shared<HeightTile>(*tiles_[index]) : std::make_shared<HeightTile>();
        const GridPoint origin = grid.first_cell_of_tile(index);
        const int from = greater(first.column, origin.column);
        const int count = lesser(last.column, origin.column + kCells) + 1 - from;
        for (int row = greater(first.row, origin.row); row <= lesser(last.row, origin.row + kCells); ++row) {
            std::copy_n(&heights[(row - first.row) * columns + from - first.column], count,
                        &tile->heights[(row - origin.row) * HeightTile::kSamples + from - origin.column]);
        }
        fit_tree(*tile, index);
        leaves[index] = bounds_of_tree(tile->nodes.data());
        owners_[index] = tile;
        tiles_[index] = tile.get();
    };
    // A sample on the border between tiles is in all of them.
    const GridPoint low{greater(first.column - 1, 0) / kCells, greater(first.row - 1, 0) / kCells};
    const GridPoint high{lesser(last.column, cells_.column - 1) / kCells, lesser(last.row, cells_.row - 1) / kCells};
    for (int row = low.row; row <= high.row; ++row) {
        for (int column = low.column; column <= high.column; ++column) replace_tile(row * grid.tile_columns() + column);
    }
    OneThread thread;
    Tree::refit(thread, nodes_.data(), grid.tile_count(), [&](int tile) { return leaves[tile]; });
}

void HeightGrid::fit_tree(HeightTile& tile, int index) const {
    const GridView grid = view();
    const GridPoint origin = grid.first_cell_of_tile(index);
    const auto height_at = [&](GridPoint p) {
        return tile.heights[(p.row - origin.row) * HeightTile::kSamples + p.column - origin.column];
    };
    OneThread thread;
    Tree::refit(thread, tile.nodes.data(), HeightTile::kLeaves, [&](int block) {
        const GridPoint first = grid.first_cell_of_block(index, block);
        if (first.column >= cells_.column || first.row >= cells_.row) return Bounds::empty();
        return bounds_of_samples(grid, first, grid.end_of(first, HeightTile::kBlockCells), height_at);
    });
}

HeightField HeightGrid::field() const {
    const GridView grid = view();
    HeightField field{cells_.column + 1, {}, spacing_x_, spacing_z_};
    field.heights.reserve(field.columns * (cells_.row + 1));
    for (int row = 0; row <= cells_.row; ++row) {
        for (int column = 0; column <= cells_.column; ++column) field.heights.push_back(grid.height({column, row}));
    }
    return field;
}

Bounds HeightGrid::bounds() const {
    return bounds_of_tree(nodes_.data());
}

Collider<double> HeightGrid::collider() const {
    const Bounds all = bounds();
    const Vector3<double> half = view().point(cells_, greater(-all.low.y, all.high.y));
    return {half, ShapeKind::Mesh, length(half), 0, length(half), 0};
}

Bounds HeightGrid::bounds_near(const HeightPatch& patch) const {
    constexpr int kReach = 2;  // in cells
    const GridView grid = view();
    const GridPoint last = last_sample({patch.column, patch.row}, patch.columns, patch.heights);
    return bounds_of_samples(grid, {greater(patch.column - kReach, 0), greater(patch.row - kReach, 0)},
                             grid.end_of(last, kReach), [&](GridPoint p) { return grid.height(p); });
}

}  // namespace cairn
