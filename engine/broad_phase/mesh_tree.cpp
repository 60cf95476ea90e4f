#include "broad_phase/mesh_tree.hpp"

#include <algorithm>
#include <utility>

#include "broad_phase/tree.hpp"

namespace cairn {
namespace {

Bounds bounds_of(const MeshTriangle<double>& triangle) {
    Bounds box = Bounds::empty();
    for (const Vector4<double>& corner : triangle.corners) box.include(Bounds::around(corner.xyz(), {}));
    return box;
}

void sort_along_curve(std::vector<MeshTriangle<double>>& triangles) {
    Bounds all = Bounds::empty();
    for (const MeshTriangle<double>& triangle : triangles) all.include(bounds_of(triangle));
    const CurveGrid grid{all.low.xyz(), greatest_of(all.size()), kMaxCurveBits};

    std::vector<std::pair<Bits64, std::size_t>> order(triangles.size());
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = {grid.index_of(bounds_of(triangles[i]).centre()), i};
    std::sort(order.begin(), order.end());
    std::vector<MeshTriangle<double>> sorted(triangles.size());
    for (std::size_t i = 0; i < order.size(); ++i) sorted[i] = triangles[order[i].second];
    triangles = std::move(sorted);
}

}  // namespace

std::vector<Bounds> build_mesh_tree(std::vector<MeshTriangle<double>>& triangles) {
    sort_along_curve(triangles);
    const auto leaves = static_cast<int>(triangles.size());
    std::vector<Bounds> nodes(Tree(nullptr, leaves).node_count());
    const auto in_turn = [](int count, const auto& kernel) {
        for (int i = 0; i < count; ++i) kernel(i);
    };
    Tree(nodes.data(), leaves).refit([&](int leaf) { return bounds_of(triangles[leaf]); }, in_turn);
    return nodes;
}

}  // namespace cairn
