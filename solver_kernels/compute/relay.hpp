#pragma once

#include <array>

#include "compute/intrinsics.hpp"
#include "math/vector.hpp"

namespace cairn {

/// Hands values from item to item within Team::waves. A value is two four-vectors, and each w says whose turn it is.
///
/// The CPU has a barrier after each wave, so a turn has always come. On CUDA there is none. A float's turn travels in
/// the same 16 bytes as its data, so it needs no fence either.
class Relay {
public:
    Relay() = default;
    /// Within one thread block, values stay in its multiprocessor's cache.
    CAIRN_KERNEL explicit Relay(bool in_one_block) : in_one_block_(in_one_block) {}

    /// Reads `from`, and returns whether it was ready for this turn.
    template <class Real>
    CAIRN_KERNEL bool take(const Vector4<Real>& from_first, const Vector4<Real>& from_second, [[maybe_unused]] int turn,
                           Vector4<Real>& first, Vector4<Real>& second) const {
#ifdef __CUDA_ARCH__
        if constexpr (sizeof(Real) == 4) {
            first = load_whole(from_first);
            second = load_whole(from_second);
            return (first.w == Real(turn)) & (second.w == Real(turn));
        } else if (acquire(from_first.w) != Real(turn)) {
            return false;
        }
#endif
        first = from_first;
        second = from_second;
        return true;
    }

    template <class Real>
    CAIRN_KERNEL void give(Vector4<Real>& to_first, Vector4<Real>& to_second, int turn, const Vector3<Real>& first,
                           const Vector3<Real>& second) const {
#ifdef __CUDA_ARCH__
        if constexpr (sizeof(Real) == 4) {
            store_whole(to_first, pack(first, Real(turn)));
            store_whole(to_second, pack(second, Real(turn)));
        } else {
            to_second = pack(second);
            to_first.x = first.x;
            to_first.y = first.y;
            to_first.z = first.z;
            release(to_first.w, Real(turn));
        }
#else
        to_first = pack(first, Real(turn));
        to_second = pack(second, Real(turn));
#endif
    }

private:
#ifdef __CUDA_ARCH__
    using Halves = std::array<Bits64, 2>;

    __device__ __forceinline__ Vector4<float> load_whole(const Vector4<float>& from) const {
        Halves halves;
        asm volatile(
            "{.reg .b128 all; .reg .pred near; setp.ne.u32 near, %3, 0;"
            "@near ld.relaxed.cta.global.b128 all, [%2]; @!near ld.relaxed.gpu.global.b128 all, [%2];"
            "mov.b128 {%0, %1}, all;}"
            : "=l"(halves[0]), "=l"(halves[1])
            : "l"(&from), "r"(int(in_one_block_)));
        return same_bits<Vector4<float>>(halves);
    }

    __device__ __forceinline__ void store_whole(Vector4<float>& to, const Vector4<float>& value) const {
        const auto halves = same_bits<Halves>(value);
        asm volatile(
            "{.reg .b128 all; .reg .pred near; setp.ne.u32 near, %3, 0; mov.b128 all, {%1, %2};"
            "@near st.relaxed.cta.global.b128 [%0], all; @!near st.relaxed.gpu.global.b128 [%0], all;}" ::"l"(&to),
            "l"(halves[0]), "l"(halves[1]), "r"(int(in_one_block_)));
    }

    __device__ __forceinline__ double acquire(const double& from) const {
        double value = 0;
        if (in_one_block_) asm volatile("ld.acquire.cta.global.f64 %0, [%1];" : "=d"(value) : "l"(&from) : "memory");
        if (!in_one_block_) asm volatile("ld.acquire.gpu.global.f64 %0, [%1];" : "=d"(value) : "l"(&from) : "memory");
        return value;
    }

    __device__ __forceinline__ void release(double& to, double value) const {
        if (in_one_block_) asm volatile("st.release.cta.global.f64 [%0], %1;" ::"l"(&to), "d"(value) : "memory");
        if (!in_one_block_) asm volatile("st.release.gpu.global.f64 [%0], %1;" ::"l"(&to), "d"(value) : "memory");
    }
#endif

    [[maybe_unused]] bool in_one_block_ = true;
};

}  // namespace cairn
