// The team of team.hpp, on CUDA: some of the thread blocks of a cooperative grid.
#pragma once

#include "compute/backend.hpp"
#include "compute/intrinsics.hpp"
#include "compute/range.hpp"
#include "compute/relay.hpp"
#include "math/scalar.hpp"

namespace cairn {

class Team {
public:
    static constexpr int kMaxWarps = 16;

    /// Each team of several blocks needs a gate of its own. Without `scratch`, it can't scan or partition.
    __device__ Team(Range blocks, unsigned* gate, int* scratch)
        : scratch_(scratch), gate_(gate), block_(blockIdx.x - blocks.begin), blocks_(blocks.end - blocks.begin) {
        if (blocks_ > 1 && threadIdx.x == 0) opening_ = __ldcg(gate) / kMaxTeamBlocks * kMaxTeamBlocks;
    }

    __device__ __forceinline__ void spread(int items) {
        // A fifth of the places stay free, since each wave may leave a bundle part empty.
        for (width_ = 32; width_ > 1 && items <= places() * 2 / 5;) width_ /= 2;
    }

    template <class Kernel>
    __device__ __forceinline__ void start(int begin, int end, const Kernel& kernel) {
        for (int first = begin + place(); first < end; first += places()) {
            if (lane() < width_ && first + lane() < end) kernel(first + lane());
            __syncwarp();
        }
    }

    template <class Kernel>
    __device__ __forceinline__ void for_each(int begin, int end, const Kernel& kernel) {
        start(begin, end, kernel);
        sync();
    }

    template <class Kernel>
    __device__ __forceinline__ void for_each(int count, const Kernel& kernel) {
        for_each(0, count, kernel);
    }

    template <class Program>
    __device__ __forceinline__ void alone(const Program& program) {
        if (block_ == 0) {
            Team one({int(blockIdx.x), int(blockIdx.x) + 1}, nullptr, scratch_);
            program(one);
        }
        sync();
    }

    __device__ __forceinline__ void wait() { sync(); }
    [[nodiscard]] __device__ Relay relay(bool busy = false) const { return {blocks_ == 1, busy}; }

    template <class Work>
    __device__ __forceinline__ void once(const Work& work) {
        if (rank() == 0) work();
        sync();
    }

    template <class Value, class Store>
    __device__ __forceinline__ int scan(int count, const Value& value, const Store& store) {
        const Range mine = share_of_warp(count, blocks_);
        int sum = 0;
        in_batches(mine, value, 0, [&](int, int own) { sum += own; });
        sum = warp_total(sum);
        const Sums in_block = block_scan(lane() == 0 ? sum : 0);
        if (threadIdx.x == 0) scratch_[block_] = in_block.total;
        sync();
        int before = 0;
        int total = 0;
        for (int block = lane(); block < blocks_; block += 32) {
            before += block < block_ ? scratch_[block] : 0;
            total += scratch_[block];
        }
        int offset = warp_total(before) + __shfl_sync(kWarp, in_block.before, 0);
        in_batches(mine, value, 0, [&](int i, int own) {
            const Sums in_warp = warp_scan(own);
            if (i < mine.end) store(i, offset + in_warp.before);
            offset += in_warp.total;
        });
        sync();
        return warp_total(total);
    }

    // Each warp counts, then places, a run of items of its own, so their order is kept.
    template <class Digit, class Place>
    __device__ __forceinline__ int partition(int count, const Digit& digit, const Place& place, int* starts = nullptr) {
        const int blocks = count <= kShortList ? 1 : blocks_;
        const Range mine = share_of_warp(count, blocks);
        int* cursors = histograms() + warp() * kDigits;
        for (int d = lane(); d < kDigits; d += 32) cursors[d] = 0;
        __syncwarp();
        in_batches(mine, digit, -1, [&](int, int d) {
            if (d >= 0) atomicAdd(cursors + d, 1);
        });
        const int total = histograms_to_cursors(blocks, starts);
        in_batches(mine, digit, -1, [&](int i, int d) {
            const unsigned peers = __match_any_sync(kWarp, d);
            const int ahead = __popc(peers & ((1U << lane()) - 1));
            const int first = d >= 0 ? cursors[d] : 0;
            __syncwarp();
            if (d >= 0 && ahead == 0) cursors[d] = first + __popc(peers);
            __syncwarp();
            if (d >= 0) place(i, first + ahead);
        });
        return sync_and_share(total);
    }

