// Ranges of items, as a Team's steps take them.
#pragma once

#include <array>

#include "math/kernel.hpp"

namespace cairn {

/// From `begin` up to, but not including, `end`.
struct alignas(8) Range {
    int begin, end;

    [[nodiscard]] CAIRN_KERNEL bool holds(int i) const { return begin <= i && i < end; }
};

/// Items that don't depend on each other, such as the constraints of one colour. They are sorted into three runs by the
/// code path that they take, and no warp mixes two runs.
struct alignas(16) Wave {
    std::array<int, 4> run_starts;  // where each run begins, and where the last ends

    [[nodiscard]] CAIRN_KERNEL Range all() const { return {run_starts.front(), run_starts.back()}; }
};

}  // namespace cairn
