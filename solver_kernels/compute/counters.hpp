// Counters that many threads share. A warp makes one addition for all its threads. A CPU thread gathers its additions
// until its task ends, since a cache line that goes from core to core costs more than most kernels do.
#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

#include "compute/intrinsics.hpp"

namespace cairn {

#ifndef __CUDA_ARCH__
/// What one CPU thread has put off.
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

template <class T>
class GatheredSums : DeferredWork {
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

    static thread_local GatheredSums own;
    std::array<Part, kParts> parts_{};
};

template <class T>
constinit thread_local GatheredSums<T> GatheredSums<T>::own;

template <class Fill>
class GatheredAppends : DeferredWork {
public:
    static void add(int& counter, int amount, const Fill& fill) {
        if (own.counter_ != &counter || own.count_ == kRoom) finish();
        own.defer(finish);
        own.counter_ = &counter;
        new (&own.waiting_[own.count_++].append) Append{fill, own.total_};
        own.total_ += amount;
    }

private:
    static constexpr int kRoom = 64;

    struct Append {
        Fill fill;
        int before;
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

    static thread_local GatheredAppends own;
    int* counter_ = nullptr;
    int count_ = 0;
    int total_ = 0;
    std::array<Slot, kRoom> waiting_{};
};

template <class Fill>
constinit thread_local GatheredAppends<Fill> GatheredAppends<Fill>::own;
#endif

/// Adds to a sum, which is right once the team's step has ended.
template <class T>
CAIRN_KERNEL void accumulate(T& sum, std::type_identity_t<T> amount) {
#ifdef __CUDA_ARCH__
    const Peers peers(&sum);
    if (peers.several()) amount = T(warp_sum(peers.lanes, Bits64(amount)));
    if (peers.leads() && amount != 0) atomic_add(sum, amount);
#else
    if (amount != 0) GatheredSums<T>::add(sum, amount);
#endif
}

/// Takes `amount` places from a counter, and calls fill(first place) before the team's step ends. That may be after the
/// caller has returned, so `fill` holds copies of what it needs.
template <class Fill>
CAIRN_KERNEL void append(int& counter, int amount, const Fill& fill) {
#ifdef __CUDA_ARCH__
    fill(claim(counter, amount));
#else
    GatheredAppends<Fill>::add(counter, amount, fill);
#endif
}

/// The same with fill(first place, items), for items that are too large for CUDA to copy.
template <class Items, class Fill>
CAIRN_KERNEL void append(int& counter, int amount, const Items& items, const Fill& fill) {
#ifdef __CUDA_ARCH__
    fill(claim(counter, amount), items);
#else
    append(counter, amount, [items, fill](int first) { fill(first, items); });
#endif
}

}  // namespace cairn