    // Bundles of items are dealt round the warps, from the last warp down, and `ahead` is how many items come before
    // this warp's next. Every warp is resident and takes its bundles in order, so the earliest can always go on.
    template <class Kernel>
    __device__ __forceinline__ void start_waves(Bits64 mask, const Wave* waves, const Kernel& kernel) {
        for (int ahead = places() - width_ - place(); mask != 0; mask &= mask - 1) {
            const Wave wave = waves[lowest_bit(mask)];
            for (int begin = wave.edges[0], end = 0; begin < wave.edges[3]; begin = end) {
                end = begin < wave.edges[1] ? wave.edges[1] : begin < wave.edges[2] ? wave.edges[2] : wave.edges[3];
                const bool busy = 4 * (end - begin) >= size();
                // A long run keeps to the bundles in which rows lie, and a short one takes as few warps as it can.
                int first = (end - begin >= kLongRun ? begin & -width_ : begin) + ahead;
                for (; first < end; first += places()) {
                    if (lane() < width_ && Range{begin, end}.holds(first + lane())) kernel(first + lane(), relay(busy));
                    __syncwarp();
                }
                ahead = (first - end) & -width_;
            }
        }
    }

private:
    static constexpr unsigned kWarp = ~0U;
    static constexpr int kShortList = 4096;  // one block partitions it sooner than many
    static constexpr int kLongRun = 2048;

    struct Sums {
        int before, total;
    };

    __device__ static int lane() { return threadIdx.x % 32; }
    __device__ static int warp() { return threadIdx.x / 32; }
    __device__ static int warps() { return blockDim.x / 32; }
    __device__ int size() const { return blocks_ * blockDim.x; }
    // Warps are dealt to the blocks in turn, so that a short step still spreads over every multiprocessor.
    __device__ int warp_rank() const { return warp() * blocks_ + block_; }
    __device__ int rank() const { return warp_rank() * 32 + lane(); }
    // How many items the team takes at once, and how many of them come before this warp's.
    __device__ int places() const { return blocks_ * warps() * width_; }
    __device__ int place() const { return warp_rank() * width_; }

    __device__ Range share_of_warp(int count, int blocks) const {
        if (block_ >= blocks) return {count, count};
        const int share = divide_up(count, blocks * blockDim.x) * 32;
        const int begin = min((block_ * warps() + warp()) * share, count);
        return {begin, min(begin + share, count)};
    }

    // Calls use(i, load(i)) with the whole warp, for each run of 32 items. Several loads wait together.
    template <class Load, class Use>
    __device__ __forceinline__ static void in_batches(Range items, const Load& load, int past_the_end, const Use& use) {
        constexpr int kBatch = 4;
        for (int first = items.begin; first < items.end; first += 32 * kBatch) {
            std::array<int, kBatch> loaded;
            CAIRN_UNROLL
            for (int k = 0; k < kBatch; ++k) loaded[k] = load(min(first + 32 * k + lane(), items.end - 1));
            CAIRN_UNROLL
            for (int k = 0; k < kBatch; ++k) {
                const int i = first + 32 * k + lane();
                if (i - lane() < items.end) use(i, i < items.end ? loaded[k] : past_the_end);
            }
        }
    }

