// What a query can see: pointers to the device's arrays, or to the host's copies of them.
#pragma once

#include <cairn/query.hpp>

#include "geometry/order_leaves.hpp"
#include "state/body_set.hpp"
#include "state/shape_cast.hpp"

namespace cairn {

/// The user's own test of a body, which only the host can call.
struct HostFilter {
    virtual ~HostFilter() = default;
    [[nodiscard]] virtual bool accepts(int body) const = 0;
};

struct BodyFilter {
    std::uint32_t mask;
    int ignore;
    unsigned motions;  // a bit for each Motion
    bool sensors;
    const HostFilter* on_host;  // or null
};

/// Queries search two trees. The settled one is seldom made again, so a body that moves is put in the other, and its
/// old leaf is passed over.
enum QueryTreeKind { kMovedTree, kSettledTree, kQueryTreeKinds };

struct QueryTreeCounts {
    std::array<int, kQueryTreeKinds> leaves;
    int version;  // of the settled tree
    int fits_since_ordering;
    long long work;  // on the moved tree since the settled one was made, in leaves that were fitted
    BoxSurvey survey;
};

template <Access kAccess>
struct QueryTrees {
    std::array<Column<Bounds, kAccess>, kQueryTreeKinds> nodes;
    std::array<Column<int, kAccess>, kQueryTreeKinds> bodies;  // by leaf
    Column<QueryTreeCounts, kAccess> counts;
    BodySet<kAccess> moved;  // its bits
};

template <class Real>
struct QueryView {
    Shapes<Real> shapes;
    const Placement<Real>* placement;
    const Identity* identity;
    QueryTrees<Access::Read> trees;
    const int* edited;  // bodies moved since the trees were fitted, which every query tests
    int edited_count;

    [[nodiscard]] PlacedShapes<Real> placed() const { return {shapes, placement}; }

    [[nodiscard]] CAIRN_KERNEL bool passes(int body, const BodyFilter& filter) const {
        const Placement<Real>& place = placement[body];
        if (place.role == Role::Absent || (place.role != Role::Solid && !filter.sensors)) return false;
        const bool passes = body != filter.ignore && (filter.motions >> int(place.motion) & 1) != 0 &&
                            (identity[body].layers & filter.mask) != 0;
#ifndef __CUDA_ARCH__
        if (passes && filter.on_host != nullptr) return filter.on_host->accepts(body);
#endif
        return passes;
    }

    /// Calls visit(body) once for each body that passes the filter, and either is in `edited` or has a leaf that
    /// search(tree, visit_leaf) finds.
    template <class Search, class Visit>
    CAIRN_KERNEL void for_each_body(const BodyFilter& filter, const Search& search, const Visit& visit) const {
#ifndef __CUDA_ARCH__
        for (int i = 0; i < edited_count; ++i) {
            if (passes(edited[i], filter)) visit(edited[i]);
        }
#endif
        for (int kind = 0; kind < kQueryTreeKinds; ++kind) {
            search(Tree(trees.nodes[kind], trees.counts->leaves[kind]), [&](int leaf) {
                const int body = trees.bodies[kind][leaf];
                if (kind == kSettledTree && trees.moved.holds(body)) return;
                for (int i = 0; i < edited_count; ++i) {
                    if (edited[i] == body) return;
                }
                if (passes(body, filter)) visit(body);
            });
        }
    }
};

/// The box that holds a body where it is.
template <class Real>
CAIRN_KERNEL Bounds bounds_of(const Shapes<Real>& shapes, const Placement<Real>& place) {
    if (place.role == Role::Absent) return Bounds::empty();
    return Bounds::around(place.position,
                          vector_cast<float>(half_extents(shapes[place.shape].collider, place.rotation)) * 1.00001F);
}

}  // namespace cairn
