// A height field as kernels read it. It stays a grid: its triangles and their boxes are worked out when they are
// needed.
//
// The cells are stored in square tiles, so that an edit replaces only a few. One Tree is over the tiles, and each tile
// has another over its blocks of cells. The leaves of both go row after row.
#pragma once

#include <array>
#include <cairn/shape.hpp>

#include "geometry/tree.hpp"

namespace cairn {

/// The column and row of a sample, or of the cell, block or tile that starts there. Or a count of columns and rows.
struct GridPoint {
    int column, row;

    CAIRN_KERNEL GridPoint operator+(const GridPoint& p) const { return {column + p.column, row + p.row}; }
};

struct HeightTile {
    // Along each side. A tile repeats the samples that it shares with the next, so no cell needs two tiles.
    static constexpr int kCells = 32;
    static constexpr int kSamples = kCells + 1;
    static constexpr int kBlockCells = 4;
    static constexpr int kBlocks = kCells / kBlockCells;

    static constexpr int kLeaves = kBlocks * kBlocks;

    std::array<Bounds, kBranches + kLeaves> nodes;
    std::array<double, kSamples * kSamples> heights;  // row after row

    /// The index in `heights` of a cell's first sample.
    CAIRN_KERNEL static int index_of(GridPoint cell) {
        return int(unsigned(cell.row) % kCells * kSamples + unsigned(cell.column) % kCells);
    }
};

/// Cell c, counted along rows, has triangles 2c and 2c + 1. They meet on the diagonal that misses its first sample.
struct GridView {
    const HeightTile* const* tiles;  // row after row
    const Bounds* nodes;             // of the Tree over the tiles
    GridPoint cells;                 // how many
    double spacing_x, spacing_z;
    const std::uint8_t* cell_materials = nullptr;  // row after row, if it has any

    /// The cell that a triangle is in, and which of its two halves it is.
    struct Triangle {
        GridPoint cell;
        int half;

        /// From the cell's first sample to corner i.
        [[nodiscard]] CAIRN_KERNEL GridPoint offset(int i) const {
            return {int(i == 2 || (i == 0 && half == 1)), int(i == 1 || (i == 2 && half == 1))};
        }
    };

    [[nodiscard]] CAIRN_KERNEL int tile_columns() const { return divide_up(cells.column, int(HeightTile::kCells)); }
    [[nodiscard]] CAIRN_KERNEL int tile_count() const {
        return tile_columns() * divide_up(cells.row, int(HeightTile::kCells));
    }

    [[nodiscard]] CAIRN_KERNEL GridPoint first_cell_of_tile(int tile) const {
        return {tile % tile_columns() * HeightTile::kCells, tile / tile_columns() * HeightTile::kCells};
    }

    [[nodiscard]] CAIRN_KERNEL GridPoint first_cell_of_block(int tile, int block) const {
        return first_cell_of_tile(tile) + GridPoint{block % HeightTile::kBlocks * HeightTile::kBlockCells,
                                                    block / HeightTile::kBlocks * HeightTile::kBlockCells};
    }

    /// The last sample of a square of cells, which the field's edge may cut short.
    [[nodiscard]] CAIRN_KERNEL GridPoint end_of(GridPoint first, int side) const {
        return {lesser(first.column + side, cells.column), lesser(first.row + side, cells.row)};
    }

    /// For a cell that is within the grid.
    [[nodiscard]] CAIRN_KERNEL bool is_hole(GridPoint cell) const {
        return cell_materials != nullptr && cell_materials[cell.row * cells.column + cell.column] == kHole;
    }

    [[nodiscard]] CAIRN_KERNEL bool has_cell(GridPoint p) const {
        return unsigned(p.column) < unsigned(cells.column) && unsigned(p.row) < unsigned(cells.row) && !is_hole(p);
    }

    [[nodiscard]] CAIRN_KERNEL double height(GridPoint sample) const {
        const GridPoint cell{lesser(sample.column, cells.column - 1), lesser(sample.row, cells.row - 1)};
        return height_in(cell, {sample.column - cell.column, sample.row - cell.row});
    }

