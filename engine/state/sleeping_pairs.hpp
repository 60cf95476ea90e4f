// The pairs and the joints of still bodies can be set aside, out of the lists that a step works through. That never
// changes a result: a step that finds such a body disturbed requests a Retry, and is taken again with them back.
//
// Bodies are set aside and put back in *clusters*. A cluster is a sleeping island, or one fixed body, and is named by
// the index of one of its bodies. A pair or a joint stays aside for as long as all its bodies do.
#pragma once

#include "state/body_set.hpp"
#include "state/step.hpp"

namespace cairn {

/// Which bodies are set aside.
template <Access kAccess>
struct SetAsideBodies {
    Column<int, kAccess> any;   // a single value, which saves most worlds a load for each body
    Column<int, kAccess> mark;  // for each body: 0, or one more than its cluster
    /// The clusters to put back. Any stage that can request a retry may add to it.
    BodySet<Access::Write> disturbed;

    [[nodiscard]] CAIRN_KERNEL bool holds(int body) const { return *any && mark[body] != 0; }
    [[nodiscard]] CAIRN_KERNEL int cluster_of(int body) const { return mark[body] - 1; }

    /// If the body is set aside, has the step taken again with its cluster back.
    CAIRN_KERNEL void disturb(int body, Retry& retry) const {
        if (!holds(body)) return;
        disturbed.insert(cluster_of(body));
        retry.request_sleeping_pairs();
    }
};

}  // namespace cairn
