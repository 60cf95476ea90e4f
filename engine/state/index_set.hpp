// A set of bodies, joints or pairs, which any number of threads may change at once, and which a launch can walk in time
// that follows its size.
#pragma once

#include "compute/access.hpp"
#include "compute/team.hpp"
#include "math/scalar.hpp"

namespace cairn {

inline constexpr int kBitsInWord = 32;

/// The words of bits for this many indices, and for one more that is never in the set.
CAIRN_KERNEL int words_for(int count) {
    return count / kBitsInWord + 1;
}

struct IndexSetCounts {
    int listed;
    int is_stale;  // the bits have changed since the list was made
};

template <Access kAccess>
struct IndexSet {
    Column<unsigned, kAccess> bits;
    Column<int, kAccess> list;               // in order
    Column<IndexSetCounts, kAccess> counts;  // a single value

    [[nodiscard]] CAIRN_KERNEL bool holds(int i) const { return (bits[i / kBitsInWord] & bit_of(i)) != 0; }
    [[nodiscard]] CAIRN_KERNEL int listed() const { return counts->listed; }

    CAIRN_KERNEL void insert(int i) const {
        unsigned& word = bits[i / kBitsInWord];
        if ((load_cached(word) & bit_of(i)) != 0) return;
        atomic_or(word, bit_of(i));
        atomic_store(counts->is_stale, 1);
    }

    /// For an index that is in the set, and by only one thread.
    CAIRN_KERNEL void erase(int i) const {
        atomic_add(bits[i / kBitsInWord], 0U - bit_of(i));
        atomic_store(counts->is_stale, 1);
    }

    /// Sets one word of bits, to the indices below `count` for which test(index) holds.
    template <class Test>
    CAIRN_KERNEL void assign(int word, int count, const Test& test) const {
        unsigned chosen = 0;
        for (int i = word * kBitsInWord; i < lesser((word + 1) * kBitsInWord, count); ++i)
            chosen |= test(i) ? bit_of(i) : 0;
        bits[word] = chosen;
        if (word == 0) counts->is_stale = 1;
    }

    /// Makes the list from the bits. Every index is below `count`.
    CAIRN_KERNEL void relist(Team& team, int count) const {
        const int total = team.scan(
            words_for(count), [&](int word) { return count_bits(bits[word]); },
            [&](int word, int place) {
                for (unsigned left = bits[word]; left != 0; left &= left - 1)
                    list[place++] = word * kBitsInWord + lowest_bit(left);
            });
        team.once([&] { *counts = {total, 0}; });
    }

private:
    CAIRN_KERNEL static unsigned bit_of(int i) { return 1U << (i % kBitsInWord); }
};

}  // namespace cairn
