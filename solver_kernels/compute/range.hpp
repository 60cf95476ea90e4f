// Ranges of items, as a Team's steps take them.
#pragma once

#include "math/kernel.hpp"

namespace cairn {

/// From `begin` up to, but not including, `end`.
struct alignas(8) Range {
    int begin, end;

    [[nodiscard]] CAIRN_KERNEL bool holds(int i) const { return begin <= i && i < end; }
    [[nodiscard]] CAIRN_KERNEL int size() const { return end - begin; }
};

/// Items that don't depend on each other, such as the constraints of one colour. They are sorted into two runs by the
/// code path that they take, and no warp mixes the two.
struct alignas(16) Wave {
    int begin, second_run, end;

    [[nodiscard]] CAIRN_KERNEL Range all() const { return {begin, end}; }
};

}  // namespace cairn
