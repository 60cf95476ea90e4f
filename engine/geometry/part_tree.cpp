// Builds a shape's tree by sorting its parts along a Hilbert curve, and fitting a Tree to them in that order.
#include "geometry/part_tree.hpp"

#include <algorithm>
#include <utility>

#include "geometry/tree.hpp"

namespace cairn {
namespace {

Bounds bounds_of(const MeshTriangle<double>& triangle) {
    Bounds box = Bounds::empty();
    for (const Vector4<double>& corner : triangle.corners) box.include(Bounds::around(corner.xyz(), {}));
    return box;
}

Bounds bounds_of(const CookedChild& child) {
    return Bounds::around(child.pose.position,
                          vector_cast<float>(half_extents(child.geometry->collider, child.pose.rotation)));
}

template <class Item>
void sort_along_curve(std::vector<Item>& parts) {
    Bounds all = Bounds::empty();
    for (const Item& part : parts) all.include(bounds_of(part));
    const HilbertGrid grid{all.low.xyz(), greatest_of(all.size()), kMaxCurveBits};

    std::vector<std::pair<Bits64, std::size_t>> order(parts.size());
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = {grid.index_of(bounds_of(parts[i]).centre()), i};
    std::sort(order.begin(), order.end());
    std::vector<Item> sorted(parts.size());
    for (std::size_t i = 0; i < order.size(); ++i) sorted[i] = parts[order[i].second];
    parts = std::move(sorted);
}

/// As much of a Team as Tree::refit needs, on the calling thread.
struct OneThread {
    template <class Kernel>
    static void for_each(int count, const Kernel& kernel) {
        for (int i = 0; i < count; ++i) kernel(i);
    }

    template <class Program>
    void alone(const Program& program) {
        program(*this);
    }
};

template <class Item>
std::vector<Bounds> build_tree(std::vector<Item>& parts) {
    sort_along_curve(parts);
    const auto leaves = static_cast<int>(parts.size());
    std::vector<Bounds> nodes(Tree::node_count(leaves));
    OneThread thread;
    Tree::refit(thread, nodes.data(), leaves, [&](int leaf) { return bounds_of(parts[leaf]); });
    return nodes;
}

}  // namespace

std::vector<Bounds> build_part_tree(CookedGeometry& geometry) {
    if (geometry.tree_leaves() == 0) return {};
    return geometry.children.empty() ? build_tree(geometry.triangles) : build_tree(geometry.children);
}

}  // namespace cairn