    [[nodiscard]] CAIRN_KERNEL Vector3<double> point(GridPoint sample, double y) const {
        return {sample.column * spacing_x, y, sample.row * spacing_z};
    }

    [[nodiscard]] CAIRN_KERNEL Triangle triangle(int index) const {
        return {{index / 2 % cells.column, index / 2 / cells.column}, index % 2};
    }

    [[nodiscard]] CAIRN_KERNEL Vector3<double> corner(const Triangle& t, int i) const {
        return point(t.cell + t.offset(i), height_in(t.cell, t.offset(i)));
    }

    /// Calls visit(triangle) for each triangle whose box overlaps `box`.
    template <class Visit>
    CAIRN_KERNEL void for_each_overlap(const Bounds& box, const Visit& visit) const {
        const auto overlaps = [&](const Bounds& other) { return other.overlaps(box); };
        Tree(nodes, tile_count()).for_each_overlap(box, [&](int tile) {
            tree_of(tile).for_each_overlap(box, [&](int block) { search_block(tile, block, overlaps, visit); });
        });
    }

    /// As Tree::for_each_nearest does, but the triangles of one block come in no order of distance.
    template <class DistanceTo, class Limit, class Visit>
    CAIRN_KERNEL void for_each_nearest(const DistanceTo& distance_to, const Limit& limit, const Visit& visit) const {
        const auto is_near = [&](const Bounds& box) { return distance_to(box) <= limit() * (1 + 8 * kEpsilon<float>); };
        Tree(nodes, tile_count()).for_each_nearest(distance_to, limit, [&](int tile) {
            tree_of(tile).for_each_nearest(distance_to, limit,
                                           [&](int block) { search_block(tile, block, is_near, visit); });
        });
    }

private:
    [[nodiscard]] CAIRN_KERNEL Tree tree_of(int tile) const { return {tiles[tile]->nodes.data(), HeightTile::kLeaves}; }

    [[nodiscard]] CAIRN_KERNEL double height_in(GridPoint cell, GridPoint offset) const {
        const int tile = cell.row / HeightTile::kCells * tile_columns() + cell.column / HeightTile::kCells;
        return tiles[tile]->heights[HeightTile::index_of(cell) + offset.row * HeightTile::kSamples + offset.column];
    }

    /// Visits a block's triangles whose boxes pass a test. It first tests the boxes of whole rows, and then of cells.
    template <class Passes, class Visit>
    CAIRN_KERNEL void search_block(int tile, int block, const Passes& passes, const Visit& visit) const {
        const GridPoint first = first_cell_of_block(tile, block);
        const GridPoint end = end_of(first, HeightTile::kBlockCells);
        const Bounds whole = tiles[tile]->nodes[kBranches + block];
        for (int row = first.row; row < end.row; ++row) {
            Bounds strip = whole;
            strip.low.z = Bounds::below(row * spacing_z);
            strip.high.z = Bounds::above((row + 1) * spacing_z);
            if (!passes(strip)) continue;
            for (int column = first.column; column < end.column; ++column) {
                Bounds box = strip;
                box.low.x = Bounds::below(column * spacing_x);
                box.high.x = Bounds::above((column + 1) * spacing_x);
                if (!passes(box) || is_hole({column, row})) continue;
                const double* const samples = tiles[tile]->heights.data() + HeightTile::index_of({column, row});
                for (int half = 0; half < 2; ++half) {
                    const double apex = samples[half * (HeightTile::kSamples + 1)];
                    box.low.y = Bounds::below(lesser(apex, lesser(samples[1], samples[HeightTile::kSamples])));
                    box.high.y = Bounds::above(greater(apex, greater(samples[1], samples[HeightTile::kSamples])));
                    if (passes(box)) visit(2 * (row * cells.column + column) + half);
                }
            }
        }
    }
};

}  // namespace cairn
