// The few instructions that Highway does not wrap.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace shardvec {

// Into the L2 cache only: rows fetched ahead would push those in use out of the L1.
[[gnu::always_inline]] inline void prefetch(const float* line) { __builtin_prefetch(line, 0, 2); }

// Also takes the line from any core that shares it. GCC emits the instruction only for a named processor.
[[gnu::always_inline]] inline void prefetch_to_write(const float* line) {
#if defined(__x86_64__)
  asm volatile("prefetchw %0" : : "m"(*line));
#else
  __builtin_prefetch(line, 1);
#endif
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
