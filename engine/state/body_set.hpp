// The sets of bodies and joints that a world keeps.
//
// The *active* bodies are those that a step visits. The rest are *idle*: they are removed, or static, or kinematic and
// still, or asleep with their pairs set aside. An idle body's scratch columns keep what its last visit wrote, which is
// what another would write, so a result never depends on which bodies are idle. The commit lets a body go idle. An edit
// makes it active again, and so does a new pair that has it as body a.
//
// The *active* joints are all but those that are set aside with their bodies' pairs. See sleeping_pairs.hpp.
//
// The *moved* bodies are those that are no longer where the queries' tree of settled bodies has them.
#pragma once

#include "state/index_set.hpp"

namespace cairn {

template <Access kAccess>
using BodySet = IndexSet<kAccess>;

template <Access kAccess>
using JointSet = IndexSet<kAccess>;

}  // namespace cairn
