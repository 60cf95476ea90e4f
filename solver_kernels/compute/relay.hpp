// Relay: point-to-point synchronisation between the items of successive waves, in place of a grid barrier after each.
//
// A record is data that items update one after another, such as a body's velocity. It is two Vector4s, its halves,
// whose w holds a ticket, as in a ticket lock. An item takes a record by waiting until it shows the item's own ticket.
// It gives the record on by storing the new contents with the ticket of the next item to use it.
//
// The CPU has a barrier after each wave, so it never waits and stores no tickets. CUDA has no such barrier. There each
// half of a float record is one atomic 16-byte access, with its ticket. A double record is too large for that, so its
// data is stored first, then comes a fence, and then the ticket, in the first half only.
#pragma once

#include <array>

#include "compute/warp.hpp"

namespace cairn {

/// A record's index, or a negative number for none, and a ticket. To take, that is the ticket to wait for. To give, it
/// is the ticket to store.
struct Handover {
    int record, ticket;
};

/// Takes and gives records two at a time, as a constraint has two bodies. It comes from a Team.
class Relay {
public:
    /// The xyz of a's two halves, and then of b's.
    template <class Real>
    using Contents = std::array<Vector3<Real>, 4>;

    /// A relay that never waits, for work that barriers already put in order.
    Relay() = default;
    /// A relay that waits. If the team is one thread block, records stay in its multiprocessor's cache. If it is
    /// `busy`, neighbouring lanes trade halves (Warp::trade), which takes time but halves the requests to the cache.
    CAIRN_KERNEL Relay(bool in_one_thread_block, bool busy)
        : waits_(true), in_one_thread_block_(in_one_thread_block), busy_(busy) {}

    /// Waits until both records show their tickets, and reads them. A negative record reads as zeros, but they must not
    /// both be negative.
    template <class Real>
    CAIRN_KERNEL Contents<Real> take(const Vector4<Real>* all, Handover a, Handover b) const {
#ifdef __CUDA_ARCH__
        if constexpr (sizeof(Real) == 4) {
            if (waits_) return in_one_thread_block_ ? take_whole<true>(all, a, b) : take_whole<false>(all, a, b);
        } else {
            if (waits_) await(all, a, b);
        }
#endif
        const auto half = [&](int i) { return i < 0 ? Vector3<Real>{} : Vector4<Real>(all[i]).xyz(); };
        return {half(2 * a.record), half(2 * a.record + 1), half(2 * b.record), half(2 * b.record + 1)};
    }

    /// Writes both records with their next tickets. A negative record is skipped.
    template <class Real>
    CAIRN_KERNEL void give(Vector4<Real>* all, Handover a, Handover b, const Contents<Real>& contents) const {
#ifdef __CUDA_ARCH__
        if constexpr (sizeof(Real) == 4) {
            if (waits_)
                return in_one_thread_block_ ? give_whole<true>(all, a, b, contents)
                                            : give_whole<false>(all, a, b, contents);
        }
#endif
        const std::array<int, 4> at = halves_of(a, b);
        CAIRN_UNROLL
        for (int k = 0; k < 4; ++k) {
            if (at[k] < 0) continue;
            all[at[k]].x = contents[k].x;
            all[at[k]].y = contents[k].y;
            all[at[k]].z = contents[k].z;
        }
#ifdef __CUDA_ARCH__
        if constexpr (sizeof(Real) == 8) {
            if (waits_) publish(all, a, b);
        }
#endif
    }

private:
    CAIRN_KERNEL static std::array<int, 4> halves_of(Handover a, Handover b) {
        return {2 * a.record, 2 * a.record + 1, 2 * b.record, 2 * b.record + 1};
    }

#ifdef __CUDA_ARCH__
    // The ticket that is stored in a half of a record.
    template <class Half>
    __device__ __forceinline__ static auto& ticket_of(Half& half) {
        return half.w;
    }

    // Spins until every lane's ticket has come. read() returns how many tickets remain before this lane's. If all lanes
    // read all the time they would saturate the cache. So while some lane has more than one ticket to wait for, only
    // that lane reads.
    template <class Look>
    __device__ __forceinline__ static void poll(const Warp& warp, const Look& read) {
        float remaining = 0;
        for (bool reads = true;;) {
            if (reads) remaining = read();
            if (warp.ballot(remaining > 0) == 0) return;
            const unsigned distant = warp.ballot(reads && remaining > 1);
            reads = distant != 0 ? threadIdx.x % 32 == 31 - __clz(distant) : remaining > 0;
        }
    }

    // The four halves that this lane loads or stores and their tickets, after any trade with its neighbour.
    struct Accesses {
        std::array<int, 4> halves;
        std::array<float, 4> tickets;

        __device__ __forceinline__ Accesses(Handover a, Handover b, bool traded)
            : halves(halves_of(a, b)), tickets{float(a.ticket), float(a.ticket), float(b.ticket), float(b.ticket)} {
            if (!traded) return;
            Warp::trade(halves);
            Warp::trade(tickets);
        }
    };

