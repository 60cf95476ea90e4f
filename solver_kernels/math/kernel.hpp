// The macros that mark code which runs on either device. A CAIRN_KERNEL function is always inlined, and a
// CAIRN_OUTLINED one never is.
#pragma once

// Forces a lambda to be inlined, so that arguments which are constants at a call are folded away. A build that only
// checks the code may leave inlining to the compiler, as the largest kernels take minutes to compile with sanitizers or
// at -O0. Such a build is not for users: any code may then call a kernel file's copy of a function, with its AVX2.
#ifdef CAIRN_NO_FORCED_INLINING
#define CAIRN_INLINED
#else
#define CAIRN_INLINED __attribute__((always_inline))
#endif

#ifdef __CUDACC__
#define CAIRN_KERNEL __host__ __device__ __forceinline__
#define CAIRN_OUTLINED __host__ __device__ __noinline__
#else
#define CAIRN_KERNEL inline CAIRN_INLINED
#define CAIRN_OUTLINED __attribute__((noinline))
#endif

// An array stays in registers only if every loop over it is unrolled.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define CAIRN_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define CAIRN_UNROLL
#else
#define CAIRN_UNROLL _Pragma("GCC unroll 8")
#endif
