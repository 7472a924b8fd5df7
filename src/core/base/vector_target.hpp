#pragma once

// Kernels are compiled once per instruction set with Highway and chosen at run time. Include this
// first, then follow Highway's foreach_target pattern and call through CLUSTCMP_BEST(function).
// Highway's own dispatch lives in libhwy, which spends 5 ms calibrating a timer when it is loaded.

#define HWY_DISABLE_PCLMUL_AES

#ifdef __aarch64__
// That leaves NEON, whose names differ between Highway's versions.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#else
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR))
#endif

#ifdef __x86_64__
#define HWY_COMPILE_ALL_ATTAINABLE  // whatever -march says
#define CLUSTCMP_BEST(function)                                                                      \
  (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") \
       ? N_AVX2::function                                                                            \
   : __builtin_cpu_supports("sse4.2") ? N_SSE4::function                                             \
                                      : HWY_STATIC_DISPATCH(function))
#else
#define HWY_COMPILE_ONLY_STATIC
#define CLUSTCMP_BEST(function) HWY_STATIC_DISPATCH(function)
#endif
