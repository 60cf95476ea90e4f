#pragma once

#include "lcp/colouring.hpp"
#include "state/islands.hpp"

namespace cairn {

/// Fills a graph that has been cleared. An item is a joint or a manifold, and each must be passed exactly once, to
/// add() or to skip().
struct NewConstraints {
    Graph graph;
    IslandEdge* edges;

    /// `tag` is the colour that it had in the last step.
    CAIRN_KERNEL void add(int item, const Constraint& c, ColourTag tag, const IslandEdge& edge) const {
        const int i = graph.constraint_of(c.kind, item);
        graph.constraints[i] = c;
        graph.tags[i] = tag;
        edges[i] = edge;
        count_degrees(graph.degree, *graph.counts, c);
    }

    /// For an item that takes no part in this step.
    CAIRN_KERNEL void skip(ConstraintKind kind, int item) const {
        graph.constraints[graph.constraint_of(kind, item)] = {};
    }
};

}  // namespace cairn
