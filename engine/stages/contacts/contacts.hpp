#pragma once

#include "state/views.hpp"

namespace cairn {

template <class Real>
struct ContactView : ManifoldInputs<Real> {
    // Written.
    Graph graph;  // its constraints, their tags, and the degrees
    IslandEdge* edges;
    ManifoldHeader* headers;      // the `tag` and `touch` of a manifold that is filtered out are cleared
    ContactForces<Real>* forces;  // and so are its forces
    int* contact_count;
};

/// Enters each manifold in the graph of constraints, unless it is empty, a sensor's, or filtered out.
template <class Real>
void add_contacts(Device& device, const ContactView<Real>& view);

}  // namespace cairn
