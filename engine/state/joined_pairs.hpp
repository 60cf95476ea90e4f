#pragma once

#include "compute/access.hpp"
#include "compute/intrinsics.hpp"
#include "math/hash.hpp"
#include "math/scalar.hpp"

namespace cairn {

/// The pairs of bodies that have a joint, and so do not collide. A hash set with linear probing, which is
/// at most half full.
template <Access kAccess>
struct JoinedPairs {
    Column<Bits64, kAccess> buckets;
    unsigned mask;  // their count, which is a power of two, less one

    CAIRN_KERNEL void insert(int a, int b) const {
        for (unsigned i = first_bucket(a, b);; i = (i + 1) & mask) {
            const Bits64 seen = compare_exchange(buckets[i], 0, key(a, b));
            if (seen == 0 || seen == key(a, b)) return;
        }
    }

    [[nodiscard]] CAIRN_KERNEL bool holds(int a, int b) const {
        for (unsigned i = first_bucket(a, b); buckets[i] != 0; i = (i + 1) & mask) {
            if (buckets[i] == key(a, b)) return true;
        }
        return false;
    }

private:
    CAIRN_KERNEL static Bits64 key(int a, int b) { return Bits64(lesser(a, b)) << 32 | Bits64(greater(a, b)); }
    [[nodiscard]] CAIRN_KERNEL unsigned first_bucket(int a, int b) const {
        return mix(lesser(a, b), greater(a, b)) & mask;
    }
};

}  // namespace cairn
