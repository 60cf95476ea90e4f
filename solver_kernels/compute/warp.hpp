// Warp-level primitives: votes, shuffles and coalesced loads. On the CPU a thread is alone, and each of them is
// trivial.
#pragma once

#include "compute/intrinsics.hpp"
#include "math/vector.hpp"

namespace cairn {

/// The lanes that are active where it is constructed. All of them must make the same calls on it.
class Warp {
public:
    /// Reconverges them, after a loop that they leave at different times.
    CAIRN_KERNEL void rejoin() const {
#ifdef __CUDA_ARCH__
        __syncwarp(lanes_);
#endif
    }

#ifdef __CUDA_ARCH__
    [[nodiscard]] __device__ __forceinline__ unsigned ballot(bool own) const {
        return __ballot_sync(lanes_, own);
    }
    [[nodiscard]] __device__ __forceinline__ bool is_whole() const {
        return lanes_ == kWhole;
    }

    /// Coalesces the accesses of neighbouring lanes to records of two halves. An access costs one request to the cache
    /// for each line that it touches. So for each of two records, this swaps an even lane's second half with its odd
    /// neighbour's first. The two lanes then access one record together, which makes half as many requests. Trading
    /// again undoes it. All 32 lanes must be active.
    template <class T>
    __device__ __forceinline__ static void trade(std::array<T, 4>& halves) {
        trade(halves[0], halves[1]);
        trade(halves[2], halves[3]);
    }

private:
    static constexpr unsigned kWhole = ~0U;

    template <class T>
    __device__ __forceinline__ static void trade(T& first, T& second) {
        const bool odd = threadIdx.x % 2 != 0;
        const T got = __shfl_xor_sync(kWhole, select(odd, first, second), 1);
        first = select(odd, got, first);
        second = select(odd, second, got);
    }

    template <class T>
    __device__ __forceinline__ static void trade(Vector3<T>& first, Vector3<T>& second) {
        trade(first.x, second.x);
        trade(first.y, second.y);
        trade(first.z, second.z);
    }

    template <class T>
    __device__ __forceinline__ static void trade(Vector4<T>& first, Vector4<T>& second) {
        trade(first.x, second.x);
        trade(first.y, second.y);
        trade(first.z, second.z);
        trade(first.w, second.w);
    }

    unsigned lanes_ = __activemask();
#endif
};

/// One thread that makes eight tests by itself, such as those of a tree node's children. EightLaneGroups has the same
/// calls.
struct SingleThread {
    /// Bit k is test(k).
    template <class Test>
    [[nodiscard]] CAIRN_KERNEL static unsigned test_eight(const Test& test) {
        unsigned bits = 0;
        CAIRN_UNROLL
        for (int k = 0; k < 8; ++k) bits |= unsigned(test(k)) << k;
        return bits;
    }

    /// The bits that are this thread's to act on.
    [[nodiscard]] CAIRN_KERNEL static unsigned own(unsigned bits) { return bits; }
    [[nodiscard]] CAIRN_KERNEL static bool all(bool condition) { return condition; }
};

#ifdef __CUDA_ARCH__
/// Divides a warp into groups of eight lanes. A group shares one item, and each of its lanes makes one of the eight
/// tests. The votes span the warp, so every group must keep calling until all() says that all have finished.
class EightLaneGroups {
public:
    /// For an item of a kernel whose kThreadsPerItem is 8. The last warp may have fewer than four items.
    __device__ __forceinline__ EightLaneGroups(int item, int items)
        : lanes_(~0U >> 8 * greater((item | 3) + 1 - items, 0)) {}

    template <class Test>
    [[nodiscard]] __device__ __forceinline__ unsigned test_eight(const Test& test) const {
        return __ballot_sync(lanes_, test(threadIdx.x % 8)) >> threadIdx.x % 32 / 8 * 8 & 0xFF;
    }

    [[nodiscard]] __device__ __forceinline__ static unsigned own(unsigned bits) { return bits & 1U << threadIdx.x % 8; }
    [[nodiscard]] __device__ __forceinline__ bool all(bool condition) const { return __all_sync(lanes_, condition); }

private:
    unsigned lanes_;
};
#else
struct EightLaneGroups : SingleThread {
    EightLaneGroups(int /*item*/, int /*items*/) {}
};
#endif

/// Loads all[i] and all[j], or zeros for a negative index. It is for records of two Vector4s that lie far from those of
/// the neighbouring lanes, and coalesces them by Warp::trade.
template <class Record>
CAIRN_KERNEL std::array<Record, 2> load_scattered(const Record* all, int i, int j) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Record) == 2 * sizeof(Vector4<float>)) {
        const bool trades = Warp().is_whole();
        std::array<int, 4> at{2 * i, 2 * i + 1, 2 * j, 2 * j + 1};
        if (trades) Warp::trade(at);
        std::array<Vector4<float>, 4> halves{};
        CAIRN_UNROLL
        for (int k = 0; k < 4; ++k) {
            if (at[k] >= 0) halves[k] = reinterpret_cast<const Vector4<float>*>(all)[at[k]];
        }
        if (trades) Warp::trade(halves);
        return same_bits<std::array<Record, 2>>(halves);
    }
#endif
    return {i < 0 ? Record{} : all[i], j < 0 ? Record{} : all[j]};
}

/// The same for stores. A negative index is skipped.
template <class Record>
CAIRN_KERNEL void store_scattered(Record* all, int i, int j, const std::array<Record, 2>& records) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Record) == 2 * sizeof(Vector4<float>)) {
        const bool trades = Warp().is_whole();
        std::array<int, 4> at{2 * i, 2 * i + 1, 2 * j, 2 * j + 1};
        auto halves = same_bits<std::array<Vector4<float>, 4>>(records);
        if (trades) Warp::trade(at);
        if (trades) Warp::trade(halves);
        CAIRN_UNROLL
        for (int k = 0; k < 4; ++k) {
            if (at[k] >= 0) reinterpret_cast<Vector4<float>*>(all)[at[k]] = halves[k];
        }
        return;
    }
#endif
    if (i >= 0) all[i] = records[0];
    if (j >= 0) all[j] = records[1];
}

}  // namespace cairn
