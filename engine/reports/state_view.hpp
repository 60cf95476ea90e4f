#pragma once

#include "state/views.hpp"

namespace cairn {

/// The state between two steps. Reports only read it.
template <class Real>
struct StateView {
    const StepSettings<Real>* settings;
    Capacities capacities;
    const Gravity<Real>* gravity;  // for each world
    Shapes<Real> shapes;
    ConstBodies<Real> bodies;
    ConstJoints<Real> joints;
    ConstPairList<Real> contacts;
};

}  // namespace cairn
