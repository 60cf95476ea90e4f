#pragma once

#include "state/events.hpp"
#include "state/views.hpp"

namespace cairn {

template <class Real>
struct EventView : SolvedInputs<Real> {
    ConstPairList<Real> old;  // the last step's

    // Written.
    ManifoldHeader* headers;  // their `touch`
    TouchChange* touch_changes;
    HitList hits;
    EventCounts* counts;
};

/// Lists the hits, and the contacts and the overlaps with sensors that began or ended.
template <class Real>
void list_touch_events(Device& device, const EventView<Real>& view);

}  // namespace cairn
