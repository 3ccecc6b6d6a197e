// The few instructions that Highway does not wrap.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <cpuid.h>
#include <xmmintrin.h>
#endif

namespace shardvec {

// Intel's processors before Broadwell ignore the instruction.
inline bool can_prefetch_for_writing() {
#if defined(__x86_64__)
  static const bool can = [] {
    unsigned unused = 0;
    unsigned features = 0;
    return __get_cpuid(0x80000001, &unused, &unused, &features, &unused) != 0 && (features & bit_PRFCHW) != 0;
  }();
  return can;
#else
  return true;
#endif
}

// A line that another core holds is taken in one trip if it is fetched for writing, and otherwise in two.
template <bool kForWriting>
[[gnu::always_inline]] inline void prefetch(const float* line) {
#if defined(__x86_64__)
  if constexpr (kForWriting) {
    asm volatile("prefetchw %0" : : "m"(*line));
    return;
  }
#endif
  __builtin_prefetch(line, kForWriting ? 1 : 0);
}

// Treats denormal numbers as zero on this thread while it lives: one of them can cost a hundred cycles.
class FlushDenormals {
 public:
  FlushDenormals() { set_mode(saved_ | kFlush); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { set_mode(saved_); }

 private:
#if defined(__x86_64__)
  static constexpr uint64_t kFlush = 0x8040;
  static uint64_t mode() { return _mm_getcsr(); }
  static void set_mode(uint64_t value) { _mm_setcsr(static_cast<unsigned>(value)); }
#elif defined(__aarch64__)
  static constexpr uint64_t kFlush = uint64_t{1} << 24;
  static uint64_t mode() {
    uint64_t value = 0;
    asm volatile("mrs %0, fpcr" : "=r"(value));
    return value;
  }
  static void set_mode(uint64_t value) { asm volatile("msr fpcr, %0" : : "r"(value)); }
#else
  static constexpr uint64_t kFlush = 0;
  static uint64_t mode() { return 0; }
  static void set_mode(uint64_t /*value*/) {}
#endif

  uint64_t saved_ = mode();
};

}  // namespace shardvec
