// The graph of bodies and contacts is cleared here, and filled by the stage of contacts. Once its islands are
// known, it is coloured here.
#pragma once

#include "state/views.hpp"

namespace cairn {

template <class Real>
struct GraphView : ManifoldInputs<Real> {
    // Written.
    Graph graph;
    Retry* retry;
};

/// Leaves a graph with bodies and no edges, with a constraint for each manifold.
template <class Real>
void clear_graph(Device& device, const GraphView<Real>& view);

/// Colours the constraints of the awake islands, and lays them out as blocks. The last stage that can request a retry.
template <class Real>
void colour_constraints(Device& device, const GraphView<Real>& view);

}  // namespace cairn
