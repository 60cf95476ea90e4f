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

/// Binary search: the first index of a range that fails a test, if those that pass come first.
template <class Test>
CAIRN_KERNEL int first_failing(Range run, const Test& passes) {
    while (run.begin < run.end) {
        const int middle = run.begin + run.size() / 2;
        passes(middle) ? run.begin = middle + 1 : run.end = middle;
    }
    return run.begin;
}

/// Items that don't depend on each other, such as the constraints of one colour. They are sorted into two runs by the
/// code path that they take, and no warp mixes the two.
struct alignas(16) Wave {
    int begin, second_run, end;

    [[nodiscard]] CAIRN_KERNEL Range all() const { return {begin, end}; }
};

}  // namespace cairn
