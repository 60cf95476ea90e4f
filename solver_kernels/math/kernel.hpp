// The macros that mark code which runs on either device. A CAIRN_KERNEL function is always inlined, and a
// CAIRN_OUTLINED one never is.
#pragma once

#ifdef __CUDACC__
#define CAIRN_KERNEL __host__ __device__ __forceinline__
#define CAIRN_OUTLINED __host__ __device__ __noinline__
#else
#define CAIRN_KERNEL inline __attribute__((always_inline))
#define CAIRN_OUTLINED __attribute__((noinline))
#endif

// Forces a lambda to be inlined, so that arguments which are constants at a call are folded away.
#define CAIRN_INLINED __attribute__((always_inline))

// An array stays in registers only if every loop over it is unrolled.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define CAIRN_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define CAIRN_UNROLL
#else
#define CAIRN_UNROLL _Pragma("GCC unroll 8")
#endif
