#pragma once

#include <array>

#include "compute/warp.hpp"

namespace cairn {

/// A record that an item takes or gives, unless it is negative, and whose turn it is or will be.
struct Handover {
    int record, turn;
};

/// Hands records from item to item of the steps that a Team has started, two at a time. A record is two four-vectors,
/// whose w's say whose turn it is.
///
/// The CPU has a barrier after each wave, so a turn has always come. CUDA has none. There a float's turn travels in the
/// same 16 bytes as its data, and a double's follows a fence.
class Relay {
public:
    /// The first three of each four-vector, of each record.
    template <class Real>
    using Contents = std::array<Vector3<Real>, 4>;

    /// For work between two barriers, whose turn has always come.
    Relay() = default;
    /// Within one thread block, records stay in its multiprocessor's cache.
    /// In a busy team, neighbours trade the halves of their records. That takes time, but halves the requests.
    CAIRN_KERNEL Relay(bool in_one_block, bool busy) : waits_(true), in_one_block_(in_one_block), busy_(busy) {}

    /// Waits for both turns. A record that is not taken is zeros, but one of them must be taken.
    template <class Real>
    CAIRN_KERNEL Contents<Real> take(const Vector4<Real>* all, Handover a, Handover b) const {
#ifdef __CUDA_ARCH__
        if constexpr (sizeof(Real) == 4) {
            if (waits_) return in_one_block_ ? take_whole<true>(all, a, b) : take_whole<false>(all, a, b);
        } else {
            if (waits_) await(all, a, b);
        }
#endif
        const auto half = [&](int i) { return i < 0 ? Vector3<Real>{} : Vector4<Real>(all[i]).xyz(); };
        return {half(2 * a.record), half(2 * a.record + 1), half(2 * b.record), half(2 * b.record + 1)};
    }

    template <class Real>
    CAIRN_KERNEL void give(Vector4<Real>* all, Handover a, Handover b, const Contents<Real>& contents) const {
#ifdef __CUDA_ARCH__
        if constexpr (sizeof(Real) == 4) {
            if (waits_)
                return in_one_block_ ? give_whole<true>(all, a, b, contents) : give_whole<false>(all, a, b, contents);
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
            if (waits_) announce(all, a, b);
        }
#endif
    }

private:
    CAIRN_KERNEL static std::array<int, 4> halves_of(Handover a, Handover b) {
        return {2 * a.record, 2 * a.record + 1, 2 * b.record, 2 * b.record + 1};
    }

#ifdef __CUDA_ARCH__
    // look() returns how many turns are still to come before a thread's own. Threads that all look without rest would
    // take the cache's whole time. So while one of them has more than a turn to wait, it looks alone.
    template <class Look>
    __device__ __forceinline__ static void poll(const Warp& warp, const Look& look) {
        float to_come = 0;
        for (bool looks = true;;) {
            if (looks) to_come = look();
            if (warp.ballot(to_come > 0) == 0) return;
            const unsigned far = warp.ballot(looks && to_come > 1);
            looks = far != 0 ? threadIdx.x % 32 == 31 - __clz(far) : to_come > 0;
        }
    }

    struct Places {
        std::array<int, 4> halves;
        std::array<float, 4> turns;

        __device__ __forceinline__ Places(Handover a, Handover b, bool traded)
            : halves(halves_of(a, b)), turns{float(a.turn), float(a.turn), float(b.turn), float(b.turn)} {
            if (!traded) return;
            Warp::trade(halves);
            Warp::trade(turns);
        }
    };

    template <bool kInOneBlock>
    __device__ __forceinline__ Contents<float> take_whole(const Vector4<float>* all, Handover a, Handover b) const {
        const Warp warp;
        const bool trades = !kInOneBlock && busy_ && warp.is_whole();
        // Loads that have no conditions of their own wait together.
        const Places at(a.record < 0 ? b : a, b.record < 0 ? a : b, trades);
        std::array<Vector4<float>, 4> halves{};
        poll(warp, [&] {
            CAIRN_UNROLL
            for (int k = 0; k < 4; ++k) load_whole<kInOneBlock>(all + at.halves[k], halves[k]);
            return fmaxf(fmaxf(at.turns[0] - halves[0].w, at.turns[1] - halves[1].w),
                         fmaxf(at.turns[2] - halves[2].w, at.turns[3] - halves[3].w));
        });
        Contents<float> contents{halves[0].xyz(), halves[1].xyz(), halves[2].xyz(), halves[3].xyz()};
        if (trades) Warp::trade(contents);
        if (a.record < 0) contents[0] = contents[1] = {};
        if (b.record < 0) contents[2] = contents[3] = {};
        return contents;
    }

    template <bool kInOneBlock>
    __device__ __forceinline__ void give_whole(Vector4<float>* all, Handover a, Handover b,
                                               Contents<float> contents) const {
        const bool trades = busy_ && Warp().is_whole();
        const Places at(a, b, trades);
        if (trades) Warp::trade(contents);
        CAIRN_UNROLL
        for (int k = 0; k < 4; ++k) {
            if (at.halves[k] >= 0) store_whole<kInOneBlock>(all + at.halves[k], pack(contents[k], at.turns[k]));
        }
    }

    // Only PTX's 128-bit type makes sixteen bytes one access.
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

    template <bool kInOneBlock>
    __device__ __forceinline__ static void load_whole(const Vector4<float>* at, Vector4<float>& v) {
        if (kInOneBlock) CAIRN_LOAD_WHOLE("cta");
        if (!kInOneBlock) CAIRN_LOAD_WHOLE("gpu");
    }

    template <bool kInOneBlock>
    __device__ __forceinline__ static void store_whole(Vector4<float>* at, const Vector4<float>& v) {
        if (kInOneBlock) CAIRN_STORE_WHOLE("cta");
        if (!kInOneBlock) CAIRN_STORE_WHOLE("gpu");
    }

#undef CAIRN_LOAD_WHOLE
#undef CAIRN_STORE_WHOLE

    __device__ __forceinline__ void await(const Vector4<double>* all, Handover a, Handover b) const {
        const Handover first = a.record < 0 ? b : a;
        const Handover second = b.record < 0 ? a : b;
        const auto to_come = [&](Handover h) {
            return h.turn - static_cast<const volatile double&>(all[2 * h.record].w);
        };
        poll(Warp(), [&] { return float(fmax(to_come(first), to_come(second))); });
        fence();
    }

    __device__ __forceinline__ void announce(Vector4<double>* all, Handover a, Handover b) const {
        fence();
        if (a.record >= 0) static_cast<volatile double&>(all[2 * a.record].w) = a.turn;
        if (b.record >= 0) static_cast<volatile double&>(all[2 * b.record].w) = b.turn;
    }

    __device__ __forceinline__ void fence() const {
        if (in_one_block_) asm volatile("fence.acq_rel.cta;" ::: "memory");
        if (!in_one_block_) asm volatile("fence.acq_rel.gpu;" ::: "memory");
    }
#endif

    [[maybe_unused]] bool waits_ = false;
    [[maybe_unused]] bool in_one_block_ = true;
    [[maybe_unused]] bool busy_ = false;
};

}  // namespace cairn
