// Include before Highway. Register tiles are arrays of vectors, so targets whose vectors have no fixed size are left
// out, as are those that would only repeat another's code.
#pragma once

// ThreadSanitizer does not see the accesses of wide vectors.
#if defined(__x86_64__) && !defined(SHARDVEC_RACES)
#define HWY_DISABLED_TARGETS ~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR)
#elif defined(__aarch64__)
#define HWY_DISABLED_TARGETS ~(HWY_NEON | HWY_EMU128 | HWY_SCALAR)
#else
#define HWY_DISABLED_TARGETS ~(HWY_EMU128 | HWY_SCALAR)
#endif

// Keeps the portable target even where a better one is always present, so that tests reach it.
#define HWY_COMPILE_ALL_ATTAINABLE