    // Returns the first block's value. Two places take turns, since a slow block may still be reading the last.
    __device__ __forceinline__ int sync_and_share(int value) {
        int& shared = scratch_[kDigits * (kMaxTeamBlocks + 1) + (shares_ ^= 1)];
        if (blocks_ > 1 && rank() == 0) shared = value;
        sync();
        return blocks_ > 1 ? shared : value;
    }

    // The blocks' arrivals add up to kMaxTeamBlocks, so a gate needs no reset, and an arrival waits for no answer.
    __device__ __forceinline__ void sync() {
        if (blocks_ > 1) __syncthreads();
        if (blocks_ > 1 && threadIdx.x == 0) {
            const unsigned arrival = block_ == 0 ? kMaxTeamBlocks - (blocks_ - 1) : 1;
            asm volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(gate_), "r"(arrival) : "memory");
            opening_ += kMaxTeamBlocks;
            for (unsigned seen = opening_ - 1; int(seen - opening_) < 0;)
                asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(gate_) : "memory");
        }
        __syncthreads();
    }

    __device__ static Sums warp_scan(int value) {
        int sum = value;
        for (int distance = 1; distance < 32; distance *= 2) {
            const int other = __shfl_up_sync(kWarp, sum, distance);
            if (lane() >= distance) sum += other;
        }
        return {sum - value, __shfl_sync(kWarp, sum, 31)};
    }

    __device__ static int warp_total(int value) { return warp_scan(value).total; }

    __device__ static Sums block_scan(int value) {
        __shared__ int totals[kMaxWarps];
        const Sums in_warp = warp_scan(value);
        if (lane() == 0) totals[warp()] = in_warp.total;
        __syncthreads();
        const Sums of_warps = warp_scan(lane() < warps() ? totals[lane()] : 0);
        __syncthreads();
        return {__shfl_sync(kWarp, of_warps.before, warp()) + in_warp.before, of_warps.total};
    }

    __device__ static int* histograms() {
        __shared__ int counts[kMaxWarps * kDigits];
        return counts;
    }

    // Thread d of each block looks after digit d, so a team that partitions has blocks of kDigits threads.
    __device__ int histograms_to_cursors(int blocks, int* starts) {
        const int d = threadIdx.x;
        int* column = histograms() + d;
        __syncthreads();
        int count = 0;
        for (int w = 0; w < kMaxWarps; ++w) count += column[w * kDigits];
        const Sums of_digit = blocks > 1 ? scan_across_blocks(count) : Sums{0, count};
        const Sums of_all = block_scan(of_digit.total);
        int cursor = of_all.before + of_digit.before;
        for (int w = 0; w < kMaxWarps; ++w) {
            const int in_warp = column[w * kDigits];
            column[w * kDigits] = cursor;
            cursor += in_warp;
        }
        if (starts != nullptr && block_ == 0) {
            starts[d] = of_all.before;
            if (d == 0) starts[kDigits] = of_all.total;
        }
        __syncthreads();
        return of_all.total;
    }

    __device__ Sums scan_across_blocks(int count) {
        int* totals = scratch_ + kDigits * blocks_;
        int& mine = scratch_[threadIdx.x * blocks_ + block_];
        mine = count;
        sync();
        for (int d = warp_rank(); d < kDigits; d += size() / 32) {
            int* row = scratch_ + d * blocks_;
            const int share = divide_up(blocks_, 32);
            const int end = min((lane() + 1) * share, blocks_);
            int sum = 0;
            for (int block = lane() * share; block < end; ++block) sum += row[block];
            Sums sums = warp_scan(sum);
            for (int block = lane() * share; block < end; ++block) {
                const int in_block = row[block];
                row[block] = sums.before;
                sums.before += in_block;
            }
            if (lane() == 0) totals[d] = sums.total;
        }
        sync();
        return {mine, totals[threadIdx.x]};
    }

    int* scratch_;
    unsigned* gate_;
    int block_;
    int blocks_;
    unsigned opening_ = 0;
    int shares_ = 0;
    int width_ = 32;  // the items in a warp's bundle
};

}  // namespace cairn
