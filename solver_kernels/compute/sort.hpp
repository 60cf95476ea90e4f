// A stable radix sort of keyed items by a Team, from the least significant digit, and a walk over runs of equal keys.
#pragma once

#include <type_traits>

#include "compute/team.hpp"
#include "math/scalar.hpp"

namespace cairn {

inline constexpr int kDigitBits = 9;
static_assert(1 << kDigitBits == kDigits);

template <class Key>
struct alignas(2 * sizeof(Key)) Keyed {
    Key key;
    std::make_signed_t<Key> value;  // as wide as the key, so that no padding is copied
};

/// The two arrays between which the passes of a sort alternate.
template <class Key>
struct SortSpace {
    Keyed<Key>* first;
    Keyed<Key>* second;
};

template <class Key>
struct Sorted {
    const Keyed<Key>* items;
    int count;
};

/// The run of items whose keys, less their lowest `shift` bits, are `key`. It may be empty.
template <class Key>
CAIRN_KERNEL Range run_of(Sorted<Key> sorted, Key key, int shift) {
    const auto count_below = [&](Key bound) {
        Range left{0, sorted.count};
        while (left.size() > 0) {
            const int middle = left.begin + left.size() / 2;
            left = sorted.items[middle].key >> shift < bound ? Range{middle + 1, left.end} : Range{left.begin, middle};
        }
        return left.begin;
    };
    return {count_below(key), count_below(key + 1)};
}

/// How many bits hold any number below `count`.
CAIRN_KERNEL int bits_for(int count) {
    return highest_bit(Bits64(greater(count, 1) - 1)) + 1;
}

/// A stable radix sort of the first `count` items of `space.first`, by the lowest `bits` bits of their keys. Items
/// whose value is negative are left out.
template <class Key>
CAIRN_KERNEL Sorted<Key> sort(Team& team, SortSpace<Key> space, int count, int bits) {
    for (int shift = 0; shift == 0 || shift < bits; shift += kDigitBits) {
        count = team.partition(
            count,
            [=](int i) {
                const Keyed<Key> item = space.first[i];
                return item.value < 0 ? -1 : int(item.key >> shift) & (kDigits - 1);
            },
            [=](int i, int position) { space.second[position] = space.first[i]; });
        exchange(space.first, space.second);
    }
    return {space.first, count};
}

/// Calls visit(i, starts, ends) for each sorted item, saying whether it starts and whether it ends a run of items
/// whose keys agree above their lowest `shift` bits.
template <class Key, class Visit>
CAIRN_KERNEL void for_each_run(Team& team, Sorted<Key> sorted, int shift, const Visit& visit) {
    team.for_each(sorted.count, [&](int i) {
        const auto differs = [&](int j) { return sorted.items[j].key >> shift != sorted.items[i].key >> shift; };
        visit(i, i == 0 || differs(i - 1), i + 1 == sorted.count || differs(i + 1));
    });
}

}  // namespace cairn