    template <bool kInOneThreadBlock>
    __device__ __forceinline__ Contents<float> take_whole(const Vector4<float>* all, Handover a, Handover b) const {
        const Warp warp;
        const bool trades = !kInOneThreadBlock && busy_ && warp.is_whole();
        // A missing record is replaced by the other one. All four loads are then unconditional, so their latencies
        // overlap.
        const Accesses at(a.record < 0 ? b : a, b.record < 0 ? a : b, trades);
        std::array<Vector4<float>, 4> halves{};
        poll(warp, [&] {
            CAIRN_UNROLL
            for (int k = 0; k < 4; ++k) load_whole<kInOneThreadBlock>(all + at.halves[k], halves[k]);
            return fmaxf(fmaxf(at.tickets[0] - ticket_of(halves[0]), at.tickets[1] - ticket_of(halves[1])),
                         fmaxf(at.tickets[2] - ticket_of(halves[2]), at.tickets[3] - ticket_of(halves[3])));
        });
        Contents<float> contents{halves[0].xyz(), halves[1].xyz(), halves[2].xyz(), halves[3].xyz()};
        if (trades) Warp::trade(contents);
        if (a.record < 0) contents[0] = contents[1] = {};
        if (b.record < 0) contents[2] = contents[3] = {};
        return contents;
    }

    template <bool kInOneThreadBlock>
    __device__ __forceinline__ void give_whole(Vector4<float>* all, Handover a, Handover b,
                                               Contents<float> contents) const {
        const bool trades = busy_ && Warp().is_whole();
        const Accesses at(a, b, trades);
        if (trades) Warp::trade(contents);
        CAIRN_UNROLL
        for (int k = 0; k < 4; ++k) {
            if (at.halves[k] >= 0) store_whole<kInOneThreadBlock>(all + at.halves[k], pack(contents[k], at.tickets[k]));
        }
    }

// Only PTX's 128-bit type guarantees that sixteen bytes are one atomic access.
#define CAIRN_LOAD_WHOLE(scope)                                                                 \
    asm volatile("{.reg .b128 whole; .reg .b64 low, high; ld.relaxed." scope                    \
                 ".global.b128 whole, [%4];"                                                    \
                 "mov.b128 {low, high}, whole; mov.b64 {%0, %1}, low; mov.b64 {%2, %3}, high;}" \
                 : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w)                                   \
                 : "l"(at))
#define CAIRN_STORE_WHOLE(scope)                                                                  \
    asm volatile(                                                                                 \
        "{.reg .b128 whole; .reg .b64 low, high; mov.b64 low, {%0, %1}; mov.b64 high, {%2, %3};"  \
        "mov.b128 whole, {low, high}; st.relaxed." scope ".global.b128 [%4], whole;}" ::"f"(v.x), \
        "f"(v.y), "f"(v.z), "f"(v.w), "l"(at))

    template <bool kInOneThreadBlock>
    __device__ __forceinline__ static void load_whole(const Vector4<float>* at, Vector4<float>& v) {
        if (kInOneThreadBlock) CAIRN_LOAD_WHOLE("cta");
        if (!kInOneThreadBlock) CAIRN_LOAD_WHOLE("gpu");
    }

    template <bool kInOneThreadBlock>
    __device__ __forceinline__ static void store_whole(Vector4<float>* at, const Vector4<float>& v) {
        if (kInOneThreadBlock) CAIRN_STORE_WHOLE("cta");
        if (!kInOneThreadBlock) CAIRN_STORE_WHOLE("gpu");
    }

#undef CAIRN_LOAD_WHOLE
#undef CAIRN_STORE_WHOLE

    // For double: acquires both records' tickets, before their data is read.
    __device__ __forceinline__ void await(const Vector4<double>* all, Handover a, Handover b) const {
        const Handover first = a.record < 0 ? b : a;
        const Handover second = b.record < 0 ? a : b;
        const auto remaining = [&](Handover h) {
            return h.ticket - static_cast<const volatile double&>(ticket_of(all[2 * h.record]));
        };
        poll(Warp(), [&] { return float(fmax(remaining(first), remaining(second))); });
        fence();
    }

    // For double: releases both records' tickets, after their data is written.
    __device__ __forceinline__ void publish(Vector4<double>* all, Handover a, Handover b) const {
        fence();
        if (a.record >= 0) static_cast<volatile double&>(ticket_of(all[2 * a.record])) = a.ticket;
        if (b.record >= 0) static_cast<volatile double&>(ticket_of(all[2 * b.record])) = b.ticket;
    }

    __device__ __forceinline__ void fence() const {
        if (in_one_thread_block_) asm volatile("fence.acq_rel.cta;" ::: "memory");
        if (!in_one_thread_block_) asm volatile("fence.acq_rel.gpu;" ::: "memory");
    }
#endif

    [[maybe_unused]] bool waits_ = false;
    [[maybe_unused]] bool in_one_thread_block_ = true;
    [[maybe_unused]] bool busy_ = false;
};

}  // namespace cairn
