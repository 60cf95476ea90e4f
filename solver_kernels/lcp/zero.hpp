#pragma once

#include "math/kernel.hpp"

namespace cairn {

/// Clears an accumulator.
template <class T>
struct Zero {
    T* values;

    CAIRN_KERNEL void operator()(int i) const { values[i] = T{}; }
};

}  // namespace cairn
