// The marks for code that runs on either device.
#pragma once

#ifdef __CUDACC__
#define CAIRN_KERNEL __host__ __device__ __forceinline__
#define CAIRN_OUTLINED __host__ __device__ __noinline__
#else
#define CAIRN_KERNEL inline __attribute__((always_inline))
#define CAIRN_OUTLINED __attribute__((noinline))
#endif

// For a lambda whose arguments are constants at some calls.
#define CAIRN_INLINED __attribute__((always_inline))

// An array stays in registers only if every loop over it is unrolled.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define CAIRN_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define CAIRN_UNROLL
#else
#define CAIRN_UNROLL _Pragma("GCC unroll 8")
#endif
