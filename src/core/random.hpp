// Random streams that are the same on every platform. Each belongs to one thread.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace shardvec {

// SplitMix64's finaliser.
constexpr uint64_t mix_bits(uint64_t value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

// Maps 32 random bits onto [0, bound) without a division.
constexpr uint32_t scale_bits(uint32_t bits, uint32_t bound) {
  return static_cast<uint32_t>((uint64_t{bits} * bound) >> 32);
}

// Keeps the random streams of a seed apart.
enum class Purpose { start, order, windows, negatives, bootstrap, parts, resamples };

class Random {
 public:
  // Any difference in the keys gives an unrelated stream, so work can be seeded by what it is, not by who does it.
  template <class... Keys>
  explicit constexpr Random(uint64_t seed, Keys... keys) : state_(mix_bits(seed + kStep)) {
    ((state_ = mix_bits(next() ^ static_cast<uint64_t>(keys))), ...);
  }

  constexpr uint64_t next() { return mix_bits(state_ += kStep); }
  constexpr uint32_t below(uint32_t bound) { return scale_bits(static_cast<uint32_t>(next()), bound); }
  // In [0, 1).
  constexpr double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  template <class T>
  void shuffle(std::span<T> values) {
    for (auto left = static_cast<uint32_t>(values.size()); left > 1; --left) {
      std::swap(values[left - 1], values[below(left)]);
    }
  }

 private:
  static constexpr uint64_t kStep = 0x9e3779b97f4a7c15;
  uint64_t state_;
};

}  // namespace shardvec
