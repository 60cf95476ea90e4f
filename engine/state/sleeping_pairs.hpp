// The pairs of sleeping bodies can be set aside, out of the lists that a step works through. That never changes a
// result: a step that finds such a body disturbed requests a Retry, and is taken again with the pairs back.
#pragma once

#include "compute/access.hpp"
#include "math/kernel.hpp"

namespace cairn {

/// Which bodies have had their pairs set aside.
template <Access kAccess>
struct SetAsideBodies {
    Column<int, kAccess> any;   // a single value, which saves most worlds a load for each body
    Column<int, kAccess> mark;  // for each body: 0, or one more than the root of the island that it was in then

    [[nodiscard]] CAIRN_KERNEL bool holds(int body) const { return *any && mark[body] != 0; }
};

}  // namespace cairn
