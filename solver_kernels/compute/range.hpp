#pragma once

#include <array>

#include "math/kernel.hpp"

namespace cairn {

struct alignas(8) Range {
    int begin, end;

    [[nodiscard]] CAIRN_KERNEL bool holds(int i) const { return begin <= i && i < end; }
};

/// Items that don't depend on each other, in three runs that each take a path of their own.
struct alignas(16) Wave {
    std::array<int, 4> edges;  // where each run begins, and where the last ends

    [[nodiscard]] CAIRN_KERNEL Range all() const { return {edges.front(), edges.back()}; }
};

}  // namespace cairn
