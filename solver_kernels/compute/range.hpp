#pragma once

#include "compute/kernel.hpp"

namespace cairn {

struct alignas(8) Range {
    int begin, end;

    [[nodiscard]] CAIRN_KERNEL bool holds(int i) const { return begin <= i && i < end; }
};

}  // namespace cairn
