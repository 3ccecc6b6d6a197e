#include "train/schedule.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "train/samplers.hpp"

namespace shardvec {

// A Feistel network is a permutation that needs no table. It shuffles a power of four, so repeat it until the
// result is a block.
uint64_t Schedule::block_at(uint64_t position) const {
  constexpr int kRounds = 6;
  const auto half_bits = static_cast<unsigned>(std::bit_width(blocks_) + 1) / 2;
  const uint64_t mask = (uint64_t{1} << half_bits) - 1;
  uint64_t block = position % blocks_;
  do {
    Random keys(settings_.seed, Purpose::order, epoch_at(position));
    uint64_t left = block >> half_bits;
    uint64_t right = block & mask;
    for (int round = 0; round < kRounds; ++round)
      left = std::exchange(right, left ^ (mix_bits(right ^ keys.next()) & mask));
    block = left << half_bits | right;
  } while (block >= blocks_);
  return block;
}

// The default floor is word2vec.c's, which the line meets just before the end. A given one is where the line ends.
float Schedule::rate_at(double progress) const {
  const double end = settings_.min_alpha.value_or(0);
  return static_cast<float>(std::max(settings_.lowest_rate(), std::lerp(settings_.start_rate(), end, progress)));
}

}  // namespace shardvec
