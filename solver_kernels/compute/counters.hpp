// Counters that many threads add to, with few atomics. On CUDA a warp makes one atomic addition for all its threads. A
// CPU thread buffers its additions until its task ends, since moving a cache line from core to core costs more than
// most kernels do.
#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

#include "compute/intrinsics.hpp"

namespace cairn {

#ifndef __CUDA_ARCH__
/// A thread's buffer that must be flushed when its task ends. Those that hold anything form a list for each thread.
class DeferredWork {
public:
    /// A team calls this at the end of each task.
    static void finish_all() {
        while (DeferredWork* const work = first) {
            first = work->next_;
            std::exchange(work->finish_, nullptr)();
        }
    }

protected:
    void defer(void (*finish)()) {
        if (std::exchange(finish_, finish) == nullptr) next_ = std::exchange(first, this);
    }

private:
    static constinit inline thread_local DeferredWork* first = nullptr;
    DeferredWork* next_ = nullptr;
    void (*finish_)() = nullptr;
};

/// A thread's pending additions: a small direct-mapped cache, keyed by the address of the sum.
template <class T>
class BufferedSums : DeferredWork {
public:
    static void add(T& sum, T amount) {
        Part& part = own.parts_[reinterpret_cast<std::uintptr_t>(&sum) / sizeof(T) % kParts];
        if (part.sum != &sum) {
            part.finish();
            part.sum = &sum;
            own.defer([] {
                for (Part& each : own.parts_) each.finish();
            });
        }
        part.amount += amount;
    }

private:
    static constexpr int kParts = 31;

    struct Part {
        T* sum = nullptr;
        T amount = 0;

        void finish() {
            if (amount != 0) atomic_add(*sum, amount);
            *this = {};
        }
    };

    static thread_local BufferedSums own;
    std::array<Part, kParts> parts_{};
};

template <class T>
constinit thread_local BufferedSums<T> BufferedSums<T>::own;

/// A thread's pending appends to one list. A single atomic addition reserves the slots for all of them.
template <class Fill>
class BufferedAppends : DeferredWork {
public:
    static void add(int& counter, int amount, const Fill& fill) {
        if (own.counter_ != &counter || own.count_ == kCapacity) finish();
        own.defer(finish);
        own.counter_ = &counter;
        new (&own.waiting_[own.count_++].append) Append{fill, own.total_};
        own.total_ += amount;
    }

private:
    static constexpr int kCapacity = 64;

    struct Append {
        Fill fill;
        int before;  // the slots that the earlier appends in the buffer take
    };

    union Slot {
        bool none = true;
        Append append;
    };

    static void finish() {
        if (own.count_ == 0) return;
        const unsigned start = atomic_add(*own.counter_, std::exchange(own.total_, 0));
        for (int i = 0; i < own.count_; ++i) own.waiting_[i].append.fill(int(start + own.waiting_[i].append.before));
        own.count_ = 0;
    }

    static thread_local BufferedAppends own;
    int* counter_ = nullptr;
    int count_ = 0;
    int total_ = 0;
    std::array<Slot, kCapacity> waiting_{};
};

template <class Fill>
constinit thread_local BufferedAppends<Fill> BufferedAppends<Fill>::own;
#endif

/// Adds to a sum, which is complete only once the team's step has ended.
template <class T>
CAIRN_KERNEL void accumulate(T& sum, std::type_identity_t<T> amount) {
#ifdef __CUDA_ARCH__
    const Peers peers(&sum);
    if (peers.several()) amount = T(warp_sum(peers.lanes, Bits64(amount)));
    if (peers.leads() && amount != 0) atomic_add(sum, amount);
#else
    if (amount != 0) BufferedSums<T>::add(sum, amount);
#endif
}

/// Reserves `amount` slots of a list whose length is `counter`, and calls fill(first slot) before the team's step ends.
/// That may be after the caller has returned, so `fill` must capture by value.
template <class Fill>
CAIRN_KERNEL void append(int& counter, int amount, const Fill& fill) {
#ifdef __CUDA_ARCH__
    fill(claim(counter, amount));
#else
    BufferedAppends<Fill>::add(counter, amount, fill);
#endif
}

/// The same with fill(first slot, items), for items that are too large to capture by value on CUDA. Only the CPU copies
/// them.
template <class Items, class Fill>
CAIRN_KERNEL void append(int& counter, int amount, const Items& items, const Fill& fill) {
#ifdef __CUDA_ARCH__
    fill(claim(counter, amount), items);
#else
    append(counter, amount, [items, fill](int first) { fill(first, items); });
#endif
}

}  // namespace cairn
